"""Reading a large catalog, and streaming a large result, on each engine.

    eval "$(scripts/servers env)" && uv run python -m benchmarks snapshot [ENGINE...]

Each result is read in a new process. Extra memory is the rise in its peak, which includes an embedded engine's own.
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from multiprocessing import get_context
from pathlib import Path

from metadata.catalog import Engine, Kind
from metadata.connectors import ConnectionSettings, connect
from tests.clickhouse_front import ClickHouseFront
from tests.engines import Warehouse

COLUMNS = ", ".join(f"measure_{number} DECIMAL(18, 2)" for number in range(8))
# Ten million rows, from a table of a thousand.
LARGE_RESULT = "SELECT a.n * 10000 + b.n * 10 + c.n, a.label, b.n FROM seed a, seed b, seed c WHERE c.n < 10"


def time_catalog(warehouse: Warehouse, tables: int) -> float:
    storage = " ENGINE = Memory" if warehouse.engine is Engine.CLICKHOUSE else ""
    key = "" if storage else " PRIMARY KEY"
    warehouse.execute(
        *(f"CREATE TABLE t{n} (id INTEGER{key}, name VARCHAR(40), {COLUMNS}){storage}" for n in range(tables))
    )
    started = time.perf_counter()
    catalog = warehouse.connector.read_catalog(600)
    assert len(catalog.tables) == tables + 1
    return time.perf_counter() - started


def stream(url: str) -> tuple[int, float, float]:
    """Rows, seconds and extra megabytes."""
    with closing(connect(ConnectionSettings.from_url(url))) as connector:
        connector.test()
        before, started = peak_megabytes(), time.perf_counter()
        with connector.run(LARGE_RESULT, timeout=3600) as rows:
            count = sum(map(len, rows.batches()))
        return count, time.perf_counter() - started, peak_megabytes() - before


def peak_megabytes() -> float:
    # Not getrusage, whose peak a new process inherits from its parent. Linux only.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def measure(engine: Engine, tables: int) -> str:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = os.environ.get(f"ASKDATA_TEST_{engine.name}_URL")
        if not url and engine is Engine.CLICKHOUSE:
            url = stack.enter_context(closing(ClickHouseFront(folder))).url
        if not url and engine in (Engine.POSTGRESQL, Engine.MYSQL):
            return "no server"
        warehouse = Warehouse(engine, folder, url)
        stack.callback(warehouse.drop)
        warehouse.create("seed", {"n": Kind.INTEGER, "label": Kind.TEXT}, [(n, f"label {n}") for n in range(1000)])
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as process:
            count, seconds, extra = process.submit(stream, warehouse.url).result()
        catalog = time_catalog(warehouse, tables)
        return f"{tables:,} tables in {catalog:.2f} s; {count:,} rows in {seconds:.1f} s and {extra:.0f} MB extra"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*", type=Engine, default=list(Engine))
    parser.add_argument("--tables", type=int, default=5000)
    arguments = parser.parse_args()
    for chosen in arguments.engines:
        print(f"{chosen:<11}", measure(chosen, arguments.tables), flush=True)
