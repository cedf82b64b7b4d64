"""Time and peak memory of backup and restore, at two sizes. With ASKDATA_TEST_POSTGRESQL_URL, of the move too."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg

from benchmarks.stage import ASKDATA, printed, scratch_home

SIZES = (10_000, 100_000)  # turns, and as many audit entries
# In a process of its own: a child's peak memory starts from its parent's.
GROW = """
from agents.models import Turn
from metadata.models import AuditEntry
for model in (Turn, AuditEntry):
    row = model.objects.values().latest("pk") | {{"id": None}}
    while (missing := {size} - model.objects.count()) > 0:
        model.objects.bulk_create(model(**row) for _ in range(min(missing, 5000)))
"""


def main() -> None:
    with scratch_home() as folder:
        (folder / "sales.csv").write_text("region,amount\n" + "".join(f"r{n % 20},{n}\n" for n in range(500)))
        printed("add_source", "sales", folder / "sales.csv")
        (folder / "bundle.yaml").write_text(printed("draft_bundle", "sales"))
        printed("load_bundle", folder / "bundle.yaml", "--publish")
        printed("ask", "amount by region")
        archive = folder / "backup.zip"
        for size in SIZES:
            printed("shell", "-c", GROW.format(size=size))
            print(f"{size:,} turns; database {(folder / 'home/askdata.sqlite3').stat().st_size / 1e6:.0f} MB")
            measure("backup, embedded", "backup", archive)
            measure("restore, embedded", "restore", archive, ASKDATA_HOME=f"{folder}/embedded-{size}")
            if server := os.environ.get("ASKDATA_TEST_POSTGRESQL_URL"):
                with new_database(server) as url:
                    there = {"ASKDATA_HOME": f"{folder}/moved-{size}", "ASKDATA_DATABASE_URL": url}
                    measure("restore, PostgreSQL", "restore", archive, **there)
                    measure("backup, PostgreSQL", "backup", archive, **there)


def measure(name: str, command: str, archive: Path, **variables: str) -> None:
    process = subprocess.Popen([ASKDATA, command, archive], env=os.environ | variables, stdout=subprocess.DEVNULL)
    _pid, process.returncode, used = os.wait4(process.pid, 0)
    if process.returncode:
        raise RuntimeError(f"{name} failed")
    print(f"  {name:<20} {used.ru_utime + used.ru_stime:5.1f} s of CPU {used.ru_maxrss / 1024:5.0f} MB", flush=True)


@contextmanager
def new_database(server: str) -> Iterator[str]:
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {(name := f'backup_{uuid4().hex}')}")
        try:
            yield urlsplit(server)._replace(path=name).geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


if __name__ == "__main__":
    main()
