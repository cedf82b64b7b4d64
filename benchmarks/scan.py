"""Runs compiled SQL and well-written direct SQL over 10 million rows, on DuckDB and on ClickHouse (through chDB).

    uv run --group clickhouse python -m benchmarks scan

The compiled time includes any look-up of dates. The two must give the same rows.
"""

from contextlib import closing
from datetime import date
from functools import partial
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from sqlglot import transpile

from benchmarks.timing import timed
from metadata import guard
from metadata.access.policy import Policy
from metadata.catalog import Engine
from metrics.compiler.compiling import compile_request
from metrics.compiler.context import Context
from metrics.compiler.model import SemanticModel
from metrics.definitions import Definitions
from metrics.query import MetricQuery
from tests.clickhouse_front import ClickHouseFront
from tests.engines import Warehouse

SETUP = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
TODAY = date(2026, 1, 15)
ROUNDS = 9


def compiled_runner(warehouse, model, request):
    """The statements that answer the request, compiled beforehand so that only the engine is timed."""
    statements = []

    def run(query):
        statements.append(guard.check(query, model.catalog, Policy.unrestricted(), limit=501).sql)
        return warehouse.rows(statements[-1])

    compiled = compile_request(request, model, Context(TODAY, run))
    run(compiled.query)
    return lambda: compiled.rows([warehouse.rows(sql) for sql in statements][-1])


def same(one, other):
    def is_same(a, b):
        return str(a)[:10] == str(b)[:10] if isinstance(a, date | str | None) else isclose(a, b, rel_tol=1e-9)

    return len(one) == len(other) and all(all(map(is_same, a, b)) for a, b in zip(one, other, strict=True))


def best_times(*runners):
    """They take turns, so that a busy machine slows all alike."""
    rounds = ([timed(run)[0] for run in runners] for _ in range(ROUNDS))
    return map(min, zip(*rounds, strict=True))


def measure(warehouse):
    warehouse.execute(*SETUP["tables"][warehouse.engine])
    model = SemanticModel(Definitions(**SETUP["definitions"]), warehouse.catalog())
    print(f"{warehouse.engine:24}{'compiled ms':>12}{'direct ms':>12}{'ratio':>8}")
    for name, case in SETUP["cases"].items():
        direct = case.get(warehouse.engine) or transpile(case["duckdb"], "duckdb", warehouse.dialect)[0]
        runners = compiled_runner(warehouse, model, MetricQuery(**case["request"])), partial(warehouse.rows, direct)
        if not same(*(run() for run in runners)):
            raise SystemExit(f"{name}: the compiled and the direct SQL give different rows")
        ours, theirs = best_times(*runners)
        print(f"{name:24}{ours:12.1f}{theirs:12.1f}{ours / theirs:8.2f}")
    warehouse.drop()


def main():
    with TemporaryDirectory() as folder:
        measure(Warehouse(Engine.DUCKDB, Path(folder)))
        with closing(ClickHouseFront(Path(folder) / "clickhouse")) as front:
            measure(Warehouse(Engine.CLICKHOUSE, Path(folder), front.url))


if __name__ == "__main__":
    main()
