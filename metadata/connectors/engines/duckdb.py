"""DuckDB."""

import json
import threading
from collections.abc import Iterator
from itertools import chain
from typing import Any
from weakref import WeakValueDictionary

import duckdb
from sqlglot import exp

from metadata.catalog import Catalog, Column, Kind
from metadata.connectors.engines.files import Stamp, stamp
from metadata.connectors.failures import Cause
from metadata.connectors.session import (
    BATCH_ROWS,
    Converter,
    ResultColumn,
    Row,
    Session,
    converted,
    kinds_by_type,
    single_precision,
)
from metadata.connectors.settings import ConnectionSettings
from metadata.connectors.tables import CatalogBuilder

_KINDS = kinds_by_type(
    {
        Kind.TEXT: "VARCHAR ENUM UUID",
        Kind.INTEGER: "TINYINT SMALLINT INTEGER BIGINT HUGEINT UTINYINT USMALLINT UINTEGER UBIGINT UHUGEINT",
        Kind.DECIMAL: "DECIMAL",
        Kind.FLOAT: "FLOAT DOUBLE",
        Kind.BOOLEAN: "BOOLEAN",
        Kind.DATE: "DATE",
        Kind.DATETIME: "TIMESTAMP TIMESTAMP_S TIMESTAMP_MS TIMESTAMP_NS",
    }
) | {"TIMESTAMP WITH TIME ZONE": Kind.INSTANT}
_CONVERTERS: dict[str, Converter] = {"UUID": str, "FLOAT": single_precision}
_CAUSES = {
    "read-only mode": Cause.WRITE,
    "Conflicting lock": Cause.LOCKED,
    "Permission Error": Cause.DENIED,
    "Out of Memory Error": Cause.TOO_BIG,
    "Catalog Error: Table": Cause.MISSING,
    "Binder Error: Referenced column": Cause.MISSING,
    "does not have a column named": Cause.MISSING,
}
# DuckDB keeps a record of each buffer that it has freed, up to 60 MB in all, until the database is closed. So it is
# closed after so many queries, and one more for each megabyte of the file, since its cache is lost too.
QUERIES_PER_OPENING = 200
DRAIN_SECONDS = 0.1  # for so long, new queries wait for the running ones to end, or a busy file would never be closed
_ATTACHED = """
    SELECT database_name, lower(database_name) IN (SELECT lower(schema_name) FROM duckdb_schemas())
    FROM duckdb_databases() WHERE path IS NOT NULL"""
_TABLES = """
    SELECT schema_name, table_name, comment, false FROM duckdb_tables() WHERE database_name = current_database()
    UNION ALL
    SELECT schema_name, view_name, comment, true FROM duckdb_views() WHERE database_name = current_database()"""
_COLUMNS = """
    SELECT schema_name, table_name, column_name, data_type, is_nullable, coalesce(comment, '')
    FROM duckdb_columns() WHERE database_name = current_database() ORDER BY column_index"""
_KEYS = """
    SELECT schema_name, table_name, constraint_name, constraint_column_names, referenced_table, referenced_column_names
    FROM duckdb_constraints()
    WHERE database_name = current_database() AND constraint_type IN ('PRIMARY KEY', 'FOREIGN KEY')"""


class _Database:
    """One state of one file, whose sessions share a cache and a memory limit.

    The file is attached to an empty database, because `duckdb.connect(path)` keeps serving a replaced file for as
    long as any connection to the old one is open.
    """

    def __init__(self, path: str, state: Stamp | None, zone: str) -> None:
        self.queries, self._most_queries = 0, QUERIES_PER_OPENING + (state[2] // 2**20 if state else 0)
        self.root = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                # By default each thread keeps up to 128 MB that it has finished with.
                "allocator_flush_threshold": "1MB",
                "allocator_bulk_deallocation_flush_threshold": "1MB",
                "temp_directory": f"{path}.tmp",
            }
        )
        # Views may refer to the file by its own name. But if a schema has that name too, `name.table` is ambiguous.
        file = exp.Literal.string(path).sql("duckdb")
        self.root.execute(f"ATTACH {file} (TYPE duckdb, READ_ONLY)")
        [(name, is_ambiguous)] = self.root.execute(_ATTACHED).fetchall()
        name = exp.to_identifier(name, quoted=True).sql("duckdb")
        if is_ambiguous:
            self.root.execute(f"DETACH {name}; ATTACH {file} AS source_file (TYPE duckdb, READ_ONLY)")
        self.use = "USE source_file.main" if is_ambiguous else f"USE {name}.main"
        self.root.execute("SET GLOBAL TimeZone = ?", [zone])
        self.root.execute("SET enable_external_access = false; SET lock_configuration = true")

    @property
    def is_due(self) -> bool:
        return self.queries >= self._most_queries


_Key = tuple[str, Stamp | None, str]
_databases: WeakValueDictionary[_Key, _Database] = WeakValueDictionary()
_opening = threading.Condition()  # which is reentrant: the collector may close a session at any point


def _shared(key: _Key) -> _Database:
    """The caller holds `_opening`."""
    _opening.wait_for(lambda: not ((held := _databases.get(key)) and held.is_due), DRAIN_SECONDS)
    database = _databases[key] = _databases.get(key) or _Database(*key)
    if database.is_due:  # a long query holds it open, so it stays for another round
        database.queries = 0
    return database


class DuckDBSession(Session):
    errors = (duckdb.Error, UnicodeError)
    views = "SELECT schema_name, view_name, sql FROM duckdb_views() WHERE database_name = current_database()"
    version = f"DuckDB {duckdb.__version__}"

    def __init__(self, settings: ConnectionSettings) -> None:
        super().__init__(settings)
        self._stamp = stamp(settings.database)
        with _opening:
            self._database = _shared((settings.database, self._stamp, settings.zone.key))
            self._connection = self._database.root.cursor()
        self._connection.execute(self._database.use)

    @staticmethod
    def cause(error: Exception) -> Cause:
        return next((cause for words, cause in _CAUSES.items() if words in str(error)), Cause.OTHER)

    def execute(self, sql: str, timeout: float) -> tuple[list[ResultColumn], Iterator[Row]]:
        self._database.queries += 1
        cursor = self._connection.execute(self._one_query(sql))
        columns = [ResultColumn(column[0], _kind(str(column[1]))) for column in cursor.description]
        rows = chain.from_iterable(iter(lambda: cursor.fetchmany(BATCH_ROWS), []))
        return columns, converted(rows, [_CONVERTERS.get(str(column[1])) for column in cursor.description])

    def _one_query(self, sql: str) -> str:
        """The driver runs any number of statements, and read-only mode leaves temporary tables writable."""
        if [statement.type for statement in self._connection.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
            raise duckdb.InvalidInputException("Only a single query can run in read-only mode")
        return sql

    def read_catalog(self, timeout: float) -> Catalog:
        builder = CatalogBuilder(self.settings, "main")
        for schema, table, comment, is_view in self.fetch(_TABLES, timeout):
            builder.add_table((schema, table), comment, is_view=is_view)
        for schema, table, name, native, nullable, comment in self.fetch(_COLUMNS, timeout):
            # An enum's type lists its values, which are data.
            shown = "ENUM" if native.startswith("ENUM(") else native
            builder.add_column((schema, table), Column(name, _kind(native), shown, nullable, comment))
        for schema, table, constraint, columns, target, target_columns in self.fetch(_KEYS, timeout):
            for at, column in enumerate(columns):
                if target:
                    builder.add_reference((schema, table), constraint, column, (schema, target), target_columns[at])
                else:
                    builder.add_key_column((schema, table), column)
        return builder.build()

    def estimate(self, sql: str, timeout: float) -> int:
        [(_, plan)] = self._connection.execute(f"EXPLAIN (FORMAT JSON) {self._one_query(sql)}").fetchall()
        return sum(map(_scanned, json.loads(plan)))

    def interrupt(self) -> None:
        self._connection.interrupt()

    def is_current(self) -> bool:
        return not self.is_spent() and stamp(self.settings.database) == self._stamp

    def is_spent(self) -> bool:
        return self._database.is_due

    def close(self) -> None:
        self._connection.close()
        with _opening:  # closing a file drops the whole process's lock on it, so none may be opening it meanwhile
            del self._database  # the last session to go releases the file
            _opening.notify_all()


def _kind(native: str) -> Kind:
    return Kind.OTHER if native.endswith("]") else _KINDS.get(native.partition("(")[0], Kind.OTHER)


def _scanned(node: dict[str, Any]) -> int:
    facts = node["extra_info"]
    own = int(facts.get("Estimated Cardinality", 0)) if "Table" in facts else 0
    return own + sum(map(_scanned, node["children"]))


SESSION = DuckDBSession
