"""A run from wherever it stands to its end: each case, then what the failures did on the published release."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeVar

from django.db.models import Max, QuerySet
from django.utils import timezone

from agents.gateway import Gateway, Role
from agents.models import Release
from agents.releases.current import Content, Published, content_of, published
from evaluation.cases.askers import TrialGrants
from evaluation.models import GoldenCase, Result, Run, RunKind, Verdict
from evaluation.runs.trying import Examiner, TryBefore
from metadata.access.stored import Grant
from metadata.jobs import Progress
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, refuse

Item = TypeVar("Item")


def cases_for(*contents: Content) -> QuerySet[GoldenCase]:
    """Those of the sources that any of these can answer about."""
    names = {name for content in contents for name in (*content.definitions, *content.approved)}
    return GoldenCase.objects.filter(is_enabled=True, source__name__in=names).prefetch_related("source")


def run_cases(run: Run, progress: Progress) -> None:
    """Each result is saved as it comes, so a run that was cancelled or stopped loses nothing."""
    base = release_numbered(run.base)
    release = base if run.candidate is None else Published(None, run.content)
    rows = {(row.source_id, row.key): row for row in cases_for(release.content, base.content)}
    done = set()
    for result in run.results.only("run", "source", "key", "digest"):
        row = rows.get((result.source_id, result.key))
        if row and row.case.digest == result.digest:
            done.add(row.pk)
        else:  # the case was edited or put out of use while the run was interrupted
            result.delete()
    if run.candidate is not None and Gateway(None, release).has(Role.EMBED):
        _embed({row.source for row in rows.values()}, release, progress)
    examiner = Examiner(release, repeats=run.repeats, grants=_trial_grants(run), base=base)
    try_before = None if run.candidate is None else _on_published(run, release, base)
    waiting = [row for row in rows.values() if row.pk not in done]
    for row in stepping(run, waiting, _("Running the cases"), progress, len(done)):
        _save(examiner.examine(row, try_before), run)
    _find_regressions(run, base, try_before, progress)
    beside = Run.objects.filter(kind=RunKind.BASELINE, job=run.job)
    beside.update(finished_at=timezone.now())
    whole = _evidence(run).exclude(kind=RunKind.BASELINE).filter(finished_at__isnull=False)
    run.baseline = whole.first() or beside.first()
    finish(run)


def stepping(run: Run, items: Sequence[Item], step: str, progress: Progress, done: int = 0) -> Iterator[Item]:
    """The items, for as long as nobody cancels the run."""
    for count, item in enumerate(items, done):
        require_wanted(run)
        progress(step, count, done + len(items))
        yield item


def require_wanted(run: Run) -> None:
    if Run.objects.filter(pk=run.pk, is_cancelled=True).exists():
        raise refuse(Code.CANCELLED, _("The run was cancelled."))


def finish(run: Run) -> None:
    run.finished_at = timezone.now()
    run.save(update_fields=["finished_at", "baseline"])


def release_numbered(number: int | None) -> Published:
    current = published()
    if current.number == number:
        return current
    return Published(number, content_of(Release.objects.get(number=number)) if number else Content())


def _embed(sources: set[Source], candidate: Published, progress: Progress) -> None:
    """So that the candidate is searched as it would be once published."""
    from agents.retrieval.embedding import embed_source  # NumPy is slow to import

    for source in sources:
        embed_source(source, candidate, progress)


def _find_regressions(run: Run, base: Published, try_before: TryBefore | None, progress: Progress) -> None:
    """A candidate's failures are tried on the published release now, on the same data, whether or not it was run."""
    cases = {row.pk: row for row in cases_for(base.content)}
    failures = [result for result in run.results.exclude(verdict=Verdict.PASSED) if result.case_id in cases]
    evidence = _evidence(run)
    for result in stepping(run, failures, _("Comparing with the published release"), progress):
        recorded = Result.objects.filter(run__in=evidence, case=result.case_id, digest=result.digest)
        last_pass = recorded.filter(verdict=Verdict.PASSED).last()
        result.before = try_before(cases[result.case_id or 0]) if try_before else recorded.last()
        result.is_regression = result.before is not None and result.is_worse_than(result.before)
        if last_pass and not result.is_regression and (run.kind != RunKind.GATE or _is_blinded(result, last_pass)):
            result.before, result.is_regression = last_pass, True
        result.save(update_fields=["before", "is_regression"])


def _on_published(run: Run, release: Published, base: Published) -> TryBefore:
    """Each case is tried at most once, in a run that is made when the first needs it."""
    examiner = Examiner(base, repeats=run.repeats, judged_as=release)
    numbers = {"base": base.number, "release": base.number, "digest": base.content.digest}
    alike = {"job": run.job, "author": run.author, "repeats": run.repeats}
    beside = cache(lambda: Run.objects.create(kind=RunKind.BASELINE, **alike, **numbers))
    known = set(cases_for(base.content).values_list("pk", flat=True))
    return cache(lambda row: _save(examiner.examine(row), beside()) if row.pk in known else None)


def _evidence(run: Run) -> QuerySet[Run]:
    """The runs of the published release since it was last let through the gate: a bundle can change access alone."""
    runs = Run.objects.filter(release=run.base or 0, pk__lt=run.pk).exclude(kind=RunKind.REPLAY)
    return runs.filter(pk__gte=runs.filter(kind=RunKind.GATE).aggregate(last=Max("pk", default=0))["last"])


def _is_blinded(now: Result, last_pass: Result) -> bool:
    """What fails on both is not the candidate's doing; but a broken reference or an edited grant hides what is."""
    return now.verdict == Verdict.BROKEN or (now.before or now).access != last_pass.access


def _trial_grants(run: Run) -> TrialGrants:
    return {
        source: [(group, Grant.model_validate(grant)) for group, grant in grants]
        for source, grants in run.grants.items()
    }


def _save(result: Result, run: Run) -> Result:
    result.run = run
    result.save()
    return result
