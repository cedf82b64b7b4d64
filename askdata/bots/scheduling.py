"""Which ticket gets a job, and when. A ticket names the one job that may work on it."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from askdata.models import Identity, Ticket
from metadata import jobs
from metadata.models import Job, JobKind, JobStatus

Status = Ticket.Status

PAUSES = [timedelta(minutes=minutes) for minutes in (0, 1, 5, 15)]  # after each failed attempt but the last
MOST_ATTEMPTS = len(PAUSES) + 1
JOBS_KEPT = timedelta(days=1)  # the ticket is the record


@transaction.atomic
def start(ticket: Ticket) -> None:
    """Give it a new job, unless another process has moved it on since it was read."""
    unchanged = Ticket.objects.filter(pk=ticket.pk, status=ticket.status, job=ticket.job_id)
    if unchanged.select_for_update().first():
        unchanged.update(job=jobs.queue_another(JobKind.REPLY, ticket.user), attempts=ticket.attempts + 1)


@transaction.atomic
def start_next(ticket: Ticket) -> None:
    """A follow-up needs the answer before it, so one conversation's messages are answered one at a time."""
    Identity.objects.select_for_update().filter(bot=ticket.bot_id, sender=ticket.sender).first()
    first = ticket.line().filter(status=Status.RECEIVED).first()
    if first and not first.job_id:
        start(first)


def resume_stalled() -> None:
    """Try again where a send failed or a worker died. Safe to call at any time, from any number of schedulers."""
    now = timezone.now()
    for ticket in Ticket.objects.filter(status__in=[Status.RECEIVED, Status.SENDING]).select_related("job"):
        job = ticket.job
        if job is None:
            (start_next if ticket.status == Status.RECEIVED else start)(ticket)
        elif job.finished_at and ticket.attempts >= MOST_ATTEMPTS:
            stalled = Ticket.objects.filter(pk=ticket.pk, status=ticket.status, job=job)
            stalled.update(status=Status.FAILED, problem=job.message)
        elif job.finished_at and job.finished_at + PAUSES[ticket.attempts - 1] <= now:
            start(ticket)
    ended = [JobStatus.DONE, JobStatus.FAILED]
    Job.objects.filter(kind=JobKind.REPLY, status__in=ended, finished_at__lt=now - JOBS_KEPT).delete()
