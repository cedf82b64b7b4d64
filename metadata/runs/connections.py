"""The connector of each source, and the rule that no source reaches AskData's own data."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.db import connection

from metadata.catalog import Catalog, Engine
from metadata.connectors import ConnectionSettings, Connector, TlsMode, connect
from metadata.connectors.settings import schema_patterns
from metadata.encryption import decrypt
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, Refusal, refuse

LOOPBACK = {"", "localhost", "127.0.0.1", "::1"}


def warehouses_folder() -> Path:
    """Where AskData keeps the database files that it builds itself."""
    return settings.ASKDATA_HOME / "warehouses"


def connector_for(source: Source) -> Connector:
    options = (source.zone.key, source.tls, source.tls_ca, source.include_schemas, source.exclude_schemas)
    connector = _connector(source.encrypted_url, *options)
    # On every use, because a link can be pointed elsewhere after the source is added.
    if _is_own_file(connector.settings.path, source.is_managed) or _is_own_server(connector.settings):
        raise _own_data()
    return connector


def refuse_own_tables(catalog: Catalog) -> None:
    """Knows AskData's database by its content, whatever host name, replica or hard link leads to it."""
    if any(table.name == Source._meta.db_table and table.column("encrypted_url") for table in catalog.tables):
        raise _own_data()


@lru_cache(maxsize=256)  # one that is dropped closes its idle connections by itself
def _connector(encrypted_url: str, time_zone: str, mode: str, ca_file: str, include: str, exclude: str) -> Connector:
    written = ConnectionSettings.from_url(decrypt(encrypted_url).decode())
    tls = replace(written.tls, mode=TlsMode(mode or written.tls.mode), ca_file=ca_file or written.tls.ca_file)
    included, excluded = schema_patterns(include), schema_patterns(exclude)
    return connect(replace(written, time_zone=time_zone, tls=tls, schemas=included, exclude_schemas=excluded))


def _is_own_file(path: Path | None, is_managed: bool) -> bool:
    if path is None:
        return False
    real = path.resolve()
    return real.is_relative_to(settings.ASKDATA_HOME) and not (is_managed and real.is_relative_to(warehouses_folder()))


def _is_own_server(target: ConnectionSettings) -> bool:
    if target.engine is not Engine.POSTGRESQL or connection.vendor != "postgresql":
        return False
    own = connection.settings_dict
    same_host = target.host == own["HOST"].lower() or {target.host, own["HOST"]} <= LOOPBACK
    return same_host and (target.port, target.database) == (int(own["PORT"] or 5432), own["NAME"])


def _own_data() -> Refusal:
    return refuse(
        Code.NOT_ALLOWED,
        _("A source cannot be AskData's own database, or a file in its home folder."),
        _("Keep the data in another database or folder."),
    )
