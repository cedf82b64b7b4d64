from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from metadata.admin.owned import OwnedSourceFilter
from metadata.admin.pages import viewer
from metadata.language import listed
from metadata.models import Source
from metrics.admin.base import DraftAdmin, PartInline
from metrics.admin.curated import holdings
from metrics.admin.preview import effect_link, preview
from metrics.admin.status import StatusFilter
from metrics.models import Caliber, Metric
from metrics.models.draft import Draft
from metrics.query import Measure

_STANDING: list[Any] = ["name", "level", "definition", "names", "owner", "department", "expires"]
_CALCULATION: list[Any] = [
    (_("Calculation"), {"fields": ["dataset", "aggregate", "filter", "time", "formula"]}),
    (
        _("Balances, targets and running totals"),
        {
            "classes": ["collapse"],
            "fields": ["over_time", "default_period", "to_date", "trailing_days", "whole_period", "additive"],
        },
    ),
]


class CaliberInline(PartInline):
    model = Caliber
    min_num = 1
    show_change_link = True
    fieldsets = [(None, {"fields": _STANDING}), *_CALCULATION]


@admin.register(Metric)
class MetricAdmin(DraftAdmin):
    list_display = ["label", "name", "unit", "caliber_names", "source", "status"]
    search_fields = ["name", "calibers__definition"]
    inlines = [CaliberInline]
    fields = ["source", "name", "names", ("unit", "better"), "owners"]
    autocomplete_fields = ["owners"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Metric]:
        return super().get_queryset(request).prefetch_related("calibers")

    # Someone who owns only the metric cannot rename it, pass it on or delete it.
    def get_readonly_fields(self, request: HttpRequest, obj: Draft | None = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), *(() if _owns_source(request, obj) else ("name", "owners"))]

    def has_delete_permission(self, request: HttpRequest, obj: Draft | None = None) -> bool:
        return bool(super().has_delete_permission(request, obj)) and _owns_source(request, obj)

    @admin.display(description=_("calibers"))
    def caliber_names(self, metric: Metric) -> str:
        return listed(map(str, metric.calibers.all()))


def _owns_source(request: HttpRequest, row: Draft | None) -> bool:
    return row is None or holdings(request).covers(row.own_source.name)


@admin.register(Caliber)
class CaliberAdmin(DraftAdmin):
    source_path = Caliber.source_path
    list_display = ["metric", "label", "level", "owner", "expires", "source", "status"]
    list_display_links = ["metric", "label"]
    list_select_related = [source_path]
    list_filter = [StatusFilter, "level", (source_path, OwnedSourceFilter)]
    search_fields = ["metric__name", "name", "definition", "owner", "aggregate", "formula"]
    ordering = [source_path, "metric__position", "metric_id", "position", "pk"]
    fieldsets = [(None, {"fields": ["metric", *_STANDING]}), *_CALCULATION]
    change_form_outer_after_template: Any = "admin/metrics/editor.html"

    def sources(self, request: HttpRequest) -> QuerySet[Source]:
        return holdings(request).sources()

    def get_urls(self) -> list[URLPattern]:
        preview_view = self.admin_site.admin_view(require_POST(self.preview_view))
        return [
            path("preview/", preview_view, name="metrics_caliber_preview"),
            path("<int:pk>/preview/", preview_view, name="metrics_caliber_preview"),
            *super().get_urls(),  # type: ignore[no-untyped-call]
        ]

    def preview_view(self, request: HttpRequest, pk: int | None = None) -> HttpResponse:
        user = viewer(request, "metrics.change_caliber")
        caliber = get_object_or_404(self.get_queryset(request), pk=pk) if pk else None
        form = self.get_form(request, caliber, change=bool(pk))
        form.page.is_preview = True
        return render(
            request, "admin/metrics/preview.html", {"preview": preview(form(request.POST, instance=caliber), user)}
        )

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context["effect_link"] = kwargs.get("obj") and _effect_link(kwargs["obj"])
        return super().render_change_form(request, context, *args, **kwargs)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> Any:
        if "_effect" in request.POST:
            return redirect(_effect_link(obj))
        return super().response_add(request, obj, post_url_continue)

    def response_change(self, request: HttpRequest, obj: Any) -> Any:
        if "_effect" in request.POST:
            return redirect(_effect_link(obj))
        return super().response_change(request, obj)  # type: ignore[no-untyped-call]

    @admin.display(description=_("source"), ordering=source_path)
    def source(self, caliber: Caliber) -> str:
        return str(caliber.own_source)


def _effect_link(caliber: Caliber) -> str:
    return effect_link(caliber.own_source, Measure(metric=caliber.metric.name, caliber=caliber.name))
