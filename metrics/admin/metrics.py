from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from metadata.admin.owned import OwnedSourceFilter
from metadata.language import listed
from metrics.admin.base import DraftAdmin, PartInline
from metrics.admin.status import StatusFilter
from metrics.models import Caliber, Metric

_STANDING: list[Any] = [("name", "level"), "definition", "names", ("owner", "department"), "expires"]
_CALCULATION: list[Any] = [
    (_("Calculation"), {"fields": [("dataset", "time"), "aggregate", "filter", "formula"]}),
    (
        _("Balances, targets and running totals"),
        {
            "classes": ["collapse"],
            "fields": [("over_time", "default_period"), ("to_date", "trailing_days"), ("whole_period", "additive")],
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
    list_display = ["name", "called", "unit", "caliber_names", "source", "status"]
    search_fields = ["name", "calibers__definition"]
    inlines = [CaliberInline]
    fields = ["source", "name", "names", ("unit", "better")]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Metric]:
        return super().get_queryset(request).prefetch_related("calibers")

    @admin.display(description=_("calibers"))
    def caliber_names(self, metric: Metric) -> str:
        return listed(caliber.name for caliber in metric.calibers.all())


@admin.register(Caliber)
class CaliberAdmin(DraftAdmin):
    source_path = Caliber.source_path
    list_display = ["metric", "name", "level", "owner", "expires", "source", "status"]
    list_display_links = ["metric", "name"]
    list_select_related = [source_path]
    list_filter = [StatusFilter, "level", (source_path, OwnedSourceFilter)]
    search_fields = ["metric__name", "name", "definition", "owner", "aggregate", "formula"]
    ordering = [source_path, "metric__position", "metric_id", "position", "pk"]
    fieldsets = [(None, {"fields": ["metric", *_STANDING]}), *_CALCULATION]

    @admin.display(description=_("source"), ordering=source_path)
    def source(self, caliber: Caliber) -> str:
        return str(caliber.own_source)
