from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from metadata.admin.owned import OwnedSourceFilter
from metadata.language import listed
from metrics.admin.base import DraftAdmin, PartInline
from metrics.models import Calendar, Condition, NamedPeriod, Term


class ConditionInline(PartInline):
    model = Condition
    verbose_name_plural = _("Conditions, all of which a row must meet")
    fields = [("dimension", "op"), "values"]


@admin.register(Term)
class TermAdmin(DraftAdmin):
    list_display = ["called", "definition", "source", "status"]
    search_fields = ["definition"]
    inlines = [ConditionInline]
    fields = ["source", "names", "definition"]


@admin.register(NamedPeriod)
class NamedPeriodAdmin(DraftAdmin):
    list_display = ["called", "years", "source"]
    list_filter = [("source", OwnedSourceFilter)]
    fields = ["source", "names", "dates"]

    @admin.display(description=_("years"))
    def years(self, period: NamedPeriod) -> str:
        return listed(str(year) for year, _dates in period.dates)


@admin.register(Calendar)
class CalendarAdmin(DraftAdmin):
    list_display = ["source", "time_zone", "fiscal_year_start"]
    list_filter = []
    fields = ["source", "time_zone", "fiscal_year_start"]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """A source has one calendar."""
        if calendar := Calendar.objects.filter(source=self.source_to_add_to(request)).first():
            return redirect("admin:metrics_calendar_change", calendar.pk)
        return super().add_view(request, form_url, extra_context)
