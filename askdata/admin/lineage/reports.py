"""Reports, with the values that they last published."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from unfold.admin import TabularInline

from agents.releases.current import published
from agents.tools import ToolContext
from agents.tools.reports import places_of, shows_values
from askdata.admin.lineage.forms import NamedAdmin, TableNames, short
from metadata.admin.pages import viewer
from metadata.lineage.sight import Sight
from metadata.models import Report, ReportColumn, ReportMetric

DAYS_SHOWN = 14


class MetricInline(TabularInline):
    model = ReportMetric
    extra = 0

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_dbfield(db_field, request, **kwargs, **short(db_field))


class ColumnInline(TabularInline):
    model = ReportColumn
    formset = TableNames
    extra = 0


@admin.register(Report)
class ReportAdmin(NamedAdmin):
    list_display = ["name", "source", "owner"]
    fields = ["source", "name", "description", "owner", "url"]
    search_fields = ["name", "owner", "metrics__metric"]
    change_form_after_template: Any = "admin/lineage/published.html"

    def get_inlines(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        """What a report uses decides who sees its values, so only someone who sees them already may change it."""
        if obj is None:
            return [MetricInline, ColumnInline]
        sight = Sight(viewer(request), obj.source)
        is_open = all(sight.can_read(*place) for place in places_of(obj))
        return [MetricInline, ColumnInline] if is_open and None not in _values(request, obj).values() else []

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["source", "name"] if obj else []

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if report := kwargs.get("obj"):
            values = _values(request, report)
            shown = {name: found for name, found in values.items() if found}
            days = sorted({day for found in shown.values() for day in found}, reverse=True)[:DAYS_SHOWN]
            context["figures"], context["hidden"] = list(shown), [name for name in values if name not in shown]
            context["days"] = [(day, [found.get(day, "") for found in shown.values()]) for day in days]
        return super().render_change_form(request, context, *args, **kwargs)


def _values(request: HttpRequest, report: Report) -> dict[str, dict[Any, str] | None]:
    """For each metric that has any: its latest values, or None where the viewer may not see them."""
    context, sight = ToolContext(viewer(request), published()), Sight(viewer(request), report.source)
    return {
        str(shown): latest if shows_values(context, sight, shown) else None
        for shown in report.metrics.all()
        if (latest := dict(shown.published.values_list("day", "value")[:DAYS_SHOWN]))
    }
