"""Descriptions of tables and columns, taken from a dbt manifest."""

from dataclasses import dataclass, field

from django.db import transaction

from metadata.catalog import Catalog, Table
from metadata.dbt import Manifest, Node
from metadata.language import gettext as _
from metadata.language import listed
from metadata.models import CatalogColumn, CatalogTable, Source
from metadata.notes import columns_of
from metadata.snapshots import catalog_of


@dataclass
class Imported:
    changed: list[CatalogTable | CatalogColumn] = field(default_factory=list)
    kept: int = 0  # descriptions that someone had already written differently
    unknown: list[str] = field(default_factory=list)  # described in dbt, and not in the source

    def __str__(self) -> str:
        said = [_("Descriptions imported: {count}.").format(count=len(self.changed))]
        if self.kept:
            said.append(_("Kept as they were written here: {count}.").format(count=self.kept))
        if self.unknown:
            message = _("Not found in the source: {count}, such as {names}.")
            said.append(message.format(count=len(self.unknown), names=listed(self.unknown[:5])))
        return " ".join(said)


@transaction.atomic
def import_descriptions(source: Source, manifest: Manifest, *, overwrite: bool = False) -> Imported:
    imported = Imported()
    written = _descriptions(manifest, catalog_of(source), imported.unknown)
    rows: dict[tuple[str, str], CatalogTable | CatalogColumn] = {(row.name, ""): row for row in source.tables.all()}
    columns = columns_of(source).filter(table__name__in={table for table, _column in written})
    rows |= {(row.table.name, row.name): row for row in columns.select_related("table")}
    for place, text in written.items():
        row = rows[place]
        if row.description in ("", text) or overwrite:
            imported.changed += [row] if row.description != text else []
            row.description = text
        else:
            imported.kept += 1
    CatalogTable.objects.bulk_update([r for r in imported.changed if isinstance(r, CatalogTable)], ["description"], 500)
    CatalogColumn.objects.bulk_update(
        [r for r in imported.changed if isinstance(r, CatalogColumn)], ["description"], 500
    )
    source.revise()
    return imported


def _descriptions(manifest: Manifest, catalog: Catalog, unknown: list[str]) -> dict[tuple[str, str], str]:
    """By table and column, where a table's own has no column."""
    found = {}
    for node in manifest.relations:
        table = _table_of(node, manifest, catalog)
        texts = {"": node.description} | {
            column.name.strip('"`'): column.description for column in node.columns.values()
        }
        for name, written in texts.items():
            if not (text := (written or "").replace("\0", "").strip()):
                continue
            column = table.column(name) if table and name else None
            if table and (column or not name):
                found[table.full_name, column.name if column else ""] = text
            elif (missing := f"{node.table_name}.{name}" if table else node.table_name) not in unknown[-1:]:
                unknown.append(missing)
    return found


def _table_of(node: Node, manifest: Manifest, catalog: Catalog) -> Table | None:
    """A manifest is often compiled for a developer's own schema, so a name that only one relation has is enough."""
    if table := catalog.table(node.full_name):
        return table
    table = catalog.table(node.table_name)
    if table and sum(other.table_name.casefold() == node.table_name.casefold() for other in manifest.relations) == 1:
        return table
    return None
