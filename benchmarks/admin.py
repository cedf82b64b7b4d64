"""The admin's lists with 10,000 tables, 200,000 columns and 500 metrics, as the source's owner sees them."""

import os
import sqlite3
import tempfile
import time
from contextlib import closing

import django

TABLES, COLUMNS, METRICS = 10_000, 20, 500
PAGES = [
    "",
    "metadata/source/",
    "metadata/catalogtable/",
    "metadata/catalogtable/?q=t77",
    "metadata/catalogcolumn/",
    "metadata/catalogcolumn/?p=1500",
    "metadata/catalogcolumn/?q=t77",
    "metadata/catalogcolumn/?o=1",
    "metadata/snapshot/",
    "metadata/accessgrant/",
    "metrics/metric/",
    "metrics/caliber/",
    "metrics/dataset/",
    "conflicts/",
    "agents/release/",
]


def install(path: str) -> None:
    """The catalog's rows are written directly: `benchmarks.catalog` times a sync."""
    from metadata.models import CatalogColumn, CatalogTable, Source
    from metadata.snapshots import sync
    from metadata.sources import set_url
    from metrics.definitions import Definitions
    from metrics.drafts import save_drafts

    source = Source(name="wide")
    set_url(source, f"sqlite:///{path}")
    source.save()
    sync(source)
    tables = CatalogTable.objects.bulk_create(CatalogTable(source=source, name=f"t{n}") for n in range(1, TABLES))
    columns = (CatalogColumn(table=table, name=f"c{n}", position=n) for table in tables for n in range(COLUMNS))
    CatalogColumn.objects.bulk_create(columns)
    caliber = {"name": "all", "level": "company_standard", "dataset": "t0"}
    metrics = [{"name": f"m{n}", "calibers": [caliber | {"aggregate": f"SUM(c1 + {n})"}]} for n in range(METRICS)]
    datasets = [{"name": "t0", "table": "t0", "key": ["c0"]}]
    save_drafts(source, Definitions.model_validate({"source": "wide", "datasets": datasets, "metrics": metrics}))


def measure(path: str) -> None:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from askdata.accounts.users import ensure_user
    from askdata.management.base import prepare_home
    from metadata.models import Source

    prepare_home()
    install(path)
    owner, client = ensure_user("owner", groups=["data_owner"]), Client(headers={"host": "localhost"})
    Source.objects.get().owners.add(owner)
    client.force_login(owner)
    for page in PAGES:
        times = []
        for _ in range(3):
            began = time.process_time()
            with CaptureQueriesContext(connection) as queries:
                status = client.get(f"/admin/{page}").status_code
            times.append(time.process_time() - began)
        print(f"/admin/{page:<34} {status}  {min(times) * 1000:6.0f} ms of CPU  {len(queries):3} queries")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ASKDATA_HOME=f"{folder}/home", DJANGO_SETTINGS_MODULE="askdata.settings")
        django.setup()
        with closing(sqlite3.connect(f"{folder}/wide.db")) as database:
            database.execute(f"CREATE TABLE t0 ({', '.join(f'c{n} INTEGER' for n in range(COLUMNS))})")
        measure(f"{folder}/wide.db")
