"""Time the first and the second sync of a source with 5,000 tables, and one query through the executor."""

import os
import sqlite3
import tempfile
import time
from contextlib import closing

import django

TABLES = 5000
COLUMNS = ", ".join(f"c{n} {'TEXT' if n % 2 else 'INTEGER'}" for n in range(10))


def measure(path: str) -> None:
    from askdata.management.base import prepare_home
    from metadata.executor import SYSTEM, run_sql
    from metadata.models import Source
    from metadata.snapshots import sync
    from metadata.sources import set_url

    prepare_home()
    source = Source(name="wide")
    set_url(source, f"sqlite:///{path}")
    source.save()
    for label in ("first sync", "sync with no change"):
        wall, cpu = time.monotonic(), time.process_time()
        sync(source)
        print(f"{label}: {time.monotonic() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU")
    cpu = time.process_time()
    for _ in range(200):
        run_sql(source, "SELECT c1, SUM(c0) FROM t1 GROUP BY c1", SYSTEM)
    print(f"free SQL: {(time.process_time() - cpu) * 5:.1f} ms of CPU a query")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ASKDATA_HOME=f"{folder}/home", DJANGO_SETTINGS_MODULE="askdata.settings")
        django.setup()
        with closing(sqlite3.connect(f"{folder}/wide.db")) as database:
            row = ", ".join(["1"] * 10)
            script = "".join(f"CREATE TABLE t{n} ({COLUMNS}); INSERT INTO t{n} VALUES ({row});" for n in range(TABLES))
            database.executescript(f"BEGIN; {script} COMMIT")
        measure(f"{folder}/wide.db")
