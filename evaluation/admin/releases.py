"""Releases, what is waiting to go into the next one, and the button that publishes it."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from agents.models import Release
from agents.releases.current import Content, content_of
from evaluation.admin.effects import effect_page
from evaluation.admin.rollback import RollingBack
from evaluation.admin.waiting import Waiting, by_source
from evaluation.changes import apply_changes, changes_between
from evaluation.changes.describing import describe
from evaluation.dashboards.releases import evidence
from evaluation.models import Result
from evaluation.publishing import start_publishing
from evaluation.stopped import stopped_calibers
from metadata.admin.pages import posted, viewer
from metadata.problems import Refusal
from metrics.admin.curated import holdings


@admin.register(Release)
class ReleaseAdmin(RollingBack):
    nobody_may = ["add", "change", "delete"]
    list_display = ["__str__", "published_at", "author", "note"]
    list_select_related = ["author"]
    list_before_template: Any = "admin/evaluation/pending.html"
    change_form_after_template: Any = "admin/evaluation/release.html"
    fields = ["published_at", "author", "note"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Release]:
        return super().get_queryset(request).defer("content")

    def get_urls(self) -> list[URLPattern]:
        protect = self.admin_site.admin_view
        return [
            path("publish/", protect(require_POST(self.publish_view)), name="agents_release_publish"),
            path("effect/<int:pk>/", protect(effect_page), name="agents_release_effect"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        viewer(request, "agents.view_release")
        query = request.GET.copy()
        only: list[str] = query.pop("only", [])  # the changes that were just approved
        request.GET = query  # type: ignore[assignment]  # the list would take them for a filter
        own = holdings(request)
        waiting = Waiting(own)
        batches, latest = waiting.batches(), evidence(Result.objects.filter(source__in=own.sources()), most=1)
        context: dict[str, Any] = {
            "batches": batches,
            "only": only,
            "stopped": list(stopped_calibers(own)),
            "evidence": next((each for each in latest if each.release == waiting.release.number), None),
            "can_publish": any(batch.allowed for batch in batches),
        }
        return super().changelist_view(request, context | (extra_context or {}))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        release, own = kwargs["obj"], holdings(request)
        previous = Release.objects.filter(number__lt=release.number).first()
        changes = changes_between(content_of(previous) if previous else Content(), content_of(release))
        theirs = by_source(change for change in changes if own.covers(change.place.source, change.place.metric))
        context["changes"] = [(source or _("All sources"), describe(found)) for source, found in theirs.items()]
        return super().render_change_form(request, context, *args, **kwargs)

    def publish_view(self, request: HttpRequest) -> HttpResponse:
        author, note = viewer(request, "agents.view_release"), posted(request, "note")
        waiting = Waiting(holdings(request))
        try:
            candidate = apply_changes(waiting.release.content, waiting.chosen(request.POST.getlist("change")))
            return redirect(start_publishing(candidate, after=waiting.release.number, author=author, note=note))
        except Refusal as refusal:
            for problem in (_("Nothing was published."), *refusal.problems):
                messages.error(request, str(problem))
        return redirect("admin:agents_release_changelist")
