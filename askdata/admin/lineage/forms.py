from typing import Any

from unfold.forms import PaginationInlineFormSet

from metadata.lineage.naming import lineage_name
from metadata.snapshots import catalog_of


class TableNames(PaginationInlineFormSet):
    """Stores what was typed under the name that lineage has for it."""

    def save(self, commit: bool = True) -> list[Any]:
        catalog = catalog_of(self.instance.source)
        for row in (form.instance for form in self.forms):
            row.table = lineage_name(catalog, row.table)
            if hasattr(row, "column"):
                row.column = row.column.lower()
        return super().save(commit)
