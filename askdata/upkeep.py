"""What keeps a source's answers current, and when it falls due."""

from datetime import datetime, time, timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Max, Q
from django.utils import timezone

from agents.documents.embedding import embed_documents
from agents.gateway import Gateway, Role
from agents.gateway.ledger import forget_old_calls
from agents.models import Document, Release
from agents.releases.current import published
from agents.tracing import forget_old_traces
from askdata.demo.nightly import keep_demo_current
from evaluation.runs.nightly import queue_nightly
from metadata import jobs
from metadata.language import gettext as _
from metadata.models import AuditEntry, Job, JobKind, JobStatus, Source
from metadata.runs.repeats import forget_old_results
from metadata.sources import Refreshed, refresh
from metadata.uploads.loading import forget_old_files
from metrics import health

DAILY_AT = time(6)  # in the source's zone: after nightly loads, before the working day
RETRY_AFTER = timedelta(minutes=15)
OWN_RECORDS_KEPT = timedelta(days=30)


def refresh_source(source: Source, progress: jobs.Progress = jobs.no_progress) -> Refreshed:
    refreshed = refresh(source, progress)
    if definitions := published().definitions.get(source.name):
        progress(_("Checking the definitions"), 0, 0)
        health.refresh(source, definitions)
    return refreshed


def queue_due_work() -> None:
    """Safe to call at any time, from any number of schedulers. A run that was missed is made up once."""
    for source in Source.objects.annotate(last_daily=Max("jobs__queued_at", filter=Q(jobs__kind=JobKind.DAILY))):
        if (source.last_daily or source.created_at) < _last_due(source):
            jobs.queue(JobKind.DAILY, source)
    _queue_embedding()
    forget_old_results()
    forget_old_files()
    forget_old_traces()
    forget_old_calls()
    SessionStore.clear_expired()
    keep_demo_current()
    queue_nightly()


def embed(job: Job, progress: jobs.Progress) -> str:
    """A job with no source is for the documents."""
    from agents.retrieval.embedding import embed_source  # NumPy is slow to import

    count = embed_source(job.source, published(), progress) if job.source else embed_documents(progress)
    return _("New embeddings: {count:,}.").format(count=count)


def forget_own_records(source: Source) -> None:
    """The audit entries of people's queries are never removed."""
    before = timezone.now() - OWN_RECORDS_KEPT
    AuditEntry.objects.filter(source=source, username="", at__lt=before).delete()
    Job.objects.filter(source=source, finished_at__lt=before).delete()


def _queue_embedding() -> None:
    """After each release, sync and new document, and now and then while the model fails."""
    if not Gateway(None, published()).has(Role.EMBED):
        return
    released = Release.objects.latest("number").published_at
    changes: list[tuple[Source | None, datetime | None]] = [(each, each.synced_at) for each in Source.objects.all()]
    if loaded := Document.objects.aggregate(last=Max("updated_at"))["last"]:
        changes.append((None, loaded))
    for source, changed in changes:
        last = Job.objects.filter(kind=JobKind.EMBED, source=source).first()
        is_due = last is None or last.queued_at < max(released, changed or released)
        if is_due or (last and last.status == JobStatus.FAILED and last.queued_at < timezone.now() - RETRY_AFTER):
            jobs.queue(JobKind.EMBED, source)


def _last_due(source: Source) -> datetime:
    due = datetime.combine(source.today(), DAILY_AT, source.zone)
    return due if due <= timezone.now() else due - timedelta(days=1)
