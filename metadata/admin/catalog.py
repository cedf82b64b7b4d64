"""Tables and columns with their owners' notes, and the snapshots that they come from."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline

from metadata.access.grants import policy_for
from metadata.admin.owned import OwnedSourceFilter, ReadOnlyAdmin, RecordedAdmin
from metadata.admin.pages import viewer
from metadata.models import CatalogColumn, CatalogTable, Snapshot
from metadata.profiles.reading import profiles_for
from metadata.snapshots import changes_in

MOST_CHANGES = 2000
COLUMN_NOTES = ["description", "unit", "sensitivity", "replacement"]


class ColumnInline(TabularInline):
    model = CatalogColumn
    fields = ["native_type", "detected", "sensitivity", "unit", "description", "dropped_on"]
    show_change_link = True
    can_delete = False
    extra = max_num = 0

    def get_queryset(self, request: HttpRequest) -> QuerySet[CatalogColumn]:
        return super().get_queryset(request).select_related("table")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # a wide table would post more fields than Django accepts


@admin.register(CatalogTable)
class TableAdmin(RecordedAdmin):
    list_display = ["name", "source", "layer", "owner", "comment", "dropped_on"]
    list_filter = [("source", OwnedSourceFilter), "layer", "is_view"]
    list_select_related = ["source"]
    search_fields = ["name", "comment", "description", "owner"]
    readonly_fields = ["source", "comment", "dropped_on"]
    fields = [*readonly_fields, "owner", "layer", "description", "replacement"]
    inlines = [ColumnInline]
    change_form_after_template: Any = "admin/metadata/profile.html"

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        table = kwargs["obj"]
        policy = policy_for(viewer(request), table.source)
        context["profile"] = profiles_for(table.source, policy, [table.name]).get(table.name)
        return super().render_change_form(request, context, *args, **kwargs)


@admin.register(CatalogColumn)
class ColumnAdmin(RecordedAdmin):
    source_path = "table__source"
    list_display = ["name", "table", "source", "native_type", "masked", "detected", "unit", "dropped_on"]
    list_filter = [("table__source", OwnedSourceFilter), "detected", "sensitivity"]
    list_select_related = ()  # a join would be made for every row that a late page skips
    search_fields = ["name", "table__name", "comment", "description"]
    readonly_fields = ["table", "native_type", "comment", "detected", "dropped_on"]
    fields = [*readonly_fields, *COLUMN_NOTES]
    change_form_after_template: Any = "admin/lineage/column.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[CatalogColumn]:
        return super().get_queryset(request).prefetch_related("table__source")

    @admin.display(description=_("source"), ordering="table__source")
    def source(self, column: CatalogColumn) -> str:
        return column.table.source.name

    @admin.display(description=_("masked"))
    def masked(self, column: CatalogColumn) -> str:
        return str(_("Masked")) if column.is_masked else ""


@admin.register(Snapshot)
class SnapshotAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "taken_at", "table_count", "change_count"]
    list_filter = [("source", OwnedSourceFilter)]
    fields = ["source", "version", "taken_at", "table_count", "change_count"]
    change_form_after_template: Any = "admin/metadata/diff.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Snapshot]:
        return super().get_queryset(request).select_related("source").defer("content")

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        changes = sorted(changes_in(kwargs["obj"]), key=lambda change: change.what == "added")
        context.update(changes=changes[:MOST_CHANGES], left_out=max(0, len(changes) - MOST_CHANGES))
        return super().render_change_form(request, context, *args, **kwargs)
