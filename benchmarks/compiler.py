"""Compiles the same requests with AskData and with MetricFlow, then with 2,000 metrics and 500 datasets.

    uv run --with metricflow==0.214.0 python -m benchmarks compiler

Both sides go from a request to SQL text, and every request has a period of its own, so that no cache can answer it.
"""

import logging
from datetime import date, datetime, time, timedelta
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import yaml

from askdata.demo.dictionary import FOLDER
from askdata.demo.warehouse import ensure_warehouse
from benchmarks.timing import timed
from metadata.catalog import Catalog, Column, Kind, Table
from metadata.connectors import ConnectionSettings, connect
from metrics.bundle.reading import read_bundle
from metrics.compiler.compiling import compile_request
from metrics.compiler.context import Context
from metrics.compiler.model import SemanticModel
from metrics.definitions import Definitions
from metrics.query import MetricQuery

TODAY = date(2026, 5, 13)
ROUNDS = 30
CHANNEL = "{{ Dimension('sale__channel') }} = 'app'"

# Each request in our words, and in MetricFlow's.
REQUESTS = {
    "a total": ({"measures": ["gmv"]}, {"metric_names": ["gmv"]}),
    "by month": (
        {"measures": ["gmv"], "grain": "month"},
        {"metric_names": ["gmv"], "group_by_names": ["metric_time__month"]},
    ),
    "top 5, filtered": (
        {
            "measures": ["gmv"],
            "group_by": ["category"],
            "filters": [{"dimension": "channel", "values": ["app"]}],
            "ranking": {"limit": 5},
        },
        {
            "metric_names": ["gmv"],
            "group_by_names": ["product__category"],
            "where_constraints": [CHANNEL],
            "order_by_names": ["-gmv"],
            "limit": 5,
        },
    ),
    "two joins away": (
        {"measures": ["sales"], "group_by": ["province"]},
        {"metric_names": ["sales"], "group_by_names": ["sale__province__province_name"]},
    ),
    "a ratio": (
        {"measures": ["average_order_value"], "group_by": ["channel"]},
        {"metric_names": ["average_order_value"], "group_by_names": ["sale__channel"]},
    ),
    "across facts": (
        {"measures": ["refund_rate"], "grain": "month"},
        {"metric_names": ["refund_rate"], "group_by_names": ["metric_time__month"]},
    ),
    "year on year": (
        {"measures": ["gmv"], "grain": "month", "comparison": {"against": "year"}},
        {"metric_names": ["gmv", "gmv_growth"], "group_by_names": ["metric_time__month"]},
    ),
}


def demo():
    bundle, _root = read_bundle((FOLDER / "bundle.yaml").read_bytes(), lambda bundle: ())
    with TemporaryDirectory() as folder:
        path = Path(folder) / "demo.duckdb"
        ensure_warehouse(path, TODAY)
        connector = connect(ConnectionSettings.from_url(f"duckdb:///{path}"))
        catalog = connector.read_catalog(60)
        connector.close()
    return bundle.definitions, catalog


def enlarged(definitions, catalog):
    """With more facts that join the demo's own datasets, each with dimensions and metrics."""
    content = {name: list(entries) for name, entries in definitions if name in ("datasets", "dimensions", "metrics")}
    kinds = dict.fromkeys(("id", "order_id", "amount"), Kind.INTEGER) | {"day": Kind.DATE, "sort": Kind.TEXT}
    names = [f"fact_{number}" for number in range(500 - len(definitions.datasets))]
    for name in names:
        joins = [{"to": "orders", "columns": {"order_id": "order_id"}}]
        content["datasets"].append({"name": name, "table": name, "key": ["id"], "joins": joins})
        content["dimensions"].append({"name": f"{name}_day", "dataset": name, "sql": "day", "type": "time"})
        content["dimensions"].append({"name": f"{name}_sort", "dataset": name, "sql": "sort"})
    for number in range(2000 - len(definitions.metrics)):
        name = names[number % len(names)]
        caliber = {"dataset": name, "aggregate": f"SUM(amount + {number})", "time": f"{name}_day"}
        calibers = [{"name": "only", "level": "company_standard", **caliber}]
        content["metrics"].append({"name": f"metric_{number}", "calibers": calibers})
    tables = [Table(name, tuple(Column(*column) for column in kinds.items())) for name in names]
    return Definitions(**definitions.model_dump() | content), Catalog(catalog.engine, (*catalog.tables, *tables))


def askdata_compiler(definitions, catalog):
    model, context = SemanticModel(definitions, catalog), Context(TODAY, look_up=None)

    def compile_one(name, start, end):
        fields = REQUESTS[name][0]
        measures = [{"metric": metric} for metric in fields["measures"]]
        request = MetricQuery(**fields | {"measures": measures, "period": {"start": start, "end": end}})
        return compile_request(request, model, context).query.sql("duckdb", copy=False, pretty=True)

    return compile_one


def metricflow_compiler():
    from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest
    from metricflow.protocols.sql_client import SqlEngine
    from metricflow.sql.render.duckdb_renderer import DuckDbSqlPlanRenderer
    from metricflow_semantic_interfaces.parsing import dir_to_model
    from metricflow_semantics.model.semantic_manifest_lookup import SemanticManifestLookup

    logging.disable(logging.WARNING)
    entries = yaml.safe_load(Path(__file__).with_name("compiler_metricflow.yaml").read_text())
    file = dir_to_model.YamlConfigFile(filepath="demo.yaml", contents=yaml.safe_dump_all(entries))
    manifest = dir_to_model.parse_yaml_files_to_validation_ready_semantic_manifest([file]).semantic_manifest
    client = SimpleNamespace(sql_engine_type=SqlEngine.DUCKDB, sql_plan_renderer=DuckDbSqlPlanRenderer())
    engine = MetricFlowEngine(SemanticManifestLookup(manifest), client)

    def compile_one(name, start, end):
        start, end = datetime.combine(start, time()), datetime.combine(end, time())
        request = MetricFlowQueryRequest.create(
            **REQUESTS[name][1], time_constraint_start=start, time_constraint_end=end
        )
        return engine.explain(request).sql_statement.sql

    return compile_one


def milliseconds(compilers):
    """The median for each compiler and request. They take shuffled turns, so that a busy machine slows all alike."""
    timings = {(compiler, name): [] for compiler in compilers for name in REQUESTS}
    for turn in range(ROUNDS):
        start = date(2025, 1, 1) - timedelta(days=31 * turn)
        for compiler, name in Random(turn).sample(list(timings), len(timings)):
            timings[compiler, name] += timed(partial(compilers[compiler], name, start, date(2025, 12, 31)))
    return {key: median(values) for key, values in timings.items()}


def main():
    definitions, catalog = demo()
    compilers = {
        "MetricFlow": metricflow_compiler(),
        "AskData": askdata_compiler(definitions, catalog),
        "2,000 metrics": askdata_compiler(*enlarged(definitions, catalog)),
    }
    times = milliseconds(compilers)
    overall = {compiler: median(times[compiler, name] for name in REQUESTS) for compiler in compilers}
    print(f"{'ms':18}" + "".join(f"{compiler:>15}" for compiler in compilers))
    for name in REQUESTS:
        print(f"{name:18}" + "".join(f"{times[compiler, name]:15.2f}" for compiler in compilers))
    print(f"{'median':18}" + "".join(f"{value:15.2f}" for value in overall.values()))
    print(f"{overall['MetricFlow'] / overall['AskData']:.1f} times as fast as MetricFlow")
    print(f"{overall['2,000 metrics'] / overall['AskData']:.2f} times as long with 2,000 metrics and 500 datasets")


if __name__ == "__main__":
    main()
