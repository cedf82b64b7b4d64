"""Starting, cancelling and resuming runs. A door queues one for the worker, and a command does it by itself."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from agents.releases.current import Content, published
from evaluation.changes import require_authority
from evaluation.gate.checking import check_candidate
from evaluation.models import Run, RunKind
from evaluation.models.runs import INTERRUPTED
from evaluation.runs.replaying import replay
from evaluation.runs.running import release_numbered, run_cases
from metadata import jobs
from metadata.language import gettext as _
from metadata.models import Job, JobKind, JobStatus
from metadata.problems import Code, refuse


def new_run(kind: RunKind, candidate: Content | None, **fields: Any) -> Run:
    """Of a copy of the candidate. With none, or one that changes nothing, of the published release."""
    current = published()
    if candidate is None or (kind != RunKind.GATE and candidate.digest == current.content.digest):
        fields |= {"release": current.number, "digest": current.content.digest}
    else:
        fields |= {"candidate": candidate.model_dump(mode="json", exclude_defaults=True), "digest": candidate.digest}
    return Run.objects.create(kind=kind, **{"base": current.number} | fields)


@transaction.atomic
def start_run(candidate: Content | None = None, *, author: User | None = None, kind: RunKind = RunKind.MANUAL) -> Run:
    return new_run(kind, candidate, author=author, job=jobs.queue_another(JobKind.EVALUATE, author))


def finish_now(run: Run) -> Run:
    """The finished run, or the Refusal that stopped it."""
    with jobs.in_foreground(JobKind.EVALUATE) as (job, progress):
        run.job, run.is_cancelled = job, False
        run.save(update_fields=["job", "is_cancelled"])
        evaluate(run, progress)
    return run


def evaluate(run: Run, progress: jobs.Progress) -> None:
    """The work of any run but the gate's."""
    if run.kind == RunKind.REPLAY:
        replay(run, progress)
        return
    if run.candidate is not None:
        check_candidate(run.content, release_numbered(run.base))
    run_cases(run, progress)


def cancel_run(run: Run) -> None:
    """A run that is under way stops after the case that it is at."""
    Run.objects.filter(pk=run.pk, job__finished_at=None).update(is_cancelled=True)
    Job.objects.filter(pk=run.job_id or 0, status=JobStatus.QUEUED).update(
        status=JobStatus.FAILED, finished_at=timezone.now(), message=_("The run was cancelled.")
    )


@transaction.atomic
def resume_run(run: Run, author: User) -> None:
    run = locked(run)
    require_resumable(run)
    if run.kind == RunKind.GATE:
        require_publishable(run)
        require_authority(author, published().content, run.content)
    requeue(run, author)


def locked(run: Run) -> Run:
    """The run as it is now. Within the transaction, a second click on the same button waits."""
    jobs.fail_abandoned()
    return Run.objects.select_for_update().get(pk=run.pk)


def is_resumable(run: Run) -> bool:
    return run.status in INTERRUPTED and run.kind != RunKind.BASELINE


def require_resumable(run: Run) -> None:
    if not is_resumable(run):
        raise refuse(Code.INVALID, _("Only a run that was cancelled or could not finish can be resumed."))


def require_publishable(run: Run) -> None:
    if run.is_from_bundle:
        message = _("This run was of a bundle, which only load_bundle can publish.")
        raise refuse(Code.INVALID, message, _("Run that command again."))
    require_current(run.base)


def require_current(number: int | None) -> None:
    if published().number != number:
        raise refuse(Code.INVALID, _("Another release was published meanwhile."), _("Publish again."))


def requeue(run: Run, author: User | None) -> None:
    run.job, run.is_cancelled = jobs.queue_another(JobKind.EVALUATE, author), False
    run.save(update_fields=["job", "is_cancelled"])
