from typing import Any, cast

from django.db import models
from django.http import HttpRequest
from unfold.forms import PaginationInlineFormSet
from unfold.widgets import UnfoldAdminTextareaWidget

from metadata.lineage.naming import lineage_name
from metadata.snapshots import catalog_of


class ShortFields:
    """For admins and inlines whose texts are a line or two."""

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if isinstance(db_field, models.TextField):
            kwargs["widget"] = UnfoldAdminTextareaWidget(attrs={"rows": 2})
        elif isinstance(db_field, models.URLField):
            kwargs["assume_scheme"] = "https"
        return cast(Any, super()).formfield_for_dbfield(db_field, request, **kwargs)


class TableNames(PaginationInlineFormSet):
    """Stores what was typed under the name that lineage has for it."""

    def save(self, commit: bool = True) -> list[Any]:
        catalog = catalog_of(self.instance.source)
        for row in (form.instance for form in self.forms):
            row.table = lineage_name(catalog, row.table)
            if hasattr(row, "column"):
                row.column = row.column.lower()
        return super().save(commit)
