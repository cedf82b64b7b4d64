"""The shop on a PostgreSQL of its own, which a test can stop, or make slow for exactly as long as it likes."""

from contextlib import contextmanager

import psycopg

from tests.shop import DATA
from tests.stack import Stack, eventually

WAITING = "SELECT count(*) FROM pg_locks WHERE NOT granted"


@contextmanager
def open_warehouse(folder):
    with Stack(folder) as warehouse:
        warehouse.callback(warehouse.servers, "stop", "postgresql")
        warehouse.servers("start", "postgresql")
        warehouse.database_url = warehouse.servers("env", "postgresql").splitlines()[0].partition("=")[2]
        warehouse.sql(DATA.replace("DATETIME", "TIMESTAMP"))
        yield warehouse


@contextmanager
def locked(server, tables, mode="ACCESS EXCLUSIVE"):
    """Queries on these tables wait until the block ends. It gives a function that waits until so many of them do."""
    connection = psycopg.connect(server.database_url)
    try:
        connection.execute(f"LOCK {tables} IN {mode} MODE")
        yield lambda count=1: eventually(lambda: server.sql(WAITING)[0][0] >= count)
    finally:
        connection.close()
