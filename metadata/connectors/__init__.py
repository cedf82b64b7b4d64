"""Read-only access to the five engines, behind one interface.

connector = connect(ConnectionSettings.from_url("postgresql://reader@db/shop"))
with connector.run("SELECT 1", timeout=5) as rows:
    print(rows.columns, list(rows))
"""

from metadata.connectors.connector import ConnectionReport, Connector, Rows, connect
from metadata.connectors.failures import EngineFailure
from metadata.connectors.session import ResultColumn, Row
from metadata.connectors.settings import ConnectionSettings, Tls, TlsMode
from metadata.connectors.stopping import Cancel

__all__ = [
    "Cancel",
    "ConnectionReport",
    "ConnectionSettings",
    "Connector",
    "EngineFailure",
    "ResultColumn",
    "Row",
    "Rows",
    "Tls",
    "TlsMode",
    "connect",
]
