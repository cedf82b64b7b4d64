"""What is known of the tables that a script names."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

from metadata.catalog import Catalog
from metadata.lineage.naming import lineage_name


@dataclass(frozen=True, slots=True)
class Schema:
    tables: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # each one's columns, in their order
    name: Callable[[str], str] = str.lower  # from a table's name as it is written to the one that edges have

    @staticmethod
    def listing(tables: Mapping[str, Iterable[str]]) -> "Schema":
        return Schema({name.lower(): tuple(map(str.lower, columns)) for name, columns in tables.items()})

    @staticmethod
    def of(catalog: Catalog) -> "Schema":
        tables = {table.full_name: (column.name for column in table.columns) for table in catalog.tables}
        return Schema(Schema.listing(tables).tables, partial(lineage_name, catalog))

    def columns(self, table: str) -> tuple[str, ...]:
        """Empty where they are not known."""
        return self.tables.get(table, ())
