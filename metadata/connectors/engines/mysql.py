"""MySQL and MariaDB. They have no boolean values: a BOOLEAN column is a small integer."""

import math
import re
import ssl
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime, timedelta, timezone
from functools import partial
from typing import Any

import pymysql
from pymysql.constants import CR, ER, FIELD_TYPE
from pymysql.cursors import SSCursor

from metadata.catalog import Catalog, Column, Kind
from metadata.connectors.engines.sockets import hang_up
from metadata.connectors.failures import Cause
from metadata.connectors.session import (
    CONNECT_SECONDS,
    GRACE_SECONDS,
    Converter,
    ResultColumn,
    Row,
    Session,
    converted,
    kinds_by_type,
    supported_version,
)
from metadata.connectors.settings import ConnectionSettings, TlsMode
from metadata.connectors.tables import CatalogBuilder
from metadata.language import gettext as _

_KINDS = kinds_by_type(
    {
        Kind.TEXT: "char varchar tinytext text mediumtext longtext enum set uuid",
        Kind.INTEGER: "tinyint smallint mediumint int bigint year bit",
        Kind.DECIMAL: "decimal",
        Kind.FLOAT: "float double",
        Kind.DATE: "date",
        Kind.DATETIME: "datetime",
        Kind.INSTANT: "timestamp",
    }
)
_RESULT_KINDS = {
    getattr(FIELD_TYPE, name): kind
    for name, kind in kinds_by_type(
        {
            Kind.TEXT: "VARCHAR VAR_STRING STRING TINY_BLOB BLOB MEDIUM_BLOB LONG_BLOB ENUM SET",
            Kind.INTEGER: "TINY SHORT INT24 LONG LONGLONG YEAR BIT",
            Kind.DECIMAL: "DECIMAL NEWDECIMAL",
            Kind.FLOAT: "FLOAT DOUBLE",
            Kind.DATE: "DATE NEWDATE",
            Kind.DATETIME: "DATETIME",
            Kind.INSTANT: "TIMESTAMP",
        }
    ).items()
}
_CAUSES = {
    Cause.UNREACHABLE: (0, CR.CR_CONN_HOST_ERROR, CR.CR_SERVER_GONE_ERROR, CR.CR_SERVER_LOST, ER.SERVER_SHUTDOWN),
    Cause.SIGN_IN: (ER.ACCESS_DENIED_ERROR, ER.DBACCESS_DENIED_ERROR, ER.HOST_NOT_PRIVILEGED, 1698, 1862, 3118),
    Cause.NO_DATABASE: (ER.BAD_DB_ERROR,),
    Cause.TLS: (CR.CR_SSL_CONNECTION_ERROR, 3159),
    Cause.TIMEOUT: (3024, 1969),  # MySQL's and MariaDB's
    Cause.WRITE: (1792,),
    Cause.DENIED: (ER.TABLEACCESS_DENIED_ERROR, ER.COLUMNACCESS_DENIED_ERROR),
    Cause.MISSING: (ER.NO_SUCH_TABLE, ER.BAD_FIELD_ERROR),
    Cause.TOO_BIG: (ER.TOO_BIG_SELECT, ER.OUT_OF_SORTMEMORY, ER.RECORD_FILE_FULL),
}
# The server's defaults must not change what a statement means, cut its result short or round its quotients.
_SETTINGS = """
    SET sql_mode = 'ONLY_FULL_GROUP_BY,NO_UNSIGNED_SUBTRACTION', sql_select_limit = 18446744073709551615,
        div_precision_increment = 16, group_concat_max_len = 16777216, net_write_timeout = 3600"""
_SYSTEM_SCHEMAS = {"information_schema", "mysql", "performance_schema", "sys"}
_TABLES = """
    SELECT table_name, IF(table_type = 'VIEW', '', table_comment), table_type = 'VIEW'
    FROM information_schema.tables WHERE table_schema = %s"""
_COLUMNS = """
    SELECT table_name, column_name, data_type, IF(data_type IN ('enum', 'set'), data_type, column_type),
        is_nullable = 'YES', column_comment
    FROM information_schema.columns WHERE table_schema = %s AND privileges LIKE '%%select%%'
    ORDER BY ordinal_position"""
# Not from key_column_usage, which lists only the part of a key that the account may read.
_KEYS = """
    SELECT table_name, column_name FROM information_schema.statistics
    WHERE table_schema = %s AND index_name = 'PRIMARY' ORDER BY seq_in_index"""
_REFERENCES = """
    SELECT table_name, constraint_name, column_name, referenced_table_schema, referenced_table_name,
        referenced_column_name
    FROM information_schema.key_column_usage
    WHERE table_schema = %s AND referenced_table_name IS NOT NULL
    ORDER BY ordinal_position"""
_WRITING_GRANT = re.compile(r"GRANT (.*, )?(ALL PRIVILEGES|INSERT|UPDATE|DELETE|DROP|ALTER|CREATE)(,| ON | \()")


class MySQLSession(Session):
    errors = (pymysql.MySQLError, OSError, UnicodeError)
    views = "SELECT table_schema, table_name, view_definition FROM information_schema.views"

    def __init__(self, settings: ConnectionSettings) -> None:
        super().__init__(settings)
        # The driver has no public way to change its time limit or to drop a result.
        self._connection: Any = _connect(settings)
        [(version,)] = self._ask("SELECT VERSION()")
        self._is_mariadb = "MariaDB" in version
        product, minimum = ("MariaDB", "10.5") if self._is_mariadb else ("MySQL", "8.0.17")
        self.version = supported_version(product, version.partition("-")[0], minimum)
        self._ask("SET SESSION TRANSACTION READ ONLY")
        self._ask(_SETTINGS)
        if self._is_mariadb:  # which otherwise ends a recursive query after 1,000 rounds, with only a warning
            self._ask("SET max_recursive_iterations = 4294967295")
        [(self._knows_zone,)] = self._ask("SELECT CONVERT_TZ(NOW(), '+00:00', %s) IS NOT NULL", str(self.zone))

    @staticmethod
    def cause(error: Exception) -> Cause:
        if isinstance(getattr(error, "original_exception", error), ssl.SSLError):
            return Cause.TLS
        return next((cause for cause, codes in _CAUSES.items() if error.args[0] in codes), Cause.OTHER)

    def _ask(self, sql: str, *parameters: object) -> list[Row]:
        with self._connection.cursor() as cursor:
            cursor.execute(sql, parameters or None)
            return list(cursor)

    def _begin(self, timeout: float) -> None:
        seconds = timeout + GRACE_SECONDS
        self._connection._read_timeout = seconds + CONNECT_SECONDS
        zone = str(self.zone)
        if not self._knows_zone:
            now = datetime.now(self.settings.zone)
            self.zone, zone = timezone(now.utcoffset() or timedelta()), now.isoformat()[-len("+00:00") :]
        if self._is_mariadb:
            self._ask("SET time_zone = %s, max_statement_time = %s", zone, seconds)
        else:
            self._ask("SET time_zone = %s, max_execution_time = %s", zone, math.ceil(seconds * 1000))

    def execute(self, sql: str, timeout: float) -> tuple[list[ResultColumn], Iterator[Row]]:
        self._begin(timeout)
        self._cursor = self._connection.cursor(SSCursor)
        self._cursor.execute(sql)
        described = [self._describe(*column) for column in self._cursor.description or ()]
        return [column for column, _ in described], converted(iter(self._cursor), [to for _, to in described])

    def _describe(self, name: str, code: int, *details: object) -> tuple[ResultColumn, Converter | None]:
        kind = _RESULT_KINDS.get(code, Kind.OTHER)
        *_sizes, scale, _nullable = details
        if kind is Kind.DECIMAL and scale == 0:  # such as a sum of integers
            return ResultColumn(name, Kind.INTEGER), int
        if code == FIELD_TYPE.BIT:
            return ResultColumn(name, kind), int.from_bytes
        return ResultColumn(name, kind), partial(self._time, kind) if kind.is_time else None

    def _time(self, kind: Kind, value: datetime | str) -> datetime | None:
        if isinstance(value, str):  # 0000-00-00, which stands for no date
            return None
        return value.replace(tzinfo=self.zone).astimezone(self.settings.zone) if kind is Kind.INSTANT else value

    def read_catalog(self, timeout: float) -> Catalog:
        self._begin(timeout)
        builder = CatalogBuilder(self.settings, self.settings.database)
        for (schema,) in self._ask("SHOW DATABASES"):
            if schema not in _SYSTEM_SCHEMAS and self.settings.includes(schema):
                self._add_schema(builder, schema)
        return builder.build(is_mariadb=self._is_mariadb)

    def _add_schema(self, builder: CatalogBuilder, schema: str) -> None:
        for table, comment, is_view in self._ask(_TABLES, schema):
            builder.add_table((schema, table), comment, is_view=bool(is_view))
        for table, name, base, native, nullable, comment in self._ask(_COLUMNS, schema):
            builder.add_column(
                (schema, table), Column(name, _KINDS.get(base, Kind.OTHER), native, bool(nullable), comment)
            )
        for table, column in self._ask(_KEYS, schema):
            builder.add_key_column((schema, table), column)
        for table, constraint, column, to_schema, to_table, to_column in self._ask(_REFERENCES, schema):
            builder.add_reference((schema, table), constraint, column, (to_schema, to_table), to_column)

    def estimate(self, sql: str, timeout: float) -> int:
        columns, rows = self.execute(f"EXPLAIN FORMAT=TRADITIONAL {sql}", timeout)
        steps = [dict(zip((column.name for column in columns), row, strict=True)) for row in rows]
        # Names such as <derived2> are intermediate results.
        return sum(int(step["rows"] or 0) for step in steps if not (step["table"] or "<").startswith("<"))

    def can_write(self, timeout: float) -> bool:
        return any(_WRITING_GRANT.match(grant) for (grant,) in self.fetch("SHOW GRANTS", timeout))

    def warnings(self, timeout: float) -> list[str]:
        zone, year = self.settings.zone, datetime.now().year
        if self._knows_zone or zone.utcoffset(datetime(year, 1, 1)) == zone.utcoffset(datetime(year, 7, 1)):
            return []
        message = _(
            "The server has no time zone tables, so SQL reads TIMESTAMP columns at the present offset of {zone}, "
            "ignoring daylight saving time. Load the tables with mysql_tzinfo_to_sql."
        )
        return [message.format(zone=zone)]

    def interrupt(self) -> None:
        try:
            with closing(_connect(self.settings)) as other:
                other.cursor().execute("KILL QUERY %s", [self._connection.thread_id()])
        except self.errors:  # the account may have no connection to spare
            if line := self._connection._sock:
                hang_up(line.fileno())

    def is_current(self) -> bool:
        self._connection._read_timeout = CONNECT_SECONDS
        try:
            self._connection.ping(reconnect=False)
        except self.errors:
            return False
        return True

    def close(self) -> None:
        result = self._connection._result
        if result and result.unbuffered_active:
            result.unbuffered_active = False  # or the driver would read every remaining row
            self.interrupt()
        with suppress(pymysql.MySQLError):
            self._connection.close()


def _connect(settings: ConnectionSettings) -> "pymysql.Connection[pymysql.cursors.Cursor]":
    return pymysql.connect(
        host=settings.host,
        port=settings.port,
        database=settings.database,
        user=settings.user,
        password=settings.password.encode(),  # the driver would encode it as Latin-1
        charset="utf8mb4",
        autocommit=True,
        connect_timeout=CONNECT_SECONDS,
        read_timeout=CONNECT_SECONDS,
        ssl=settings.tls.context() if settings.tls.mode.is_required else None,
        ssl_disabled=settings.tls.mode is TlsMode.DISABLE,
        program_name="askdata",
    )


SESSION = MySQLSession
