"""Queue background work and track it.

The row is the truth and the broker's message only a nudge: a message that is lost is sent again, and one that
arrives twice finds its job already taken.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import Error, connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from metadata.language import Language, speaking
from metadata.language import gettext as _
from metadata.models import Job, JobKind, JobStatus, Source
from metadata.models.jobs import UNFINISHED
from metadata.monitoring import JOBS, about, activity
from metadata.outages import DATABASE_DOWN, unavailable
from metadata.problems import Code, Refusal, refuse

logger = logging.getLogger(__name__)

Progress = Callable[[str, int, int], None]  # the step, how much of it is done, and how much there is
LEASE = timedelta(seconds=settings.ASKDATA_LEASE_SECONDS)


def no_progress(step: str, done: int, total: int) -> None:
    """For work that nobody watches."""


def queue(kind: JobKind, source: Source | None = None, user: User | None = None) -> Job:
    """Queue a job, or return the same one if it is already waiting or running."""
    fail_abandoned()
    job, is_new = Job.objects.filter(UNFINISHED).get_or_create(
        kind=kind, source=source, defaults={"requested_by": user}
    )
    if is_new:
        transaction.on_commit(lambda: _send(job), robust=True)
    return job


def queue_another(kind: JobKind, user: User | None = None) -> Job:
    """For work of which several pieces can wait at once. Call it in the transaction that says what the work is."""
    job = Job.objects.create(kind=kind, requested_by=user)
    transaction.on_commit(lambda: _send(job), robust=True)
    return job


@contextmanager
def in_foreground(kind: JobKind, user: User | None = None) -> Iterator[tuple[Job, Progress]]:
    """Track work that a command does by itself, with no worker. Its failure is recorded, and raised."""
    now = timezone.now()
    job = Job.objects.create(
        kind=kind, requested_by=user, status=JobStatus.RUNNING, started_at=now, lease_until=now + LEASE
    )
    running, status, message = Job.objects.filter(pk=job.pk), JobStatus.FAILED, ""
    try:
        with _leased(running):
            yield job, _reporter(running)
        status = JobStatus.DONE
    except Refusal as refusal:
        message = str(refusal)
        raise
    finally:
        job.status, job.message, job.finished_at = status, message, timezone.now()
        job.save(update_fields=["status", "message", "finished_at"])


def perform(job_id: int, work: Callable[[Job, Progress], str]) -> None:
    """Take a queued job and do it. `work` returns the outcome in words."""
    if not _take(job_id):
        return
    running = Job.objects.filter(pk=job_id, status=JobStatus.RUNNING)
    job, started = running.get(), time.monotonic()
    with speaking(_language_of(job)), about(door="bot" if job.kind == JobKind.REPLY else "job", job_id=str(job_id)):
        try:
            with _leased(running):
                status, message = JobStatus.DONE, work(job, _reporter(running))
        except Refusal as refusal:
            status, message = JobStatus.FAILED, str(refusal)
        except DATABASE_DOWN as error:
            connection.close_if_unusable_or_obsolete()
            status, message = JobStatus.FAILED, str(unavailable(error))
        except Exception:
            logger.exception("Job %s failed", job_id)
            status, message = JobStatus.FAILED, _("The job met an internal error. The server's log has the details.")
        JOBS.time(seconds := time.monotonic() - started, kind=job.kind, status=status)
        activity.info("job", extra={"fields": {"kind": job.kind, "status": status.value, "ms": round(seconds * 1000)}})
    running.update(status=status, message=message, finished_at=timezone.now())
    if job.source_id and (following := Job.objects.filter(source=job.source_id, status=JobStatus.QUEUED).last()):
        _send(following)


def fail_abandoned() -> None:
    now = timezone.now()
    abandoned = Job.objects.filter(status=JobStatus.RUNNING, lease_until__lt=now)
    for job in abandoned:
        with speaking(_language_of(job)):
            abandoned.filter(pk=job.pk).update(status=JobStatus.FAILED, finished_at=now, message=str(_given_up()))


def resend_waiting() -> None:
    """Once in each lease, however many processes call this: a queued job's lease is that of its last message."""
    now = timezone.now()
    has_lapsed = Q(lease_until__lt=now) | Q(lease_until=None, queued_at__lt=now - LEASE)
    unanswered = Job.objects.filter(has_lapsed, status=JobStatus.QUEUED)
    for job in unanswered.reverse():
        if unanswered.filter(pk=job.pk).update(lease_until=now + LEASE):
            _send(job)


@transaction.atomic
def _take(job_id: int) -> bool:
    """A source has one job running at a time, so that a slow one holds only one of the workers' threads."""
    source = Source.objects.filter(jobs=job_id).select_for_update(of=["self"], no_key=True).only("pk").first()
    now = timezone.now()
    if source and source.jobs.filter(status=JobStatus.RUNNING, lease_until__gte=now).exists():
        return False
    waiting = Job.objects.filter(pk=job_id, status=JobStatus.QUEUED)
    return bool(waiting.update(status=JobStatus.RUNNING, started_at=now, lease_until=now + LEASE))


def _language_of(job: Job) -> Language:
    return "zh" if job.language == "zh" else "en"


def _given_up() -> Refusal:
    return refuse(Code.UNAVAILABLE, _("The worker stopped before the job was finished."))


def _send(job: Job) -> None:
    from metadata.broker import send  # Celery is slow to import

    send(job.kind, job.pk)


def _reporter(job: QuerySet[Job]) -> Progress:
    last_step, last_time = "", 0.0

    def report(step: str, done: int, total: int) -> None:
        nonlocal last_step, last_time
        if step != last_step or time.monotonic() - last_time > 0.5:
            last_step, last_time = step, time.monotonic()
            if not job.update(message=step, done=done, total=total):
                raise _given_up()  # it was taken for dead, and may have been started again

    return report


@contextmanager
def _leased(job: QuerySet[Job]) -> Iterator[None]:
    """Renew the lease from a thread, so that one long query does not look like a dead worker."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            try:
                job.all().update(lease_until=timezone.now() + LEASE)
            except Error as error:
                logger.warning("A job's lease could not be renewed: %s", error)
            finally:
                connection.close()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
