from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from metadata.admin.owned import OwnedSourceFilter
from metadata.language import listed
from metrics.access import outdated_grants_warning
from metrics.admin.base import DraftAdmin, PartInline
from metrics.admin.status import StatusFilter
from metrics.models import Dataset, Dimension, Join, KeyCheck
from metrics.models.draft import Draft


class JoinInline(PartInline):
    model = Join
    fields = [("to", "as_of"), "columns"]


@admin.register(Dataset)
class DatasetAdmin(DraftAdmin):
    list_display = ["name", "table", "key_columns", "source", "status"]
    search_fields = ["name", "table"]
    inlines = [JoinInline]
    fieldsets = [
        (None, {"fields": ["source", ("name", "table"), "key", "key_check"]}),
        (_("Which rows exist"), {"fields": ["filter", ("latest_by", "snapshot"), ("valid", "lag_days")]}),
        (
            _("Partitions"),
            {
                "classes": ["collapse"],
                "fields": [
                    ("partition_column", "partition_stored_as"),
                    "partition_follows",
                    ("partition_early_days", "partition_late_days"),
                ],
            },
        ),
    ]

    def get_readonly_fields(self, request: HttpRequest, obj: Draft | None = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), "key_check"]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if warning := outdated_grants_warning(form.instance.source):
            messages.warning(request, warning)

    @admin.display(description=_("last check of the key"))
    def key_check(self, dataset: Dataset) -> str:
        check = KeyCheck.objects.filter(source=dataset.source, dataset=dataset.name).first()
        if check is None or not check.key:
            return gettext("A key is checked when it is published, and then each day.")
        message = (
            gettext("Failed on {day}. This query finds the rows: {sql}") if check.fault else gettext("Passed on {day}.")
        )
        return message.format(day=timezone.localdate(check.checked_at), sql=check.sql)

    @admin.display(description=_("key"))
    def key_columns(self, dataset: Dataset) -> str:
        return listed(dataset.key)


@admin.register(Dimension)
class DimensionAdmin(DraftAdmin):
    list_display = ["label", "name", "type", "dataset", "source", "status"]
    list_filter = [StatusFilter, "type", ("source", OwnedSourceFilter)]
    search_fields = ["name", "dataset", "sql"]
    fieldsets = [
        (None, {"fields": ["source", ("name", "type"), "names"]}),
        (_("Where it is stored"), {"fields": ["dataset", "sql", "also"]}),
        (_("For a category"), {"fields": ["values"]}),
        (_("For a time"), {"fields": [("stored_as", "grain")]}),
    ]
