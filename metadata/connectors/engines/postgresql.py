"""PostgreSQL."""

import math
import os
import selectors
import ssl
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import chain, islice
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.postgres import types
from psycopg.types.datetime import IntervalLoader
from psycopg.types.string import TextLoader

from metadata.catalog import Catalog, Column, Kind
from metadata.connectors.engines.sockets import hang_up
from metadata.connectors.failures import Cause
from metadata.connectors.session import (
    BATCH_ROWS,
    CONNECT_SECONDS,
    GRACE_SECONDS,
    ResultColumn,
    Row,
    Session,
    kinds_by_type,
    supported_version,
)
from metadata.connectors.settings import ConnectionSettings, TlsMode
from metadata.connectors.tables import CatalogBuilder

_KINDS = kinds_by_type(
    {
        Kind.TEXT: "text varchar bpchar name uuid citext",
        Kind.INTEGER: "int2 int4 int8",
        Kind.DECIMAL: "numeric",
        Kind.FLOAT: "float4 float8",
        Kind.BOOLEAN: "bool",
        Kind.DATE: "date",
        Kind.DATETIME: "timestamp",
        Kind.INSTANT: "timestamptz",
    }
)
_CAUSES = {  # by the start of the SQLSTATE
    "08": Cause.UNREACHABLE,
    "57P": Cause.UNREACHABLE,
    "57014": Cause.TIMEOUT,
    "25006": Cause.WRITE,
    "42501": Cause.DENIED,
    "42P01": Cause.MISSING,
    "42703": Cause.MISSING,
    "53": Cause.TOO_BIG,
}
_CONNECTING_CAUSES = {  # libpq gives these no SQLSTATE
    "FATAL:  database": Cause.NO_DATABASE,
    "password": Cause.SIGN_IN,
    "FATAL:  role": Cause.SIGN_IN,
    "pg_hba.conf": Cause.SIGN_IN,
    "permission denied": Cause.SIGN_IN,
    "certificate": Cause.TLS,
    "support SSL": Cause.TLS,
    "SSL error": Cause.TLS,
}
# Set for each transaction, so that they also hold behind PgBouncer.
_SETTINGS = """
    SELECT set_config('statement_timeout', %s, true), set_config('TimeZone', %s, true),
        set_config('standard_conforming_strings', 'on', true), set_config('DateStyle', 'ISO, YMD', true),
        set_config('IntervalStyle', 'postgres', true), set_config('extra_float_digits', '3', true)"""
_RELATIONS = """
    WITH relations AS (
        SELECT c.oid, n.nspname, c.relname, c.relkind FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
            AND n.nspname !~ '^(pg_|information_schema$)' AND has_schema_privilege(n.oid, 'USAGE'))"""
_TABLES = f"""{_RELATIONS}
    SELECT nspname, relname, obj_description(oid, 'pg_class'), relkind IN ('v', 'm') FROM relations"""
_COLUMNS = f"""{_RELATIONS}
    SELECT nspname, relname, attname, CASE WHEN base.typtype = 'e' THEN 'text' ELSE base.typname END,
        format_type(atttypid, atttypmod), NOT attnotnull, coalesce(description, '')
    FROM relations r JOIN pg_attribute ON attrelid = r.oid AND attnum > 0 AND NOT attisdropped
    JOIN pg_type own ON own.oid = atttypid
    JOIN pg_type base ON base.oid = CASE WHEN own.typtype = 'd' THEN own.typbasetype ELSE own.oid END
    LEFT JOIN pg_description ON objoid = r.oid AND objsubid = attnum AND classoid = 'pg_class'::regclass
    WHERE has_column_privilege(r.oid, attnum, 'SELECT') ORDER BY attnum"""
_KEYS = f"""{_RELATIONS}
    SELECT r.nspname, r.relname, conname,
        (SELECT attname FROM pg_attribute WHERE attrelid = conrelid AND attnum = part.own),
        (SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = confrelid),
        (SELECT relname FROM pg_class WHERE oid = confrelid),
        (SELECT attname FROM pg_attribute WHERE attrelid = confrelid AND attnum = part.other)
    FROM relations r JOIN pg_constraint ON conrelid = r.oid AND contype IN ('p', 'f'),
        unnest(conkey, confkey) WITH ORDINALITY part(own, other, place)
    ORDER BY part.place"""
_CAN_WRITE = f"""{_RELATIONS}
    SELECT has_database_privilege(current_database(), 'CREATE') OR EXISTS (
        SELECT FROM relations
        WHERE has_table_privilege(oid, 'DELETE, TRUNCATE') OR has_any_column_privilege(oid, 'INSERT, UPDATE'))"""
_SIZES = """
    SELECT nspname, relname, reltuples FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE relname = ANY(%s)"""


class _IntervalLoader(Loader):
    """Months stay as the server writes them. The driver would count each as 30 days."""

    def load(self, data: Buffer) -> timedelta | str:
        text = bytes(data).decode()
        return text if "mon" in text or "year" in text else IntervalLoader(self.oid, self.connection).load(data)


class PostgreSQLSession(Session):
    errors = (psycopg.Error, UnicodeError)
    views = f"{_RELATIONS} SELECT nspname, relname, pg_get_viewdef(oid) FROM relations WHERE relkind IN ('v', 'm')"

    def __init__(self, settings: ConnectionSettings) -> None:
        super().__init__(settings)
        tls, system = settings.tls, ssl.get_default_verify_paths()
        verify = tls.mode is TlsMode.VERIFY
        self._connection = psycopg.connect(
            host=settings.host,
            port=settings.port,
            dbname=settings.database,
            user=settings.user,
            password=settings.password,
            passfile=f"{os.devnull}/none",  # a source must not borrow the passwords in ~/.pgpass
            sslmode="verify-full" if verify else tls.mode.value,
            sslrootcert=(tls.ca_file or system.cafile or "system") if verify else None,
            sslcert=tls.cert_file or None,
            sslkey=tls.key_file or None,
            connect_timeout=CONNECT_SECONDS,
            client_encoding="UTF8",
            application_name="askdata",
            prepare_threshold=None,
        )
        self._connection.read_only = True
        self._connection.adapters.register_loader("uuid", TextLoader)
        self._connection.adapters.register_loader("interval", _IntervalLoader)
        self._hangs_up_at = math.inf
        version = (self._connection.info.parameter_status("server_version") or "").partition(" ")[0]
        self.version = supported_version("PostgreSQL", version, "12")

    @staticmethod
    def cause(error: Exception) -> Cause:
        if state := getattr(error, "sqlstate", None):
            return next((cause for start, cause in _CAUSES.items() if state.startswith(start)), Cause.OTHER)
        if not isinstance(error, psycopg.OperationalError):
            return Cause.OTHER
        return next((cause for words, cause in _CONNECTING_CAUSES.items() if words in str(error)), Cause.UNREACHABLE)

    def execute(self, sql: str, timeout: float) -> tuple[list[ResultColumn], Iterator[Row]]:
        self._begin(timeout)
        # A stream takes one statement only and, unlike a named cursor, leaves the server free to work in parallel.
        cursor = self._connection.cursor()
        stream = cursor.stream(sql, size=BATCH_ROWS)
        first = list(islice(stream, 1))
        columns = [
            ResultColumn(column.name, _kind(column.type_code))
            for column in (cursor.description if first else self._describe(sql)) or ()
        ]
        return columns, chain(first, stream, self._end())

    def _begin(self, timeout: float) -> None:
        milliseconds = math.ceil((timeout + GRACE_SECONDS) * 1000)
        self._connection.execute(_SETTINGS, [str(milliseconds), str(self.zone)])

    def _end(self) -> Iterator[Row]:
        """After the last row: undoes any setting that the query changed, and frees its locks."""
        self._connection.rollback()
        yield from ()

    def _describe(self, sql: str) -> list[psycopg.Column] | None:
        """A stream of no rows has no description. Declaring a cursor gives one, and runs nothing."""
        with self._connection.cursor("description") as cursor:
            return cursor.execute(sql).description

    def read_catalog(self, timeout: float) -> Catalog:
        [(default_schema,)] = self.fetch("SELECT coalesce(current_schema(), 'public')", timeout)
        builder = CatalogBuilder(self.settings, default_schema)
        for schema, table, comment, is_view in self.fetch(_TABLES, timeout):
            builder.add_table((schema, table), comment, is_view=is_view)
        for schema, table, name, base, *details in self.fetch(_COLUMNS, timeout):
            builder.add_column((schema, table), Column(name, _KINDS.get(base, Kind.OTHER), *details))
        for schema, table, constraint, column, to_schema, to_table, to_column in self.fetch(_KEYS, timeout):
            if to_table:
                builder.add_reference((schema, table), constraint, column, (to_schema, to_table), to_column)
            else:
                builder.add_key_column((schema, table), column)
        return builder.build()

    def estimate(self, sql: str, timeout: float) -> int:
        [([explained],)] = self.fetch(f"EXPLAIN (FORMAT JSON, VERBOSE) {sql}", timeout)
        scans = list(_scans(explained["Plan"]))
        self._begin(timeout)
        found = self._connection.execute(_SIZES, [[scan["Relation Name"] for scan in scans]])
        sizes = {(schema, table): rows for schema, table, rows in found}
        self._connection.rollback()
        # A plan counts the rows that pass the filter, but a sequential scan reads them all.
        return sum(
            int(max(scan["Plan Rows"], sizes[scan["Schema"], scan["Relation Name"]]))
            if scan["Node Type"] == "Seq Scan"
            else scan["Plan Rows"]
            for scan in scans
        )

    def can_write(self, timeout: float) -> bool:
        return self.fetch(_CAN_WRITE, timeout) == [(True,)]

    def interrupt(self) -> None:
        """A request to cancel goes by a line of its own, so it can succeed while the query's line is dead."""
        self._hangs_up_at = min(self._hangs_up_at, time.monotonic() + GRACE_SECONDS)
        with suppress(psycopg.Error):
            self._connection.cancel_safe(timeout=CONNECT_SECONDS)
            if time.monotonic() < self._hangs_up_at:
                return
        with suppress(psycopg.Error):
            hang_up(self._connection.fileno())

    def is_current(self) -> bool:
        # A server only speaks to an idle connection to say goodbye.
        with selectors.DefaultSelector() as selector:
            selector.register(self._connection.fileno(), selectors.EVENT_READ)
            return not selector.select(0)

    def close(self) -> None:
        if self._connection.info.transaction_status is psycopg.pq.TransactionStatus.ACTIVE:
            self.interrupt()
        self._connection.close()


def _kind(oid: int) -> Kind:
    known = types.get(oid)
    if known is None:
        return Kind.TEXT  # an enum or an extension's type, which arrives as text
    return _KINDS.get(known.name, Kind.OTHER) if known.oid == oid else Kind.OTHER


def _scans(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "Relation Name" in node:
        yield node
    for child in node.get("Plans", ()):
        yield from _scans(child)


SESSION = PostgreSQLSession
