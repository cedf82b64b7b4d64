"""The tables and columns on which owners keep their notes: keeping them in step, and reading what the guard needs."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import date

from django.db.models import Model, QuerySet

from metadata.catalog import Catalog, Dropped, Table
from metadata.models import CatalogColumn, CatalogTable, Detected, Source
from metadata.models.catalog import MASKED

Findings = Mapping[tuple[str, str], str]  # a `Detected` value by table and column; "" for checked and ordinary
BATCH = 500


def columns_of(source: Source) -> QuerySet[CatalogColumn]:
    return CatalogColumn.objects.filter(table__source=source).order_by()


def masked_columns(source: Source) -> Mapping[str, frozenset[str]]:
    """The sensitive columns by table. `source.revision` changes when they do."""
    found = defaultdict(set)
    for table, column in columns_of(source).filter(MASKED, dropped_on=None).values_list("table__name", "name"):
        found[table].add(column)
    return {table: frozenset(columns) for table, columns in found.items()}


def table_owners(source: Source) -> Mapping[str, str]:
    """Whom to ask about a table, for the tables that have an owner of their own."""
    return dict(source.tables.exclude(owner="").values_list("name", "owner"))


def source_owners(source: Source) -> str:
    return ", ".join(user.get_full_name() or user.username for user in source.owners.order_by("username"))


def dropped_from(source: Source) -> tuple[Dropped, ...]:
    tables = source.tables.exclude(dropped_on=None)
    columns = columns_of(source).exclude(dropped_on=None).filter(table__dropped_on=None).select_related("table")
    return (
        *(Dropped(table.name, "", str(table.dropped_on), table.replacement) for table in tables),
        *(Dropped(column.table.name, column.name, str(column.dropped_on), column.replacement) for column in columns),
    )


def follow_snapshot(source: Source, catalog: Catalog, changed: Collection[str], findings: Findings) -> None:
    """Bring the rows of the changed tables in step with a new snapshot. Owners' notes are left as they are."""
    today = source.today()
    tables = {table.full_name: table for table in catalog.tables}
    rows = {row.name: row for row in source.tables.all() if row.name in changed}
    known = list(rows)
    for name in changed:
        if name not in tables:
            _assign(rows[name], dropped_on=today)
        elif name in rows:
            _assign(rows[name], comment=tables[name].comment, is_view=tables[name].is_view, dropped_on=None)
        else:
            rows[name] = CatalogTable(
                source=source, name=name, comment=tables[name].comment, is_view=tables[name].is_view
            )
    CatalogTable.objects.bulk_create([row for row in rows.values() if row.pk is None], BATCH)

    stored: dict[int, dict[str, CatalogColumn]] = defaultdict(dict)
    for start in range(0, len(known), BATCH):
        for column in columns_of(source).filter(table__name__in=known[start : start + BATCH]):
            stored[column.table_id][column.name] = column
    gone = [column for name in rows.keys() - tables.keys() for column in stored[rows[name].pk].values()]
    findings = {**findings, **_moved_masks(gone, [tables[name] for name in rows.keys() - known])}
    added: list[CatalogColumn] = []
    for name in sorted(tables.keys() & rows.keys()):
        added += _follow_table(rows[name].pk, tables[name], stored[rows[name].pk], findings, today)
        if len(added) >= BATCH:
            CatalogColumn.objects.bulk_create(added, BATCH)
            added = []
    CatalogColumn.objects.bulk_create(added, BATCH)


def record_findings(source: Source, findings: Findings) -> None:
    """Flag what was found. Only an owner lifts a flag, unless it merely said that the content was unchecked."""
    open_to_change = columns_of(source).filter(detected__in=["", Detected.UNCHECKED])
    rows = open_to_change.values_list("pk", "table__name", "name", "detected")
    tables = {table for table, _column in findings}
    if len(tables) <= BATCH:
        rows = rows.filter(table__name__in=tables)
    updates = {pk: new for pk, table, column, old in rows if (new := findings.get((table, column), old)) != old}
    for pk, detected in updates.items():
        CatalogColumn.objects.filter(pk=pk).update(detected=detected)
    if updates:
        source.revise()


def _moved_masks(gone: list[CatalogColumn], arrived: list[Table]) -> Findings:
    """A renamed table looks like a drop and an addition, and must not lift its columns' masks."""
    names = {column.name for column in gone if column.is_masked}
    return {(table.full_name, c.name): Detected.RENAMED for table in arrived for c in table.columns if c.name in names}


def _follow_table(
    table_id: int, table: Table, stored: Mapping[str, CatalogColumn], findings: Findings, today: date
) -> list[CatalogColumn]:
    """Update the stored columns, and return the new ones unsaved."""
    names = {column.name for column in table.columns}
    gone = [row for name, row in stored.items() if name not in names and not row.dropped_on]
    for row in gone:
        _assign(row, dropped_on=today)
    # A rename looks like a drop and an addition, and must not lift a mask.
    masked_types = {row.native_type for row in gone if row.is_masked}
    added = []
    for position, column in enumerate(table.columns):
        facts = {"position": position, "native_type": column.native_type, "comment": column.comment}
        if column.name in stored:
            _assign(stored[column.name], dropped_on=None, **facts)
        else:
            renamed = Detected.RENAMED if column.native_type in masked_types else ""
            detected = renamed or findings.get((table.full_name, column.name), "")
            added.append(CatalogColumn(table_id=table_id, name=column.name, detected=detected, **facts))
    return added


def _assign(row: Model, **values: object) -> None:
    """Write these fields alone, so that a note saved meanwhile is kept."""
    if any(getattr(row, name) != value for name, value in values.items()):
        type(row)._default_manager.filter(pk=row.pk).update(**values)
