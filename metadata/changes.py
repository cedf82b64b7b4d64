"""What differs between two snapshots of a source."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from metadata.catalog import Catalog, Column, Table


@dataclass(frozen=True, slots=True)
class Change:
    what: Literal["added", "dropped", "changed"]
    table: str
    column: str = ""  # empty when it is about the table itself
    before: str = ""
    after: str = ""


def changes_between(old: Catalog | None, new: Catalog) -> list[Change]:
    before = {table.full_name: table for table in old.tables} if old else {}
    after = {table.full_name: table for table in new.tables}
    changes: list[Change] = []
    for name in sorted(before.keys() | after.keys()):
        if name not in after:
            changes.append(Change("dropped", name, before=_table_text(before[name])))
        elif name not in before:
            changes.append(Change("added", name, after=_table_text(after[name])))
        elif before[name] != after[name]:
            changes.extend(_within(before[name], after[name]))
    return changes


def _within(old: Table, new: Table) -> Iterator[Change]:
    if _table_text(old) != _table_text(new):
        yield Change("changed", new.full_name, "", _table_text(old), _table_text(new))
    before, after = ({column.name: column for column in table.columns} for table in (old, new))
    for name in before | after:
        if name not in after:
            yield Change("dropped", new.full_name, name, before=_column_text(before[name]))
        elif name not in before:
            yield Change("added", new.full_name, name, after=_column_text(after[name]))
        elif before[name] != after[name]:
            yield Change("changed", new.full_name, name, _column_text(before[name]), _column_text(after[name]))
    if before.keys() == after.keys() and list(before) != list(after):
        yield Change("changed", new.full_name, "", ", ".join(before), ", ".join(after))


def _table_text(table: Table) -> str:
    """In the words of DDL, which need no translation."""
    parts = ["VIEW" if table.is_view else "TABLE", "FINAL" if table.needs_final else ""]
    if table.primary_key:
        parts.append(f"PRIMARY KEY ({', '.join(table.primary_key)})")
    parts += sorted(
        f"({', '.join(key.columns)}) REFERENCES {key.table} ({', '.join(key.table_columns)})"
        for key in table.foreign_keys
    )
    return _line(parts, table.comment)


def _column_text(column: Column) -> str:
    return _line([column.native_type or column.kind, "" if column.nullable else "NOT NULL"], column.comment)


def _line(parts: list[str], comment: str) -> str:
    return " ".join(filter(None, [*parts, comment and f"-- {comment}"]))
