"""Loading, publishing and editing definitions, on a small bundle and on one with 2,000 metrics and 500 datasets."""

import os
import sqlite3
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import django
import yaml

MANY_VALUES = 450_000


def report(what: str, work: Callable[[], object], runs: int = 1) -> None:
    times = []
    for _run in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    print(f"  {what:<34}{min(times) * 1000:>10.1f} ms")


def write_source(folder: Path, name: str, datasets: int, rows: int) -> Path:
    """Tables in chains of five, each with two dimensions and four metrics. The first has `rows` distinct labels."""
    bundle: dict[str, list[object]] = {"datasets": [], "dimensions": [], "metrics": []}
    with closing(sqlite3.connect(folder / f"{name}.sqlite")) as database, database:
        for n in range(datasets):
            table = f"t{n}"
            database.execute(f"CREATE TABLE {table} (id INTEGER, up INTEGER, label TEXT, day DATE, amount REAL)")
            content = ((row, f"商品 {row} 号") for row in range(10 if n else rows))
            database.executemany(f"INSERT INTO {table} VALUES (?, 1, ?, '2026-01-01', 1)", content)
            joins = [{"to": f"t{n - 1}", "columns": {"up": "id"}}] if n % 5 else []
            bundle["datasets"].append({"name": table, "table": table, "key": ["id"], "joins": joins})
            bundle["dimensions"].append({"name": f"label{n}", "dataset": table, "sql": "label"})
            bundle["dimensions"].append({"name": f"day{n}", "dataset": table, "sql": "day", "type": "time"})
            for factor in range(4):
                caliber = {"name": "c", "level": "company_standard", "dataset": table, "time": f"day{n}"}
                caliber |= {"aggregate": f"SUM(amount * {factor})", "filter": f"up > {factor}"}
                bundle["metrics"].append(
                    {"name": f"m{n}_{factor}", "names": [f"m {n} {factor}"], "calibers": [caliber]}
                )
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump({"format": 1, "source": name, **bundle}))
    return path


def measure(folder: Path, name: str, datasets: int, rows: int) -> None:
    from agents.releases.current import published
    from evaluation.publishing import publish
    from metadata.sources import add_source
    from metrics.admin.status import problems_of
    from metrics.admin.trial import try_edit
    from metrics.bundle.loading import dump_bundle, open_bundle, save_bundle
    from metrics.models import Caliber
    from metrics.values import dimension_values

    path = write_source(folder, name, datasets, rows)
    source = add_source(name, f"sqlite:///{path.with_suffix('.sqlite')}")
    print(f"{datasets} datasets, {datasets * 4} metrics, {rows:,} values in one dimension")
    report("read and check", partial(open_bundle, path))
    bundle = open_bundle(path)
    report("save the drafts", partial(save_bundle, bundle))
    report("save them again", partial(save_bundle, bundle))
    report("publish", partial(publish, [bundle.content.definitions]))
    report("dump", partial(dump_bundle, source))
    calibers = list(Caliber.objects.filter(metric__source=source).select_related("metric__source")[:100])
    report("status of a page of calibers", partial(problems_of, calibers), 3)
    report("check one edit", partial(try_edit, source, calibers[:1]), 2)
    report("published(), each request", published, 20)
    definitions = published().definitions[name]
    tracemalloc.start()
    dimension_values(source, definitions)
    print(f"  {'memory that the values hold':<34}{tracemalloc.get_traced_memory()[0] / 2**20:>10.1f} MB")
    tracemalloc.stop()
    report("dimension_values(), each request", partial(dimension_values, source, definitions), 20)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("ASKDATA_DATABASE_URL", None)
        os.environ |= {"ASKDATA_HOME": f"{folder}/home", "DJANGO_SETTINGS_MODULE": "askdata.settings"}
        django.setup()
        from askdata.management.base import prepare_home

        prepare_home()
        measure(Path(folder), "small", 10, 100)
        measure(Path(folder), "large", 500, MANY_VALUES)


if __name__ == "__main__":
    main()
