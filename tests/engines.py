"""Throwaway databases on the five engines.

    def test_total(warehouse):  # runs once for each engine
        warehouse.create("orders", {"id": Kind.INTEGER, "paid": Kind.DECIMAL}, [(1, Decimal("9.50"))], key=["id"])
        assert warehouse.rows("SELECT COUNT(*) FROM orders") == [(1,)]

`warehouse` is one database for each test module, so a module-scoped fixture can fill it once. `new_warehouse(engine)`
makes more. Servers are named by ASKDATA_TEST_POSTGRESQL_URL, ASKDATA_TEST_MYSQL_URL (`scripts/servers env` prints
both) and ASKDATA_TEST_CLICKHOUSE_URL, without which ClickHouse is chDB. An engine that is absent is skipped.
"""

import os
import secrets
import shutil
import sqlite3
from contextlib import ExitStack, closing
from datetime import UTC, date, datetime
from decimal import Decimal
from importlib.util import find_spec
from urllib.parse import urlsplit

import pytest
from sqlglot import exp

from metadata.catalog import Engine, Kind
from metadata.connectors import ConnectionSettings, connect
from tests.clickhouse_front import ClickHouseFront

_ORDER = (Engine.SQLITE, Engine.DUCKDB, Engine.POSTGRESQL, Engine.MYSQL, Engine.CLICKHOUSE)
_TYPES = {
    Kind.TEXT: ("TEXT", "VARCHAR", "TEXT", "VARCHAR(255)", "String"),
    Kind.INTEGER: ("INTEGER", "BIGINT", "BIGINT", "BIGINT", "Int64"),
    Kind.DECIMAL: ("DECIMAL(18, 2)",) * 4 + ("Decimal(18, 2)",),
    Kind.FLOAT: ("REAL", "DOUBLE", "DOUBLE PRECISION", "DOUBLE", "Float64"),
    Kind.BOOLEAN: ("BOOLEAN",) * 4 + ("Bool",),
    Kind.DATE: ("DATE",) * 4 + ("Date32",),
    Kind.DATETIME: ("DATETIME", "TIMESTAMP", "TIMESTAMP", "DATETIME(6)", "DateTime64(6)"),
    Kind.INSTANT: ("TIMESTAMPTZ",) * 3 + ("TIMESTAMP(6) NULL", "DateTime64(6, 'UTC')"),
}


class Warehouse:
    """One database, written through the driver and read through the connector."""

    def __init__(self, engine, folder, server_url=None):
        self.engine = engine
        self.dialect = engine.dialect
        self.name = f"askdata_test_{secrets.token_hex(6)}"
        self.server_url = server_url
        if server_url:
            self.url = urlsplit(server_url)._replace(path=f"/{self.name}").geturl()
            encoding = " CHARACTER SET utf8mb4" if engine is Engine.MYSQL else ""
            administer(server_url, f"CREATE DATABASE {self.name}{encoding}")
        else:
            self.url = f"{engine}:///{folder / self.name}.db"
            self.execute("CREATE TABLE t (a INTEGER)", "DROP TABLE t")
        self.settings = ConnectionSettings.from_url(self.url)
        self.connector = connect(self.settings)

    def create(self, table, columns, rows=(), *, key=()):
        """Makes or replaces a table. `columns` maps each name to a Kind, or to a type in the engine's own words."""
        parts = [f"{self.quote(name)} {self._type(kind, name in key)}" for name, kind in columns.items()]
        keys = ", ".join(map(self.quote, key))
        storage = f" ENGINE = MergeTree ORDER BY ({keys})" if self.engine is Engine.CLICKHOUSE else ""
        if key and not storage:
            parts.append(f"PRIMARY KEY ({keys})")
        name = self.quote(table)
        create = f"CREATE TABLE {name} ({', '.join(parts)}){storage}"
        self.execute(f"DROP TABLE IF EXISTS {name}", create, *self._inserts(table, rows))

    def insert(self, table, rows):
        self.execute(*self._inserts(table, rows))

    def execute(self, *statements):
        """Runs statements in the engine's own SQL, with the right to write."""
        administer(self.url, *statements)

    def rows(self, sql):
        with self.connector.run(sql, timeout=60) as rows:
            return list(rows)

    def catalog(self):
        return self.connector.read_catalog(60)

    def quote(self, name):
        return exp.to_identifier(name, quoted=True).sql(self.dialect)

    def drop(self):
        self.connector.close()
        if self.server_url:
            force = " WITH (FORCE)" if self.engine is Engine.POSTGRESQL else ""
            administer(self.server_url, f"DROP DATABASE {self.name}{force}")

    def _type(self, kind, in_key):
        if not isinstance(kind, Kind):
            return kind
        native = _TYPES[kind][_ORDER.index(self.engine)]
        return f"Nullable({native})" if self.engine is Engine.CLICKHOUSE and not in_key else native

    def _inserts(self, table, rows):
        values = [f"({', '.join(map(self.literal, row))})" for row in rows]
        for start in range(0, len(values), 5000):
            yield f"INSERT INTO {self.quote(table)} VALUES {', '.join(values[start : start + 5000])}"

    def literal(self, value):
        if value is None:
            return "NULL"
        if isinstance(value, int | float | Decimal):
            return str(value)
        if isinstance(value, datetime) and value.tzinfo and self.engine in (Engine.MYSQL, Engine.CLICKHOUSE):
            value = value.astimezone(UTC).replace(tzinfo=None)
        return exp.Literal.string(str(value) if isinstance(value, date) else value).sql(self.dialect)


def administer(url, *statements):
    settings = ConnectionSettings.from_url(url)
    with ExitStack() as stack:
        run = _WRITERS[settings.engine](settings, stack)
        for statement in statements:
            run(statement)


def _sqlite(settings, stack):
    connection = stack.enter_context(closing(sqlite3.connect(settings.path, isolation_level=None)))
    connection.execute("PRAGMA synchronous = OFF")
    return connection.execute


def _duckdb(settings, stack):
    import duckdb

    # Readers hold the file, so it is changed aside and swapped.
    aside = settings.path.with_suffix(".next")
    if settings.path.exists():
        shutil.copy(settings.path, aside)
    stack.callback(aside.replace, settings.path)
    return stack.enter_context(duckdb.connect(aside)).execute


def _account(settings):
    return {"host": settings.host, "port": settings.port, "user": settings.user, "password": settings.password}


def _postgresql(settings, stack):
    import psycopg

    return stack.enter_context(psycopg.connect(**_account(settings), dbname=settings.database, autocommit=True)).execute


def _mysql(settings, stack):
    import pymysql

    options = {"database": settings.database, "autocommit": True, "init_command": "SET time_zone = '+00:00'"}
    return stack.enter_context(pymysql.connect(**_account(settings), **options)).cursor().execute


def _clickhouse(settings, stack):
    import clickhouse_connect

    options = {"database": settings.database, "secure": settings.tls.mode.is_required}
    return stack.enter_context(clickhouse_connect.get_client(**_account(settings), **options)).command


_WRITERS = dict(zip(_ORDER, (_sqlite, _duckdb, _postgresql, _mysql, _clickhouse), strict=True))


@pytest.fixture(scope="session")
def clickhouse_front(tmp_path_factory):
    if not find_spec("chdb"):
        pytest.skip("ClickHouse needs chDB (uv sync --group clickhouse) or ASKDATA_TEST_CLICKHOUSE_URL")
    with closing(ClickHouseFront(tmp_path_factory.mktemp("clickhouse"))) as front:
        yield front


@pytest.fixture(scope="module")
def new_warehouse(request, tmp_path_factory):
    """Makes an empty Warehouse on an engine, which lasts as long as the module."""

    def server_url(engine):
        if engine in (Engine.SQLITE, Engine.DUCKDB):
            return None
        variable = f"ASKDATA_TEST_{engine.name}_URL"
        if url := os.environ.get(variable):
            return url
        if engine is Engine.CLICKHOUSE:
            return request.getfixturevalue("clickhouse_front").url
        return pytest.skip(f"{variable} is not set; scripts/servers starts the server")

    def make(engine):
        made = Warehouse(Engine(engine), tmp_path_factory.mktemp("warehouse"), server_url(Engine(engine)))
        stack.callback(made.drop)
        return made

    with ExitStack() as stack:
        yield make


@pytest.fixture(scope="module", params=list(Engine), ids=str)
def warehouse(request, new_warehouse):
    return new_warehouse(request.param)
