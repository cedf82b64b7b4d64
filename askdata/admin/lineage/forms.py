from typing import Any

from django.db import models
from django.http import HttpRequest
from unfold.forms import PaginationInlineFormSet
from unfold.widgets import UnfoldAdminTextareaWidget

from metadata.admin.owned import OwnedAdmin, OwnedSourceFilter
from metadata.lineage.naming import lineage_name
from metadata.snapshots import catalog_of


class NamedAdmin(OwnedAdmin):
    """For tasks and reports, which the API knows by their source and name."""

    list_filter = [("source", OwnedSourceFilter)]
    list_select_related = ["source"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_dbfield(db_field, request, **kwargs, **short(db_field))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list each run or value."""
        return [str(each) for each in objs], {}, set(), []


def short(field: object) -> dict[str, Any]:
    """A form field's options. The texts here are a line or two."""
    if isinstance(field, models.URLField):
        return {"assume_scheme": "https"}
    return {"widget": UnfoldAdminTextareaWidget(attrs={"rows": 2})} if isinstance(field, models.TextField) else {}


class TableNames(PaginationInlineFormSet):
    """Stores what was typed under the name that lineage has for it."""

    def save(self, commit: bool = True) -> list[Any]:
        catalog = catalog_of(self.instance.source)
        for row in (form.instance for form in self.forms):
            row.table = lineage_name(catalog, row.table)
            if hasattr(row, "column"):
                row.column = row.column.lower()
        return super().save(commit)
