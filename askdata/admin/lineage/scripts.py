"""The scripts that lineage was read from, those that did not parse first."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from metadata.admin.owned import OwnedAdmin, OwnedSourceFilter
from metadata.admin.pages import viewer
from metadata.lineage.loading import coverage_of
from metadata.lineage.sight import Sight
from metadata.models import EtlScript


@admin.register(EtlScript)
class ScriptAdmin(OwnedAdmin):
    nobody_may = ["add", "change"]  # they are uploaded
    list_display = ["name", "source", "origin", "dialect", "statements", "unread", "loaded_at"]
    list_filter = [("source", OwnedSourceFilter), "origin"]
    list_select_related = ["source"]
    search_fields = ["name"]
    fields = ["source", "origin", "dialect", "statements", "unread", "loaded_at"]
    list_before_template: Any = "admin/lineage/coverage.html"
    change_form_after_template: Any = "admin/lineage/script.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[EtlScript]:
        return super().get_queryset(request).defer("text")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list each edge, which names columns whatever the viewer's access."""
        return [str(script) for script in objs], {}, set(), []

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        page: dict[str, Any] = {"coverages": [(source, coverage_of(source)) for source in self.sources(request)]}
        return super().changelist_view(request, page | (extra_context or {}))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        script: EtlScript = kwargs["obj"]
        sight = Sight(viewer(request), script.source)
        ends = set(script.edges.values_list("from_table", "from_column", "to_table", "to_column"))
        places = {place for end in ends for place in (end[:2], end[2:])}
        # What could not be read may name any table.
        unknown = [(table.full_name, "") for table in sight.catalog.tables] if script.unread or not ends else []
        context["is_open"] = sight.shows_sql_on(places) and all(sight.can_read(*place) for place in unknown)
        context["tables"] = sight.cards(sorted({end[2] for end in ends}))
        context["lines"] = script.text.split("\n") if context["is_open"] else []
        context["unread_lines"] = {line for line, _message in script.problems}
        return super().render_change_form(request, context, *args, **kwargs)
