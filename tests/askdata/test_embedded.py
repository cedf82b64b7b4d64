import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Barrier

import pytest
from django.conf import settings
from django.db import IntegrityError, OperationalError, connections, transaction
from django.db.utils import ConnectionHandler

pytestmark = pytest.mark.one_database_is_enough


@pytest.fixture
def open_database(tmp_path, django_db_blocker):
    """SQLite itself may not wait, so any waiting is the queue's."""

    def open_one(timeout=30):
        options = settings.EMBEDDED_DATABASE["OPTIONS"] | {"timeout": timeout, "init_command": "PRAGMA busy_timeout=0"}
        described = {"ENGINE": settings.EMBEDDED_DATABASE["ENGINE"], "NAME": tmp_path / "own", "OPTIONS": options}
        return ConnectionHandler({"default": described})["default"]

    with closing(sqlite3.connect(tmp_path / "own")) as plain, django_db_blocker.unblock():
        plain.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t (n INTEGER PRIMARY KEY)")
        yield open_one


def test_writers_take_turns_however_their_transactions_end(open_database):
    def write(first):
        connections["queued"] = database = open_database()
        database.alias = "queued"
        with closing(database), database.cursor() as cursor:
            everyone.wait(30)
            for n in range(first, first + 20, 2):
                with transaction.atomic("queued"):
                    cursor.execute("INSERT INTO t VALUES (%s)", [n])
                with suppress(IntegrityError), transaction.atomic("queued"):
                    cursor.execute("INSERT INTO t VALUES (%s)", [-1])
                    cursor.execute("INSERT INTO t VALUES (%s)", [n])
                with suppress(IntegrityError):
                    cursor.execute("INSERT INTO t VALUES (%s)", [n])
                cursor.execute("INSERT INTO t VALUES (%s)", [n + 1])
            everyone.wait(30)

    everyone = Barrier(8)
    with closing(open_database()) as reader, reader.cursor() as cursor, ThreadPoolExecutor(8) as writers:
        cursor.execute("SELECT * FROM t")
        list(writers.map(write, range(0, 160, 20)))
        assert cursor.execute("SELECT min(n), count(*) FROM t").fetchall() == [(0, 160)]


def test_a_writer_gives_up_in_time_a_reader_never_waits_and_closing_passes_the_turn_on(open_database):
    with closing(open_database()) as first, closing(open_database(timeout=0.01)) as second:
        first.cursor().execute("BEGIN IMMEDIATE")
        assert second.cursor().execute("SELECT * FROM t").fetchall() == []
        with pytest.raises(OperationalError, match="locked"):
            second.cursor().execute("INSERT INTO t VALUES (1)")
        first.close()
        assert second.cursor().execute("INSERT INTO t VALUES (1)").rowcount == 1
