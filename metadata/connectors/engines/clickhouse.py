"""ClickHouse, over HTTP."""

import logging
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from datetime import datetime
from typing import cast
from uuid import uuid4

import clickhouse_connect
from clickhouse_connect.driver.exceptions import ClickHouseError, OperationalError, StreamFailureError
from clickhouse_connect.driver.httpclient import HttpClient
from clickhouse_connect.driver.query import QueryResult
from urllib3 import Timeout
from urllib3.exceptions import HTTPError

from metadata.catalog import Catalog, Column, Kind
from metadata.connectors.engines.sockets import HttpLines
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
    single_precision,
    supported_version,
)
from metadata.connectors.settings import ConnectionSettings, TlsMode
from metadata.connectors.tables import CatalogBuilder, TableId
from metadata.language import gettext as _
from metadata.problems import Code, refuse

# The client warns of each failure before it raises it, and of each time that we hang up.
logging.getLogger("clickhouse_connect").setLevel(logging.ERROR)

# Numbers are wrong without these: an outer join would fill in 0, and a limit would cut a result without a word.
_NEEDED = {
    "join_use_nulls": "1",
    "aggregate_functions_null_for_empty": "1",
    "group_by_use_nulls": "1",
    "enable_extended_results_for_datetime_functions": "1",
    "intersect_default_mode": "DISTINCT",
    "except_default_mode": "DISTINCT",
    "join_default_strictness": "ALL",
    "empty_result_for_aggregation_by_empty_set": "0",
    "limit": "0",
    "offset": "0",
    "count_distinct_implementation": "uniqExact",
    "skip_unavailable_shards": "0",
} | {
    f"{limit}_overflow_mode": "throw"
    for limit in ("read", "result", "timeout", "group_by", "sort", "distinct", "set", "join", "transfer")
}
# Sent where the account may change them.
_WANTED = {
    "union_default_mode": "DISTINCT",
    "cast_keep_nullable": "1",
    "cancel_http_readonly_queries_on_client_close": "1",
    "max_block_size": "16384",
    "readonly": "1",
}
_KINDS = kinds_by_type(
    {
        Kind.TEXT: "String FixedString Enum UUID",
        Kind.INTEGER: "Int UInt",
        Kind.DECIMAL: "Decimal",
        Kind.FLOAT: "Float BFloat",
        Kind.BOOLEAN: "Bool",
        Kind.DATE: "Date",
        Kind.DATETIME: "DateTime",
    }
)
_CAUSES = {
    Cause.SIGN_IN: (192, 193, 194, 195, 516),
    Cause.NO_DATABASE: (81,),
    Cause.TIMEOUT: (159, 160),
    Cause.WRITE: (164,),
    Cause.DENIED: (497,),
    Cause.MISSING: (47, 60),
    Cause.TOO_BIG: (158, 241, 307, 396),
}
_WRAPPERS = re.compile(r"(Nullable\(|LowCardinality\(|SimpleAggregateFunction\(\w+, )*")
_OWN = "database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')"
_TABLES = f"""
    SELECT database, name, comment, engine, if(engine = 'MaterializedView', create_table_query, engine_full)
    FROM system.tables WHERE {_OWN} AND NOT startsWith(name, '.inner')"""
_COLUMNS = f"""
    SELECT database, table, name, type, comment FROM system.columns
    WHERE {_OWN} AND default_kind != 'EPHEMERAL' ORDER BY position"""
_KEEPS_REPLACED_ROWS = re.compile(r"(^|ENGINE = )\w*(Replacing|Collapsing|Coalescing)MergeTree")
# The database and the table that hold the rows of a Distributed table or a materialized view.
_STORED_IN = re.compile(r"Distributed\([^,]+, '([^']*)', '([^']+)'|CREATE [^(]+? TO `?([^.`]+)`?\.`?([^ `]+)")
_WRITING_GRANT = re.compile(r"GRANT (.*, )?(ALL|INSERT|ALTER|CREATE|DROP|TRUNCATE)\b(?! TEMPORARY)")


class ClickHouseSession(Session):
    errors = (ClickHouseError, StreamFailureError, HTTPError, OSError, UnicodeError)
    views = f"SELECT database, name, create_table_query FROM system.tables WHERE {_OWN} AND endsWith(engine, 'View')"

    def __init__(self, settings: ConnectionSettings) -> None:
        super().__init__(settings)
        client = clickhouse_connect.get_client(
            host=settings.host,
            port=settings.port,
            database=settings.database,
            username=settings.user or "default",
            password=settings.password,
            interface="https" if settings.tls.mode.is_required else "http",
            verify=settings.tls.mode is TlsMode.VERIFY,
            ca_cert=settings.tls.ca_file or None,
            client_cert=settings.tls.cert_file or None,
            client_cert_key=settings.tls.key_file or None,
            tls_mode="strict" if settings.password else None,
            connect_timeout=CONNECT_SECONDS,
            send_receive_timeout=CONNECT_SECONDS,
            autogenerate_session_id=False,
            tz_source="server",
            tz_mode="aware",
            client_name="askdata",
            dedicated_pool=True,
        )
        self._client = cast(HttpClient, client)
        self._lines = HttpLines(self._client.http)
        self.version = supported_version("ClickHouse", self._client.server_version or "", "24.3")
        self._profile = self._client.server_settings
        self._query_id = ""
        self._running = False
        self._stream = ExitStack()
        self._check_profile()

    def _check_profile(self) -> None:
        """An account with readonly=1 can change no setting, so its profile must already hold what we need."""
        locked = [
            f"{name} = {value if value.isdigit() else repr(value)}"
            for name, value in _NEEDED.items()
            if self._profile[name].readonly and self._profile[name].value != value
        ]
        if locked:
            raise refuse(
                Code.SOURCE_UNAVAILABLE,
                _("This ClickHouse account may not change settings that right answers depend on."),
                _("Give it readonly = 2, or add these to its profile: {settings}.").format(settings=", ".join(locked)),
            )

    @staticmethod
    def cause(error: Exception) -> Cause:
        if code := re.search(r"[Cc]ode:? (\d+)", str(error)):
            return next((cause for cause, codes in _CAUSES.items() if int(code[1]) in codes), Cause.OTHER)
        if "SSL" in str(error):
            return Cause.TLS
        broken = isinstance(error, OperationalError | StreamFailureError | HTTPError | OSError)
        return Cause.UNREACHABLE if broken else Cause.OTHER

    def execute(self, sql: str, timeout: float) -> tuple[list[ResultColumn], Iterator[Row]]:
        self._stream.close()
        self._query_id, self._running = str(uuid4()), True
        seconds = math.ceil(timeout + GRACE_SECONDS)
        self._client.timeout = Timeout(connect=CONNECT_SECONDS, read=seconds + CONNECT_SECONDS)
        settings = self._settings(seconds)
        stream = self._client.query_row_block_stream(
            sql, settings=settings | {"query_id": self._query_id}, query_formats={"FixedString": "string"}
        )
        self._stream.enter_context(stream)
        header = cast(QueryResult, stream.source)
        described = [(name, native.name) for name, native in zip(header.column_names, header.column_types, strict=True)]
        if not described and re.match(r"[\s(]*(SELECT|WITH)\b", sql, re.IGNORECASE):
            # An empty result has no header.
            answer = self._client.query(f"DESCRIBE ({sql}\n)", settings=settings)
            described = [(name, native) for name, native, *_rest in answer.result_rows]
        columns = [ResultColumn(name, _kind(native)) for name, native in described]
        return columns, converted(self._rows(stream), [self._converter(native) for _, native in described])

    def _settings(self, seconds: int) -> dict[str, str]:
        # A profile's own time limit is often also the most that it allows.
        allowed = float(self._profile["max_execution_time"].value) or seconds
        wanted = _NEEDED | {"max_execution_time": str(min(seconds, allowed))} | _WANTED
        return {name: value for name, value in wanted.items() if not self._profile[name].readonly}

    def _rows(self, blocks: Iterable[list[Row]]) -> Iterator[Row]:
        for block in blocks:
            yield from block
        self._running = False

    def _converter(self, native: str) -> Converter | None:
        if _base(native) == "UUID":
            return str
        if _kind(native) is Kind.FLOAT and "Float32" in native:
            return single_precision
        if _base(native) == "FixedString":
            return lambda text: text.rstrip("\0")
        return {Kind.INSTANT: self.in_zone, Kind.DATETIME: _wall_clock}.get(_kind(native))

    def read_catalog(self, timeout: float) -> Catalog:
        builder = CatalogBuilder(self.settings, self.settings.database)
        tables = self.fetch(_TABLES, timeout)
        definitions = {(schema, table): definition for schema, table, *_rest, definition in tables}
        # A sorting key is not unique, so no key is reported.
        for schema, table, comment, engine, _definition in tables:
            needs_final = _needs_final((schema, table), definitions)
            builder.add_table((schema, table), comment, is_view=engine.endswith("View"), needs_final=needs_final)
        for schema, table, name, native, comment in self.fetch(_COLUMNS, timeout):
            shown = re.sub(r"(Enum\d*)\(.*'\s=\s-?\d+\)", r"\1", native)  # an enum's values are data
            builder.add_column((schema, table), Column(name, _kind(native), shown, "Nullable(" in native, comment))
        return builder.build()

    def estimate(self, sql: str, timeout: float) -> int:
        return sum(rows for _database, _table, _parts, rows, _marks in self.fetch(f"EXPLAIN ESTIMATE {sql}", timeout))

    def can_write(self, timeout: float) -> bool:
        if self._profile["readonly"].value != "0":
            return False
        show = "SHOW GRANTS FINAL" if self._client.min_version("25.3") else "SHOW GRANTS"  # FINAL takes in roles
        return any(_WRITING_GRANT.match(grant) for (grant,) in self.fetch(show, timeout))

    def warnings(self, timeout: float) -> list[str]:
        server_zone, now = self._client.server_tz, datetime.now()
        if server_zone.utcoffset(now) == self.zone.utcoffset(now):
            return []
        message = _("DateTime columns that name no zone are read in the server's zone, {server}, and not in {zone}.")
        return [message.format(server=server_zone, zone=self.zone)]

    def interrupt(self) -> None:
        """KILL needs a right that the account may lack, and may reach another replica, so we also hang up."""
        self._client.timeout = Timeout(CONNECT_SECONDS)
        with suppress(*self.errors):
            self._client.command("KILL QUERY WHERE query_id = %s ASYNC", [self._query_id])
        self._lines.hang_up()

    def is_current(self) -> bool:
        return True  # the HTTP client reconnects by itself

    def close(self) -> None:
        if self._running:
            self.interrupt()
        with suppress(*self.errors):
            self._stream.close()
        self._client.close()


def _needs_final(table: TableId, definitions: dict[TableId, str]) -> bool:
    seen = set()
    while table not in seen and (stored_in := _STORED_IN.match(definitions.get(table, ""))):
        seen.add(table)
        table = (stored_in[1] or stored_in[3] or table[0], stored_in[2] or stored_in[4])
    return bool(_KEEPS_REPLACED_ROWS.search(definitions.get(table, "")))


def _base(native: str) -> str:
    """The type's family: "Int" for Nullable(Int64)."""
    return re.split(r"[\d()]", _WRAPPERS.sub("", native, count=1))[0]


def _kind(native: str) -> Kind:
    kind = _KINDS.get(_base(native), Kind.OTHER)
    return Kind.INSTANT if kind is Kind.DATETIME and "'" in native else kind


def _wall_clock(moment: datetime) -> datetime:
    return moment.replace(tzinfo=None)


SESSION = ClickHouseSession
