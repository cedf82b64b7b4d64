"""SQLite. It has no date, decimal or boolean values, so cells come back as stored: text, floats and integers."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from sqlglot import exp

from metadata.catalog import Catalog, Column, Kind
from metadata.connectors.engines.files import stamp
from metadata.connectors.engines.sqlite_functions import PercentileCont, local_time, translate
from metadata.connectors.failures import Cause
from metadata.connectors.session import BATCH_ROWS, ResultColumn, Row, Session, supported_version
from metadata.connectors.settings import ConnectionSettings
from metadata.connectors.tables import CatalogBuilder

_SCHEMA = "main"
_MAX_CELL_BYTES = 16 * 2**20
_SAMPLE_STEPS = 5_000_000
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_OPENING_A_VIRTUAL_TABLE = {(sqlite3.SQLITE_UPDATE, "sqlite_master"), (sqlite3.SQLITE_PRAGMA, "data_version")}
_CAUSES = {
    sqlite3.SQLITE_AUTH: Cause.WRITE,
    sqlite3.SQLITE_READONLY: Cause.WRITE,
    sqlite3.SQLITE_BUSY: Cause.LOCKED,
    sqlite3.SQLITE_NOTADB: Cause.BAD_FILE,
    sqlite3.SQLITE_CORRUPT: Cause.BAD_FILE,
    sqlite3.SQLITE_TOOBIG: Cause.TOO_BIG,
}
# A declared type is free text. The first pattern found in it decides.
_DECLARED = {
    "TIMESTAMPTZ|WITH TIME ZONE|DATETIMEOFFSET": Kind.INSTANT,
    "DATETIME|TIMESTAMP": Kind.DATETIME,
    "DATE": Kind.DATE,
    "BOOL": Kind.BOOLEAN,
    "INT": Kind.INTEGER,
    "CHAR|CLOB|TEXT|STRING": Kind.TEXT,
    "REAL|FLOA|DOUB": Kind.FLOAT,
    "DEC|NUM|MONEY": Kind.DECIMAL,
}
_TABLES = r"""
    SELECT name, type = 'view' FROM sqlite_master
    WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"""
_COLUMNS = 'SELECT name, type, "notnull", pk FROM pragma_table_xinfo(?) WHERE hidden <> 1 ORDER BY cid'
# A reference may spell its target in another letter case, and may leave out the columns of its primary key.
_REFERENCES = """
    SELECT f.id, f."from", f."table", c.name
    FROM pragma_foreign_key_list(?) f, pragma_table_info(f."table") c
    WHERE c.name = f."to" COLLATE NOCASE OR (f."to" IS NULL AND c.pk = f.seq + 1)
    ORDER BY f.id, f.seq"""


class SQLiteSession(Session):
    errors = (sqlite3.Error, UnicodeError)
    views = "SELECT 'main', name, sql FROM sqlite_master WHERE type = 'view'"

    def __init__(self, settings: ConnectionSettings) -> None:
        super().__init__(settings)
        self.version = supported_version("SQLite", sqlite3.sqlite_version, "3.31")
        self._stamp = stamp(settings.database)
        uri = f"{Path(settings.database).as_uri()}?mode=ro"
        self._connection = db = sqlite3.connect(uri, uri=True, check_same_thread=False, isolation_level=None)
        db.execute("PRAGMA query_only = ON")
        db.execute("SELECT count(*) FROM sqlite_master").fetchall()  # fails now if the file is no database
        db.text_factory = lambda text: text.decode(errors="replace")  # SQLite stores any bytes as text
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_CELL_BYTES)
        db.create_aggregate("percentile_cont", 2, PercentileCont)  # type: ignore[arg-type]  # typed for one int
        db.create_function("local_time", 2, local_time, deterministic=True)
        db.create_function("translate", 3, translate, deterministic=True)
        db.set_authorizer(_authorize)

    @staticmethod
    def cause(error: Exception) -> Cause:
        if str(error).startswith(("no such table", "no such column")):
            return Cause.MISSING
        return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, Cause.OTHER)

    def execute(self, sql: str, timeout: float) -> tuple[list[ResultColumn], Iterator[Row]]:
        cursor = self._connection.execute(sql)
        first = cursor.fetchmany(BATCH_ROWS)
        names = [column[0] for column in cursor.description or ()]
        columns = [ResultColumn(name, _kind_of(row[at] for row in first)) for at, name in enumerate(names)]
        return columns, chain(first, cursor)

    def read_catalog(self, timeout: float) -> Catalog:
        builder = CatalogBuilder(self.settings, _SCHEMA)
        self._connection.set_authorizer(None)
        tables = self.fetch(_TABLES, timeout)
        spellings = {name.lower(): name for name, _ in tables}
        for name, is_view in tables:
            try:
                self._add_table(builder, name, bool(is_view), spellings)
            except sqlite3.OperationalError as error:
                # A view over a dropped table, or a virtual table whose module is absent, cannot be read at all.
                if not str(error).startswith("no such"):
                    raise
        self._connection.set_authorizer(_authorize)
        return builder.build()

    def _add_table(self, builder: CatalogBuilder, name: str, is_view: bool, spellings: dict[str, str]) -> None:
        table = (_SCHEMA, name)
        columns = self._connection.execute(_COLUMNS, [name]).fetchall()
        builder.add_table(table, "", is_view=is_view)
        sampled = self._sampled_kinds(name, [column for column, declared, _, _ in columns if not declared])
        for column, declared, not_null, _ in columns:
            kind = sampled.get(column) or _declared_kind(declared)
            builder.add_column(table, Column(column, kind, declared, nullable=not not_null))
        for _, column in sorted((place, column) for column, _, _, place in columns if place):
            builder.add_key_column(table, column)
        for number, column, target, target_column in self._connection.execute(_REFERENCES, [name]):
            target_table = (_SCHEMA, spellings.get(target.lower(), target))
            builder.add_reference(table, str(number), column, target_table, target_column)

    def _sampled_kinds(self, table: str, columns: list[str]) -> dict[str, Kind]:
        """A view's computed column, like many an imported one, has no declared type."""
        if not columns:
            return {}
        sample = exp.select(*(exp.column(name, quoted=True) for name in columns)).from_(exp.table_(table, quoted=True))
        self._connection.set_progress_handler(lambda: 1, _SAMPLE_STEPS)
        try:
            rows = self._connection.execute(sample.limit(100).sql("sqlite")).fetchall()
        except sqlite3.OperationalError:  # a costly or faulty view must not hold up the snapshot
            rows = []
        self._connection.set_progress_handler(None, 0)
        return {name: _kind_of(row[at] for row in rows) for at, name in enumerate(columns)}

    def estimate(self, sql: str, timeout: float) -> None:
        self.fetch(f"EXPLAIN QUERY PLAN {sql}", timeout)  # gives no numbers, but does find a faulty query

    def interrupt(self) -> None:
        self._connection.interrupt()

    def is_current(self) -> bool:
        return stamp(self.settings.database) == self._stamp

    def close(self) -> None:
        self._connection.close()


def _authorize(action: int, subject: str | None, *_context: str | None) -> int:
    allowed = action in _READING or (action, subject) in _OPENING_A_VIRTUAL_TABLE
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _declared_kind(declared: str) -> Kind:
    return next((kind for pattern, kind in _DECLARED.items() if re.search(pattern, declared.upper())), Kind.OTHER)


def _kind_of(cells: Iterable[object]) -> Kind:
    types = {type(cell) for cell in cells if cell is not None}
    if types == {str}:
        return Kind.TEXT
    if types == {int}:
        return Kind.INTEGER
    return Kind.FLOAT if types and types <= {int, float} else Kind.OTHER


SESSION = SQLiteSession
