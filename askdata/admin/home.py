"""The admin's home page: the first steps until they are done, and then what needs attention."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.models import ReviewItem, Turn, UnreadWord
from agents.releases.current import published
from askdata.models import Identity, Ticket
from evaluation.admin.waiting import Waiting
from evaluation.stopped import stopped_calibers
from metadata.admin.owned import owned, owned_sources
from metadata.models import AccessGrant, CatalogColumn, CatalogTable, Job, JobStatus, Snapshot
from metrics.admin.conflicts import conflicts_of
from metrics.admin.curated import holdings
from metrics.admin.status import expiring
from metrics.models import Caliber, Metric

RECENT = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Step:
    title: str
    text: str
    link: str
    is_done: bool


@dataclass(frozen=True, slots=True)
class Concern:
    name: str
    count: int
    title: str
    link: str
    is_urgent: bool = False


def home(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    if not request.user.has_perm("metrics.view_metric"):
        return context
    steps, concerns = list(_steps(request)), list(_concerns(request))
    next_step = next((step for step in steps if not step.is_done), None)
    # Someone who owns only metrics has none of the steps to take.
    has_steps = holdings(request).whole_sources().exists() or not holdings(request).sources().exists()
    return context | {
        "steps": steps if next_step and has_steps else [],
        "next_step": next_step,
        "has_source": steps[0].is_done,
        "concerns": sorted((each for each in concerns if each.count), key=lambda each: not each.is_urgent),
        "clear": [each for each in concerns if not each.count],
        "described": list(_described(request)),
    }


def _steps(request: HttpRequest) -> Iterator[Step]:
    sources = holdings(request).sources()
    first = owned_sources(request).filter(snapshot_version__gt=0).first()
    yield Step(
        _("Connect a source"),
        _("A database, or CSV and Excel files."),
        reverse("admin:metadata_source_add"),
        sources.exists(),
    )
    yield Step(
        _("Draft its definitions"),
        _("AskData proposes them from the schema. You tick the ones to keep."),
        reverse("onboarding:draft", args=[first.pk]) if first else _list("metadata_source"),
        Metric.objects.filter(source__in=sources).exists(),
    )
    yield Step(
        _("Publish them"),
        _("Answers come only from what is published."),
        _list("agents_release"),
        sources.filter(name__in=published().definitions).exists(),
    )
    yield Step(
        _("Grant a group"),
        _("Without a grant, a user sees no data."),
        reverse("admin:metadata_accessgrant_add"),
        AccessGrant.objects.filter(source__in=sources).exists(),
    )
    yield Step(_("Ask a question"), _("See what your users will see."), reverse("chat"), Turn.objects.exists())


def _concerns(request: HttpRequest) -> Iterator[Concern]:
    own, since = holdings(request), timezone.now() - RECENT
    changes, stopped = len(Waiting(own).changes), len(list(stopped_calibers(own)))
    yield Concern("changes", changes, _("Unpublished changes"), _list("agents_release"))
    yield Concern("broken", stopped, _("Published calibers that cannot answer"), _list("agents_release"), True)
    drifted = Snapshot.objects.filter(version=F("source__snapshot_version"), version__gt=1, taken_at__gte=since)
    count = owned(drifted, request, "source").count()
    yield Concern("drift", count, _("Sources whose schema changed this week"), _list("metadata_snapshot"))
    count = own.rows(expiring(Caliber.objects.all())).count()
    yield Concern("expiring", count, _("Calibers that expire soon"), _list("metrics_caliber", "?status=expiring"))
    yield Concern("conflicts", len(list(conflicts_of(own))), _("Conflicts"), reverse("conflicts"))
    count = UnreadWord.objects.filter(source__in=own.whole_sources()).count()
    yield Concern("words", count, _("Unread words"), _list("agents_unreadword"))
    waiting = owned(ReviewItem.objects.filter(status=ReviewItem.Status.OPEN), request, "source")
    for kind, title in (("feedback", _("Bad feedback")), ("caliber_change", _("Requests to change a caliber"))):
        link = _list("agents_reviewitem", f"?status__exact=open&kind__exact={kind}")
        yield Concern(kind, waiting.filter(kind=kind).count(), title, link)
    yield from _chat_concerns(request)
    mended = Job.objects.filter(
        kind=OuterRef("kind"), source=OuterRef("source"), pk__gt=OuterRef("pk"), status=JobStatus.DONE
    )
    failed = Job.objects.filter(~Exists(mended), status=JobStatus.FAILED, queued_at__gte=since)
    count = owned(failed, request, "source").count()
    yield Concern("jobs", count, _("Failed jobs"), _list("metadata_job", "?status__exact=failed"), True)


def _chat_concerns(request: HttpRequest) -> Iterator[Concern]:
    tickets = owned(Ticket.objects.all(), request, "source")
    for status, title in (("held", _("Replies that wait for review")), ("failed", _("Replies that were not sent"))):
        link = _list("askdata_ticket", f"?status__exact={status}")
        yield Concern(f"{status}_replies", tickets.filter(status=status).count(), title, link, status == "failed")
    if request.user.is_superuser:
        link = _list("askdata_identity", "?user__isempty=1")
        yield Concern("senders", Identity.objects.filter(user=None).count(), _("Unknown senders in team chat"), link)


def _described(request: HttpRequest) -> Iterator[dict[str, Any]]:
    """A comment in the database counts as a description."""
    noted = ~Q(description="", comment="")
    tables = owned(CatalogTable.objects.filter(dropped_on=None), request, "source")
    columns = CatalogColumn.objects.filter(dropped_on=None, table__in=tables)
    kinds: list[tuple[str, QuerySet[Any], Q, str]] = [
        (_("Tables"), tables, noted, "metadata_catalogtable"),
        (_("Columns"), columns, noted, "metadata_catalogcolumn"),
        (_("Calibers"), holdings(request).rows(Caliber.objects.all()), ~Q(definition=""), "metrics_caliber"),
    ]
    for title, rows, condition, model in kinds:
        if (counts := rows.aggregate(total=Count("pk"), done=Count("pk", filter=condition)))["total"]:
            yield counts | {"title": title, "link": _list(model)}


def _list(model: str, query: str = "") -> str:
    return reverse(f"admin:{model}_changelist") + query
