"""The one way in which drafts come to answer questions: checked, run against the golden cases, then activated."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from agents.releases.current import Content, Published, activate, published
from evaluation.changes import apply_changes, pending_changes, require_authority
from evaluation.gate.checking import Findings, check_candidate, without_deleted_sources
from evaluation.gate.rulings import Ruling, is_overridden, record, require_clear, save_accepted
from evaluation.models import Run, RunKind, RunStatus
from evaluation.runs.reporting import still_wrong, summary
from evaluation.runs.running import cases_for, require_wanted, run_cases
from evaluation.runs.starting import evaluate, locked, new_run, requeue, require_current, require_publishable
from metadata import jobs
from metadata.language import gettext as _
from metadata.language import speaking
from metadata.locks import exclusive
from metadata.models import Job, JobKind, Source
from metadata.problems import Code, Problem, Refusal, refuse
from metrics.access import resolve_grants
from metrics.bundle.loading import CheckedBundle, save_bundle
from metrics.bundle.reading import located
from metrics.definitions import Definitions
from metrics.drafts import Changes
from metrics.health import record_keys

__all__ = ["Publication", "Ruling", "overrule", "publish", "publish_bundle", "publish_pending", "start_publishing"]


@dataclass(frozen=True, slots=True)
class Publication:
    number: int | None
    is_new: bool  # false when the published release already said the same
    run: Run | None = None  # None where there was no case, or nothing to evaluate

    def __str__(self) -> str:
        told = (
            _("Published release {number}.") if self.is_new else _("Release {number} already holds these definitions.")
        )
        lines = [*still_wrong(self.run), summary(self.run)] if self.run else []
        return "\n".join([*lines, told.format(number=self.number)])


@dataclass(frozen=True, slots=True)
class _Proposal:
    author: User | None = None
    note: str = ""
    ruling: Ruling | None = None
    sources: Sequence[str] = ()  # checked even if they are unchanged
    grants: Mapping[str, Any] = field(default_factory=dict)  # see `Run.grants`
    alongside: Callable[[], object] | None = None  # runs in the transaction that activates the release


def publish(
    changes: Iterable[Definitions] = (),
    *,
    parts: Mapping[str, object] | None = None,
    author: User | None = None,
    note: str = "",
    ruling: Ruling | None = None,
) -> Publication:
    """Publish these sources' definitions and these `parts` (see `agents.releases.drafts`), and keep the rest as it is.

    This, like the next two, runs the cases here and now. A Refusal leaves the release as it was.
    """
    changed = {definitions.source: definitions for definitions in changes}
    return _publish_now(
        lambda content: content.replacing(definitions=content.definitions | changed, **(parts or {})),
        _Proposal(author, note, ruling, sources=list(changed)),
    )


def publish_pending(sources: Sequence[Source] = (), *, note: str = "", ruling: Ruling | None = None) -> Publication:
    return _publish_now(lambda content: with_pending(content, sources), _Proposal(None, note, ruling))


def publish_bundle(bundle: CheckedBundle, ruling: Ruling | None = None) -> tuple[Changes, Publication]:
    """Save a bundle's drafts and access and publish it: all three, or none."""
    definitions, name = bundle.content.definitions, bundle.source.name
    saved: list[Changes] = []
    proposal = _Proposal(
        ruling=ruling, sources=[name], grants=_new_grants(bundle), alongside=lambda: saved.append(save_bundle(bundle))
    )
    try:
        publication = _publish_now(
            lambda old: old.replacing(definitions=old.definitions | {name: definitions}), proposal
        )
    except Refusal as refusal:
        raise Refusal(*located(refusal.problems, bundle.root)) from None
    return saved[0], publication


def with_pending(content: Content, sources: Sequence[Source] = ()) -> Content:
    """The published content with all pending changes, or with only those of these sources."""
    changes = [change for change in pending_changes(sources or None) if change.place.source or not sources]
    return apply_changes(content, changes) if changes else content


@transaction.atomic
def start_publishing(candidate: Content, *, after: int | None, author: User, note: str = "") -> Run:
    """Queue the run that publishes a candidate which was built on release `after`, if its cases allow."""
    require_current(after)
    require_authority(author, published().content, candidate)
    job = jobs.queue_another(JobKind.EVALUATE, author)
    return new_run(RunKind.GATE, without_deleted_sources(candidate), base=after, author=author, note=note, job=job)


@transaction.atomic
def overrule(run: Run, ruling: Ruling) -> None:
    """Record a lead's ruling on a run that did not publish, and queue it to go on from there."""
    run = locked(run)
    if run.kind != RunKind.GATE or run.status not in (RunStatus.BLOCKED, RunStatus.STOPPED, RunStatus.CANCELLED):
        raise refuse(Code.INVALID, _("This run is not holding a release back."))
    require_publishable(run)
    record(ruling, run)
    requeue(run, ruling.author)


def work_on(job: Job, progress: jobs.Progress) -> str:
    """What a worker does for a run of any kind."""
    run = Run.objects.exclude(kind=RunKind.BASELINE).get(job=job)
    with speaking("zh" if run.language == "zh" else "en"):
        if run.kind == RunKind.GATE:
            return str(_publish_queued(run, job.requested_by, progress))
        evaluate(run, progress)
        return summary(run)


def _publish_queued(run: Run, author: User | None, progress: jobs.Progress) -> Publication:
    if not (author and author.is_active):
        raise refuse(Code.PERM_DENIED, _("Whoever asked for this release no longer has an account."))
    progress(_("Checking the definitions"), 0, 0)
    with exclusive("publish"):
        require_current(run.base)
        current = published()
        require_authority(author, current.content, run.content)
        findings = check_candidate(run.content, current)
        if not is_overridden(run):
            _run_to_the_end(run, progress)
        # Their rights may have gone while the cases ran.
        require_authority(User.objects.get(pk=author.pk), current.content, run.content)
        return _activate(run.content, current, findings, _Proposal(run.author, run.note), run)


def _publish_now(build: Callable[[Content], Content], proposal: _Proposal) -> Publication:
    with exclusive("publish"):
        current = published()
        candidate = build(without_deleted_sources(current.content))
        require_authority(proposal.author, current.content, candidate)
        findings = check_candidate(candidate, current, proposal.sources)
        is_same = candidate.digest == current.content.digest and not proposal.grants
        if is_same or not cases_for(candidate, current.content).exists():
            return _activate(candidate, current, findings, proposal, None)
        with jobs.in_foreground(JobKind.EVALUATE, proposal.author) as (job, progress):
            told = {"author": proposal.author, "note": proposal.note, "is_from_bundle": bool(proposal.alongside)}
            run = new_run(RunKind.GATE, candidate, base=current.number, job=job, grants=proposal.grants, **told)
            ruling = proposal.ruling
            with suppress(Refusal) if ruling and ruling.override else nullcontext():
                _run_to_the_end(run, progress)
            if ruling:
                record(ruling, run)
            return _activate(candidate, current, findings, proposal, run)


def _run_to_the_end(run: Run, progress: jobs.Progress) -> None:
    try:
        if not run.finished_at:
            run_cases(run, progress)
    except Refusal as refusal:
        message = _("Nothing was published, because run {number} could not finish.").format(number=run.pk)
        raise Refusal(Problem(refusal.problem.code, message), *refusal.problems) from None


def _activate(
    candidate: Content, current: Published, findings: Findings, proposal: _Proposal, run: Run | None
) -> Publication:
    accepted = require_clear(run) if run else []
    is_new, number = candidate.digest != current.content.digest, current.number
    with transaction.atomic():
        if proposal.alongside:
            proposal.alongside()
        if is_new:
            number = activate(candidate, after=current.number, author=proposal.author, note=proposal.note).number
        for source, found in findings.items():
            record_keys(source, candidate.definitions[source.name], found)
        if run:
            require_wanted(run)
            for result, row in accepted:
                save_accepted(result, row)
            run.release = number
            run.save(update_fields=["release"])
            run.decisions.update(release=number)
    return Publication(number, is_new, run)


def _new_grants(bundle: CheckedBundle) -> dict[str, Any]:
    """The access that the bundle would bring, unless the source has it already."""
    if (entries := bundle.content.access) is None:
        return {}
    grants = resolve_grants(bundle.source, bundle.content.definitions, entries)
    new = [(entry.group, grant) for entry, grant in zip(entries, grants, strict=True)]
    if new == [(row.group.name, row.grant) for row in bundle.source.grants.select_related("group")]:
        return {}
    return {bundle.source.name: [(group, grant.model_dump(mode="json")) for group, grant in new]}
