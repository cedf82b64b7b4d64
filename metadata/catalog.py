"""What a source holds, as frozen values: the form in which a snapshot reaches the guard and the compiler."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property


class Engine(StrEnum):
    SQLITE = "sqlite"
    DUCKDB = "duckdb"
    POSTGRESQL = "postgresql"
    MYSQL = "mysql"
    CLICKHOUSE = "clickhouse"

    @property
    def dialect(self) -> str:
        """sqlglot's name for this engine's SQL."""
        return "postgres" if self is Engine.POSTGRESQL else self.value


class Kind(StrEnum):
    """A column's type, as far as it matters across engines."""

    TEXT = "text"
    INTEGER = "integer"
    DECIMAL = "decimal"
    FLOAT = "float"
    BOOLEAN = "boolean"
    DATE = "date"
    DATETIME = "datetime"  # a wall-clock time, already in the source's zone
    INSTANT = "instant"  # a zoned time
    OTHER = "other"

    @property
    def is_number(self) -> bool:
        return self in (Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT)

    @property
    def is_time(self) -> bool:
        return self in (Kind.DATE, Kind.DATETIME, Kind.INSTANT)


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Kind
    native_type: str = ""
    nullable: bool = True
    comment: str = ""


@dataclass(frozen=True, slots=True)
class ForeignKey:
    columns: tuple[str, ...]
    table: str  # a `Table.full_name`
    table_columns: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    schema: str = ""  # empty in the connection's default schema
    primary_key: tuple[str, ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    comment: str = ""
    is_view: bool = False
    needs_final: bool = False  # ClickHouse keeps replaced rows until a merge; FINAL hides them

    @property
    def full_name(self) -> str:
        """The name by which bundles and grants know the table."""
        return f"{self.schema}.{self.name}" if self.schema else self.name

    def column(self, name: str) -> Column | None:
        return self._columns.get(name) or self._columns.get(name.casefold())

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return {c.name.casefold(): c for c in self.columns} | {c.name: c for c in self.columns}


@dataclass(frozen=True, slots=True)
class Dropped:
    """A table or column that an earlier snapshot had."""

    table: str
    column: str  # empty when the whole table went
    on: str  # ISO date
    replacement: str = ""


@dataclass(frozen=True, eq=False)
class Catalog:
    """One snapshot of one source. Names match exactly or, failing that, in any letter case."""

    engine: Engine
    tables: tuple[Table, ...]
    default_schema: str = ""
    version: int = 0
    dropped: tuple[Dropped, ...] = ()
    is_mariadb: bool = False

    def table(self, full_name: str) -> Table | None:
        return self._tables.get(full_name) or self._tables.get(full_name.casefold())

    @cached_property
    def _tables(self) -> dict[str, Table]:
        names = {f"{self.default_schema}.{t.name}": t for t in self.tables if not t.schema}
        names |= {t.full_name: t for t in self.tables}
        return {name.casefold(): table for name, table in names.items()} | names
