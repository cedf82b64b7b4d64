"""One case on one release, through the path that a real question takes."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial

from django.contrib.auth.models import User
from django.db.models import Q

from agents.answers import Answer
from agents.gateway import Gateway, Role
from agents.models import ModelCall
from agents.rehearsal import Rehearsal
from agents.releases.current import Published
from agents.replying.replies import refusal_reply
from evaluation.cases.askers import TrialGrants, evaluation_account, stand_in
from evaluation.cases.form import Case, Expect
from evaluation.models import GoldenCase, Result, Verdict
from evaluation.runs.judging import judge
from evaluation.runs.layouts import Layout
from evaluation.runs.scoring import Recall, Scores, score
from evaluation.runs.usage import Uses
from metadata.access.grants import policy_for
from metadata.access.policy import Policy
from metadata.cells import Json, to_json
from metadata.executor import DEFAULT_ROWS, SYSTEM, Approved, run_query
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, Refusal, refuse

# These say nothing about a case, and would be the same for the next one.
OUTAGES = frozenset({Code.SOURCE_UNAVAILABLE, Code.MODEL_UNAVAILABLE, Code.RATE_LIMITED})
TryBefore = Callable[[GoldenCase], Result | None]  # on the release that a candidate would replace


@dataclass(frozen=True, slots=True)
class Reference:
    rows: list[list[Json]] | None = None
    sql: str = ""
    access: str = ""
    error: Refusal | None = None


class Examiner:
    """Tries cases on one release. An outage raises a Refusal: it stops the run, and is nobody's verdict."""

    def __init__(
        self,
        release: Published,
        *,
        repeats: int = 1,
        grants: TrialGrants | None = None,
        judged_as: Published | None = None,
        base: Published | None = None,
    ) -> None:
        """`judged_as` is the candidate that this release is set beside: both must face the same judge.

        `base` is what this candidate would replace. References keep its time zone, or they would move as well.
        """
        self._release, self._repeats, self._grants, self._base = release, repeats, grants, base or release
        self._judged_as = judged_as or release
        # A route that is down must not stand in the way of the candidate that replaces it.
        is_replaced = self._judged_as.content.routes != release.content.routes
        self._outages = OUTAGES - {Code.MODEL_UNAVAILABLE} if is_replaced else OUTAGES
        self._account = evaluation_account()
        self._uses = cache(lambda source: Uses(release.content, source))

    def examine(self, row: GoldenCase, try_before: TryBefore | None = None) -> Result:
        """An unsaved result. Where a model took part in a failure it is tried again, and the majority counts."""
        case = row.case
        asker = stand_in(case.user, self._account, self._grants)
        reference = self.reference(row, case)
        recall = cache(partial(_right_layout, row, try_before))
        tries = [self._try(row.source, case, asker, reference, recall)]
        if tries[0].model_calls and tries[0].verdict not in (Verdict.PASSED, Verdict.BROKEN):
            tries += (self._try(row.source, case, asker, reference, recall) for _again in range(self._repeats - 1))
        passed = [each for each in tries if each.verdict == Verdict.PASSED]
        failed = sorted(
            (each for each in tries if each.verdict != Verdict.PASSED), key=lambda each: each.verdict != Verdict.WRONG
        )
        result = passed[0] if len(passed) > len(failed) else failed[0]
        result.tries, result.passes = len(tries), len(passed)
        result.case, result.key, result.digest = row, case.id, case.digest
        result.tags = list(dict.fromkeys(filter(None, [case.kind, *case.tags])))
        result.reference_sql, result.reference_rows = reference.sql, reference.rows
        result.reference_access, result.reference_error = reference.access, str(reference.error or "")
        return result

    def reference(self, row: GoldenCase, case: Case) -> Reference:
        if not case.sql.strip():
            rows = case.rows if case.expect is Expect.ROWS else None
            return Reference(None if rows is None else [list(cells) for cells in rows])
        asker = stand_in(case.user, self._account, self._grants) if row.is_confined else None
        access = (policy_for(asker, row.source) if asker else Policy.unrestricted()).fingerprint
        source = (self._base if row.source.name in self._base.definitions else self._release).zoned(row.source)
        try:
            found = run_query(source, Approved(case.sql), asker or SYSTEM, purpose="reference")
            if found.truncated:
                message = _("The reference has more than {most} rows, which is all that an answer holds.")
                raise refuse(Code.TOO_LARGE, message.format(most=DEFAULT_ROWS))
        except Refusal as refusal:
            if refusal.problem.code in OUTAGES:
                raise
            return Reference(None, case.sql, access, refusal)
        return Reference([[to_json(cell) for cell in cells] for cells in found.rows], found.sql, access)

    def _try(self, source: Source, case: Case, asker: User, reference: Reference, recall: Recall) -> Result:
        rehearsal = Rehearsal(asker, self._release, source=source.name, today=case.today, keep_traces=True)
        wants_figures = case.expect in (Expect.ROWS, Expect.ANSWER)
        result, answers = converse(rehearsal, case.turns, asker, source, analyse=True, agree=wants_figures)
        calls = list(ModelCall.objects.filter(conversation=rehearsal.conversation))
        self._stop_at_outage(answers, calls)
        if reference.error:
            reason = _("The reference SQL failed with {code}.").format(code=reference.error.problem.code)
            scores = Scores(Verdict.BROKEN, reason)
        else:
            scores = score(case, answers, reference.rows, recall)
        if source.model_sees_results and scores.verdict not in (Verdict.BROKEN, Verdict.FAILED):
            gateway = Gateway(asker, self._judged_as)
            scores, result.judged = judge(scores, case.turns, answers, self._judged_as, gateway)
        for name, value in asdict(scores).items():
            setattr(result, name, value)
        result.cost = sum((call.cost for call in calls), result.cost)
        result.used = self._uses(source.name).of(case.turns, answers, {call.role for call in calls})
        return result

    def _stop_at_outage(self, answers: Sequence[Answer], calls: Sequence[ModelCall]) -> None:
        for answer in answers:
            if answer.error and answer.error.code in self._outages:
                raise refuse(answer.error.code, answer.error.message)
        # An asker does not miss a wording that never came, so the answer is silent about it.
        if answers[-1].analysis is None and any(c.role == Role.ANALYSIS and c.code in self._outages for c in calls):
            raise refuse(Code.MODEL_UNAVAILABLE, _("The model is not available at the moment."))


def _right_layout(row: GoldenCase, try_before: TryBefore | None) -> Layout | None:
    """The record comes first: after an override, the published release may be the one that has it wrong."""
    digest = row.case.digest
    on_releases = row.results.filter(digest=digest, run__release__isnull=False)
    recorded = _layout(on_releases.filter(Q(verdict=Verdict.PASSED) | Q(accepted_digest=digest)).last())
    if try_before is None or (recorded and recorded.is_certain):
        return recorded
    before = try_before(row)
    return _layout(before) if before and before.result else recorded


def _layout(result: Result | None) -> Layout | None:
    return Layout.of(result.answer, result.reference_rows or ()) if result and result.answer else None


def converse(
    rehearsal: Rehearsal,
    questions: Sequence[str],
    asker: User,
    source: Source,
    *,
    analyse: bool = False,
    agree: bool = False,
) -> tuple[Result, list[Answer]]:
    """The answers, and a result that holds them and has no verdict yet."""
    answers, began = [], 0.0
    for number, question in enumerate(questions, 1):
        began, is_last = time.perf_counter(), number == len(questions)
        try:
            answers.append(rehearsal.ask(question, analyse=analyse and is_last, agree=agree and is_last))
        except Refusal as refusal:  # the source is not open to the asker
            answers.append(refusal_reply(refusal))
    return Result(
        milliseconds=round((time.perf_counter() - began) * 1000),
        source=source,
        asked=list(questions),
        answers=[answer.model_dump(mode="json", exclude_defaults=True) for answer in answers],
        access=policy_for(asker, source).fingerprint,
        rung=answers[-1].rung,
        trace_id=answers[-1].trace_id,
        model_calls=sum(answer.usage.model_calls for answer in answers),
        tokens=sum(answer.usage.tokens for answer in answers),
    ), answers
