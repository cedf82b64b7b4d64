"""What blocks a release, and the two ways in which a lead can let it through."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import F

from agents.releases.current import Published
from evaluation.cases.expecting import confirmed, expecting
from evaluation.cases.form import LABELS, Case
from evaluation.cases.visibility import Viewer
from evaluation.models import Decision, GoldenCase, Result, Run, Verdict
from evaluation.runs.reporting import MOST_NAMED, describe, still_wrong, summary
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Problem, Refusal, refuse
from metrics.ownership import Holdings


@dataclass(frozen=True, slots=True)
class Ruling:
    author: User | None  # None at the server's shell
    reason: str
    accepted: Sequence[str] = ()  # the ids or `full_key`s of cases whose new answers are the right ones
    override: bool = False  # publish whatever the cases say, and leave them as they are

    def __post_init__(self) -> None:
        require_lead(self.author)
        if not (self.accepted or self.override):
            raise refuse(Code.INVALID, _("Choose the cases whose change is intended."))
        if not self.reason.strip():
            raise refuse(Code.INVALID, _("Give a reason. It is recorded with the release."))


def require_lead(author: User | None) -> None:
    if author and not Holdings(author).is_lead:
        raise refuse(Code.PERM_DENIED, _("Only a lead can do this."))


def record(ruling: Ruling, run: Run) -> None:
    regressions = list(run.regressions.select_related("source"))
    accepted = [_named(name, regressions) for name in ruling.accepted]
    for result in accepted:
        _require_acceptable(result, ruling.author)
    told = {"author": ruling.author, "reason": ruling.reason.strip()}
    if ruling.accepted:
        run.decisions.create(kind=Decision.Kind.ACCEPT, cases=list(ruling.accepted), **told)
    if ruling.override:
        rest = [result.key for result in regressions if result not in accepted]
        run.decisions.create(kind=Decision.Kind.OVERRIDE, cases=rest, **told)


def is_overridden(run: Run) -> bool:
    return run.decisions.filter(kind=Decision.Kind.OVERRIDE).exists()


def require_clear(run: Run) -> list[tuple[Result, GoldenCase]]:
    """Refuses a run that blocks. Otherwise gives the accepted results and, unsaved, the cases that expect them."""
    names = {name for decision in run.decisions.filter(kind=Decision.Kind.ACCEPT) for name in decision.cases}
    regressions = list(run.regressions.select_related("source"))
    accepted = [result for result in regressions if names & {result.key, result.full_key}]
    if (blocking := [result for result in regressions if result not in accepted]) and not is_overridden(run):
        message = _("Nothing was published. Cases that got worse: {count}.").format(count=len(blocking))
        lines = [Problem(Code.INVALID, line) for line in (*map(describe, blocking[:MOST_NAMED]), *still_wrong(run))]
        advice = _("Repair the change, or have a lead accept it or override the gate.")
        raise Refusal(Problem(Code.INVALID, message), *lines, Problem(Code.INVALID, summary(run), advice))
    return [(result, _rewritten(result, run)) for result in accepted]


def save_accepted(result: Result, row: GoldenCase) -> None:
    result.replaced_case = GoldenCase.objects.get(pk=row.pk).case.model_dump(mode="json")
    result.accepted_digest = row.case.digest
    result.save(update_fields=["replaced_case", "accepted_digest"])
    row.save()


def undo_accepted(*, after: int) -> None:
    """Cases expect again what they did at that release, unless edited since. Else the undone change would pass."""
    later = Result.objects.filter(run__release__gt=after).exclude(accepted_digest="")
    # A run that led to no new release changed access alone, and access stays.
    for result in later.exclude(run__release=F("run__base")).order_by("-pk"):
        if (row := result.case) and row.case.digest == result.accepted_digest:
            labels = {name: getattr(row.case, name) for name in LABELS}
            row.assign(Case.model_validate(result.replaced_case).model_copy(update=labels))
            row.save()


def _named(name: str, regressions: Sequence[Result]) -> Result:
    found = [result for result in regressions if name in (result.key, result.full_key)]
    if not found:
        raise refuse(Code.INVALID, _("{case} is not among the cases that got worse.").format(case=name))
    if found[1:]:
        message = _("More than one source has the case {case}. Name one of these: {names}.")
        raise refuse(Code.INVALID, message.format(case=name, names=listed(result.full_key for result in found)))
    return found[0]


def _require_acceptable(result: Result, author: User | None) -> None:
    if result.verdict in (Verdict.BROKEN, Verdict.FAILED) or (result.answer and result.answer.truncated):
        raise refuse(Code.INVALID, _("{case} has no new answer that could be accepted.").format(case=result.key))
    if author and not Viewer(author).may_see(result):
        raise refuse(Code.PERM_DENIED, _("You may not see the new answer of {case}.").format(case=result.key))


def _rewritten(result: Result, run: Run) -> GoldenCase:
    row, answer = result.case, result.answer
    if row is None or answer is None or row.case.digest != result.digest:
        message = _("{case} was edited after this run.").format(case=result.key)
        raise refuse(Code.INVALID, message, _("Publish again."))
    row.assign(confirmed(row, expecting(row.case, answer, row.source), answer, Published(None, run.content)))
    return row
