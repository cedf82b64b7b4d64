"""Builds a catalog from the flat lists that engines keep, so that a snapshot takes a few queries at any size."""

from collections import defaultdict
from dataclasses import replace

from metadata.catalog import Catalog, Column, ForeignKey, Table
from metadata.connectors.settings import ConnectionSettings

TableId = tuple[str, str]  # schema and name


class CatalogBuilder:
    """Columns and the parts of keys are added in their order. What belongs to no added table is dropped."""

    def __init__(self, settings: ConnectionSettings, default_schema: str) -> None:
        self._settings = settings
        self._default_schema = default_schema
        self._tables: dict[TableId, Table] = {}
        self._columns: defaultdict[TableId, list[Column]] = defaultdict(list)
        self._keys: defaultdict[TableId, list[str]] = defaultdict(list)
        self._references: defaultdict[TableId, dict[tuple[str, TableId], list[tuple[str, str]]]] = defaultdict(dict)

    def add_table(self, table: TableId, comment: str | None, *, is_view: bool, needs_final: bool = False) -> None:
        schema, name = table
        if self._settings.includes(schema):
            schema = "" if schema == self._default_schema else schema
            self._tables[table] = Table(
                name, (), schema, comment=comment or "", is_view=is_view, needs_final=needs_final
            )

    def add_column(self, table: TableId, column: Column) -> None:
        self._columns[table].append(column)

    def add_key_column(self, table: TableId, column: str) -> None:
        self._keys[table].append(column)

    def add_reference(self, table: TableId, constraint: str, column: str, target: TableId, target_column: str) -> None:
        self._references[table].setdefault((constraint, target), []).append((column, target_column))

    def build(self, *, is_mariadb: bool = False) -> Catalog:
        tables = tuple(self._complete(table) for table in sorted(self._tables) if self._columns[table])
        return Catalog(self._settings.engine, tables, self._default_schema, is_mariadb=is_mariadb)

    def _complete(self, table: TableId) -> Table:
        columns = tuple(self._columns[table])
        key = tuple(self._keys[table])
        foreign_keys = [
            ForeignKey(tuple(own for own, _ in pairs), self._tables[target].full_name, tuple(to for _, to in pairs))
            for (_, target), pairs in self._references[table].items()
            if target in self._tables and self._columns[target]
        ]
        return replace(
            self._tables[table],
            columns=columns,
            # The account may be denied one of the key's columns, and part of a key is no key.
            primary_key=key if set(key) <= {column.name for column in columns} else (),
            foreign_keys=tuple(sorted(foreign_keys, key=lambda key: (key.columns, key.table))),
        )
