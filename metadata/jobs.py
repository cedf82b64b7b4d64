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

from django.contrib.auth.models import User
from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from metadata.language import gettext as _
from metadata.language import speaking
from metadata.models import Job, JobKind, JobStatus, Source
from metadata.models.jobs import UNFINISHED
from metadata.problems import Refusal

logger = logging.getLogger(__name__)

Progress = Callable[[str, int, int], None]  # the step, how much of it is done, and how much there is
LEASE = timedelta(seconds=90)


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
    now = timezone.now()
    waiting = Job.objects.filter(pk=job_id, status=JobStatus.QUEUED)
    if not waiting.update(status=JobStatus.RUNNING, started_at=now, lease_until=now + LEASE):
        return
    running = Job.objects.filter(pk=job_id, status=JobStatus.RUNNING)
    job = running.get()
    with speaking("zh" if job.language == "zh" else "en"):
        try:
            with _leased(running):
                status, message = JobStatus.DONE, work(job, _reporter(running))
        except Refusal as refusal:
            status, message = JobStatus.FAILED, str(refusal)
        except Exception:
            logger.exception("Job %s failed", job_id)
            status, message = JobStatus.FAILED, _("The job met an internal error. The server's log has the details.")
    running.update(status=status, message=message, finished_at=timezone.now())


def fail_abandoned() -> None:
    now = timezone.now()
    Job.objects.filter(status=JobStatus.RUNNING, lease_until__lt=now).update(
        status=JobStatus.FAILED, finished_at=now, message=_("The worker stopped before the job was finished.")
    )


def resend_waiting() -> None:
    for job in Job.objects.filter(status=JobStatus.QUEUED, queued_at__lt=timezone.now() - LEASE):
        _send(job)


def _send(job: Job) -> None:
    from metadata.broker import app  # Celery is slow to import

    app.send_task(job.kind, args=[job.pk])


def _reporter(job: QuerySet[Job]) -> Progress:
    last_step, last_time = "", 0.0

    def report(step: str, done: int, total: int) -> None:
        nonlocal last_step, last_time
        if step != last_step or time.monotonic() - last_time > 0.5:
            last_step, last_time = step, time.monotonic()
            job.update(message=step, done=done, total=total)

    return report


@contextmanager
def _leased(job: QuerySet[Job]) -> Iterator[None]:
    """Renew the lease from a thread, so that one long query does not look like a dead worker."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            try:
                job.all().update(lease_until=timezone.now() + LEASE)
            except DatabaseError:
                logger.warning("A job's lease could not be renewed", exc_info=True)
            finally:
                connection.close()

    thread = threading.Thread(target=renew, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
