"""Releases, what is waiting to go into the next one, and the button that publishes it."""

from dataclasses import dataclass
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin

from agents.drafts import PARTS, draft_parts
from agents.models import Release
from agents.releases import Content, content_of, published
from evaluation.publishing import publish
from metadata.admin.owned import owned_sources
from metadata.models import Source
from metadata.problems import Code, Problem, Refusal, refuse
from metadata.snapshots import catalog_of
from metrics.admin.changes import Change, changes_between, differences
from metrics.definitions import Definitions
from metrics.drafts import draft_definitions
from metrics.drift import Drift
from metrics.health import failed_keys

PUBLISH = "agents.publish_release"


@dataclass(frozen=True, slots=True)
class Standing:
    """How one source's drafts stand to the published release."""

    source: Source
    is_pending: bool
    digest: str  # of the drafts that the page shows
    changes: list[Change]
    stopped: list[tuple[str, Problem]]  # the published calibers that cannot answer


@dataclass(frozen=True, slots=True)
class PendingPart:
    name: str
    title: str
    digest: str
    changes: list[Change]


@admin.register(Release)
class ReleaseAdmin(ModelAdmin):
    list_display = ["__str__", "published_at", "author", "note"]
    list_select_related = ["author"]
    list_before_template: Any = "admin/evaluation/pending.html"
    change_form_after_template: Any = "admin/evaluation/release.html"
    fields = ["published_at", "author", "note"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Release | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Release | None = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Release]:
        return super().get_queryset(request).defer("content")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.publish_view))
        return [path("publish/", view, name="agents_release_publish"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        standings = [_standing(source) for source in _sources(request)]
        context: dict[str, Any] = {
            "pending": [standing for standing in standings if standing.is_pending],
            "pending_parts": _pending_parts(request),
            "stopped": [standing for standing in standings if standing.stopped],
            "can_publish": request.user.has_perm(PUBLISH),
        }
        return super().changelist_view(request, context | (extra_context or {}))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        release = kwargs["obj"]
        previous = Release.objects.filter(number__lt=release.number).first()
        before, after = content_of(previous) if previous else Content(), content_of(release)
        names = [source.name for source in _sources(request) if source.name in after.definitions]
        context["changes"] = [
            (name, changes_between(before.definitions.get(name), after.definitions[name])) for name in names
        ] + [
            (str(PARTS[name].title), changes)
            for name in _part_names(request)
            if (changes := _part_changes(name, before, after))
        ]
        return super().render_change_form(request, context, *args, **kwargs)

    def publish_view(self, request: HttpRequest) -> HttpResponse:
        if not (isinstance(request.user, User) and request.user.has_perm(PUBLISH)):
            raise PermissionDenied
        note = request.POST.get("note", "").strip()
        try:
            sources, parts = _chosen(request), _chosen_parts(request)
            if not (sources or parts):
                raise refuse(Code.INVALID, _("Tick at least one set of changes."))
            publication = publish(sources, parts=parts, author=request.user, note=note)
        except Refusal as refusal:
            for problem in (_("Nothing was published."), *refusal.problems):
                messages.error(request, str(problem))
        else:
            done = (
                _("Published release {number}.")
                if publication.is_new
                else _("Release {number} already holds these definitions.")
            )
            messages.success(request, done.format(number=publication.number))
        return redirect("admin:agents_release_changelist")


def _sources(request: HttpRequest) -> QuerySet[Source]:
    """Whoever publishes must see all that they publish."""
    return Source.objects.all() if request.user.has_perm(PUBLISH) else owned_sources(request)


def _standing(source: Source) -> Standing:
    drafts, answering = draft_definitions(source), published().definitions.get(source.name)
    before = answering or Definitions(source=source.name)
    is_pending = _digest(drafts) != _digest(before)
    drift = Drift(before, catalog_of(source), failed_keys(source))
    calibers = ((metric.name, caliber.name) for metric in before.metrics for caliber in metric.calibers)
    stopped = [(" › ".join(names), problem) for names in calibers if (problem := drift.of_caliber(*names))]
    return Standing(source, is_pending, _digest(drafts), changes_between(before, drafts) if is_pending else [], stopped)


def _chosen(request: HttpRequest) -> list[Definitions]:
    """The drafts of the ticked sources, provided that they are still the ones that the page showed."""
    chosen = []
    for source in Source.objects.all():
        if seen := request.POST.get(f"source-{source.pk}"):
            chosen.append(draft_definitions(source))
            _require_seen(source.name, _digest(chosen[-1]), seen)
    return chosen


def _chosen_parts(request: HttpRequest) -> dict[str, Any]:
    chosen = draft_parts(name for name in PARTS if f"part-{name}" in request.POST)
    for name, draft in chosen.items():
        _require_seen(str(PARTS[name].title), Content(**{name: draft}).digest, request.POST.get(f"part-{name}", ""))
    return chosen


def _require_seen(title: str, digest: str, seen: str) -> None:
    if digest != seen:
        message = _("The drafts of {source} were edited after this page was shown.").format(source=title)
        raise refuse(Code.INVALID, message, _("Look at the changes again."))


def _part_names(request: HttpRequest) -> list[str]:
    """A part spans all sources, so only those who publish are shown it."""
    return list(PARTS) if request.user.has_perm(PUBLISH) else []


def _pending_parts(request: HttpRequest) -> list[PendingPart]:
    answering = published().content
    drafts = {name: Content(**{name: draft}) for name, draft in draft_parts(_part_names(request)).items()}
    return [
        PendingPart(name, str(PARTS[name].title), draft.digest, _part_changes(name, answering, draft))
        for name, draft in drafts.items()
        if getattr(draft, name) != getattr(answering, name)
    ]


def _part_changes(name: str, before: Content, after: Content) -> list[Change]:
    old, new = ({(title, 0): fields for title, fields in PARTS[name].describe(c).items()} for c in (before, after))
    return differences(old, new)


def _digest(definitions: Definitions) -> str:
    return Content(definitions={definitions.source: definitions}).digest
