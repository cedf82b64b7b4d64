"""Where a source is and how to reach it, read from its URL."""

import ssl
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Self
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit
from zoneinfo import ZoneInfo

from tzlocal import get_localzone_name

from metadata.catalog import Engine
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Refusal, did_you_mean, refuse

_SCHEMES = {engine.value: engine for engine in Engine} | {"postgres": Engine.POSTGRESQL, "mariadb": Engine.MYSQL}
_PORTS = {Engine.POSTGRESQL: 5432, Engine.MYSQL: 3306, Engine.CLICKHOUSE: 8123}
_CLICKHOUSE_HTTPS_PORT = 8443
_FILE_OPTIONS = ("schemas", "exclude_schemas", "time_zone")
_SERVER_OPTIONS = (*_FILE_OPTIONS, "tls", "tls_ca", "tls_cert", "tls_key")


class TlsMode(StrEnum):
    DISABLE = "disable"
    PREFER = "prefer"  # encrypt if the server offers it
    REQUIRE = "require"  # encrypt, whoever answers
    VERIFY = "verify"  # encrypt, and check the certificate and the host name

    @property
    def is_required(self) -> bool:
        return self in (TlsMode.REQUIRE, TlsMode.VERIFY)


@dataclass(frozen=True, slots=True)
class Tls:
    mode: TlsMode = TlsMode.PREFER
    ca_file: str = ""  # the system's authorities when empty
    cert_file: str = ""
    key_file: str = ""

    def context(self) -> ssl.SSLContext:
        context = ssl.create_default_context(cafile=self.ca_file or None)
        if self.mode is not TlsMode.VERIFY:
            context.check_hostname = False
            context.verify_mode = ssl.CERT_NONE
        if self.cert_file:
            context.load_cert_chain(self.cert_file, self.key_file or None, password="")
        return context


@dataclass(frozen=True, slots=True)
class ConnectionSettings:
    engine: Engine
    database: str  # for SQLite and DuckDB, the file's absolute path
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = field(default="", repr=False)
    tls: Tls = Tls()
    schemas: tuple[str, ...] = ()  # patterns such as "dw_*"
    exclude_schemas: tuple[str, ...] = ()
    time_zone: str = ""  # an IANA name; this machine's zone when empty

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.time_zone or "UTC")
        except (KeyError, ValueError, OSError):
            message = _("{zone} is not a time zone.").format(zone=self.time_zone)
            raise refuse(Code.INVALID, message, _("Use a name such as Asia/Shanghai.")) from None

    @classmethod
    def from_url(cls, url: str) -> Self:
        """Raises a Refusal, which never quotes the URL, since that may hold a password."""
        parts = _split(url.strip())
        engine = _SCHEMES[parts.scheme]
        options = _options(parts.query, _SERVER_OPTIONS if engine in _PORTS else _FILE_OPTIONS)
        tls = _tls(options, engine is Engine.CLICKHOUSE and parts.port in (443, _CLICKHOUSE_HTTPS_PORT))
        https = engine is Engine.CLICKHOUSE and tls.mode.is_required
        return cls(
            engine=engine,
            database=_database(parts, engine) if engine in _PORTS else _file(parts),
            host=parts.hostname or "",
            port=parts.port or (_CLICKHOUSE_HTTPS_PORT if https else _PORTS.get(engine, 0)),
            user=unquote(parts.username or ""),
            password=unquote(parts.password or ""),
            tls=tls,
            schemas=schema_patterns(options.get("schemas", "")),
            exclude_schemas=schema_patterns(options.get("exclude_schemas", "")),
            time_zone=options.get("time_zone", ""),
        )

    @property
    def path(self) -> Path | None:
        """The file of a SQLite or DuckDB source."""
        return None if self.engine in _PORTS else Path(self.database)

    @property
    def address(self) -> str:
        """Where the source is, safe to show."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return self.database if self.path else f"{host}:{self.port}/{self.database}"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or get_localzone_name() or "UTC")

    def includes(self, schema: str) -> bool:
        """With no pattern, a source is its database: on MySQL and ClickHouse, that is a single schema."""
        if _matches(schema, self.exclude_schemas):
            return False
        if self.schemas:
            return _matches(schema, self.schemas)
        return schema == self.database or self.engine not in (Engine.MYSQL, Engine.CLICKHOUSE)


def _matches(schema: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(schema.casefold(), pattern.casefold()) for pattern in patterns)


def schema_patterns(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.replace("，", ",").split(","))))


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        _port = parts.port  # reading it checks it
    except ValueError:
        raise _malformed() from None
    if parts.scheme not in _SCHEMES:
        schemes = listed(f"{engine}://" for engine in Engine)
        raise refuse(Code.INVALID, _("A source's URL starts with one of {schemes}.").format(schemes=schemes))
    # An unescaped / ? or # in a password pushes the rest of it into parts that messages may quote.
    if parts.fragment or (parts.netloc and "@" in parts.path + parts.query) or "\0" in unquote(url):
        raise _malformed()
    return parts


def _malformed() -> Refusal:
    return refuse(
        Code.INVALID,
        _("The URL does not have the form engine://user:password@host:port/database."),
        _("In a password or a name, write @ as %40, / as %2F, ? as %3F and # as %23."),
    )


def _database(parts: SplitResult, engine: Engine) -> str:
    # libpq would take a list of hosts, or a folder that holds a socket.
    if not parts.hostname or any(char in parts.hostname for char in ",% "):
        raise _malformed()
    database = unquote(parts.path.strip("/")) or ("default" if engine is Engine.CLICKHOUSE else "")
    if not database:
        raise refuse(Code.INVALID, _("The URL names no database."), _("Add it after the host, as in host/shop."))
    return database


def _file(parts: SplitResult) -> str:
    path = Path(unquote(parts.path).removeprefix("/"))
    if parts.netloc or not path.is_absolute():
        message = _("Give the file's absolute path, as in {engine}:////data/shop.db (four slashes).")
        raise refuse(Code.INVALID, message.format(engine=parts.scheme))
    return str(path)


def _options(query: str, known: tuple[str, ...]) -> dict[str, str]:
    """Only our own options: a driver's can read local files, run statements or lift read-only mode."""
    options = dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))
    for name in options:
        if name not in known:
            message = _("The URL option {name} is not accepted. The options are {options}.")
            raise refuse(Code.INVALID, message.format(name=name, options=listed(known)), did_you_mean(name, known))
    return options


def _tls(options: dict[str, str], on_https_port: bool) -> Tls:
    ca_file, cert_file, key_file = files = [options.get(name, "") for name in ("tls_ca", "tls_cert", "tls_key")]
    mode = options.get("tls", TlsMode.VERIFY if on_https_port or any(files) else TlsMode.PREFER)
    if mode not in list(TlsMode):
        raise refuse(Code.INVALID, _("The option tls is one of {modes}.").format(modes=listed(TlsMode)))
    if (ca_file and mode != TlsMode.VERIFY) or (cert_file and not TlsMode(mode).is_required):
        raise refuse(Code.INVALID, _("With tls={mode}, the certificate would not be used.").format(mode=mode))
    if key_file and not cert_file:
        raise refuse(Code.INVALID, _("The option tls_key needs tls_cert."))
    return Tls(TlsMode(mode), ca_file, cert_file, key_file)
