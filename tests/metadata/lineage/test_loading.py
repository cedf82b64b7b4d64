import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from metadata.lineage.loading import coverage_of
from metadata.lineage.naming import lineage_name
from metadata.lineage.reading import Schema, parse_script
from metadata.models import LineageEdge, TaskRun
from metadata.sources import refresh
from tests.sources import run_script

SCRIPT = "-- 每日汇总\nINSERT INTO daily SELECT SUM(amount) AS 金额 FROM main.Orders;\n"


def run(*arguments):
    call_command(*map(str, arguments), stdout=(printed := StringIO()))
    return printed.getvalue()


def arrows():
    return {str(edge) for edge in LineageEdge.objects.exclude(to_column="")}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_script_loads_in_any_usual_encoding(source, tmp_path, encoding):
    (tmp_path / "daily.sql").write_bytes(SCRIPT.replace("\n", "\r").encode(encoding))
    assert "1 of 1 (100.0%)" in run("load_etl", "shop", tmp_path)
    assert arrows() == {"orders.amount → daily.金额"}


def test_a_script_that_does_not_parse_is_listed_with_its_line_and_the_rest_load(source, tmp_path):
    (etl := tmp_path / "etl" / "sub").mkdir(parents=True)
    (etl / "good.sql").write_text(SCRIPT, encoding="utf-8")
    (etl / "hive.sql").write_text("FROM orders INSERT OVERWRITE TABLE ids SELECT id WHERE placed_on > '${day}'")
    (etl / "bad.sql").write_text("INSERT INTO other\nSELECT amount\nFROM orders WHERE )")
    (etl / "image.sql").write_bytes(b"\x00\x01\x02")
    printed = run("load_etl", "shop", etl.parent)
    assert all(part in printed for part in ("2 of 4 (50.0%)", "sub/bad.sql: line 3:", "sub/image.sql: The file is not"))
    assert arrows() == {"orders.amount → daily.金额", "orders.id → ids.id", "orders.amount → other.*"}
    (etl / "bad.sql").unlink()
    run("load_etl", "shop", etl.parent)
    assert (coverage_of(source).scripts, len(arrows())) == (4, 3)
    run("load_etl", "shop", etl.parent, "--prune")
    assert (coverage_of(source).scripts, len(arrows())) == (3, 2)
    for wrong in ([tmp_path / "nowhere", "--prune"], [etl, "--dialect", "hivee"]):
        with pytest.raises(CommandError):
            run("load_etl", "shop", *wrong)
    assert coverage_of(source).scripts == 3


def test_views_come_and_go_with_each_sync(source):
    run_script(source.address, "CREATE VIEW big AS SELECT amount * 2 AS twice FROM orders")
    refresh(source)
    assert arrows() == {"orders.amount → big.twice"}
    run_script(source.address, "DROP VIEW big")
    refresh(source)
    assert arrows() == set()


def test_each_engine_gives_its_views_in_a_form_that_parses(warehouse):
    warehouse.create("sales", {"amount": "integer", "kind": "integer"})
    warehouse.execute("CREATE VIEW paid AS SELECT amount * 2 AS twice FROM sales WHERE kind = 1")
    catalog = warehouse.catalog()
    [sql] = [sql for name, sql in warehouse.connector.read_views().items() if lineage_name(catalog, name) == "paid"]
    parsed = parse_script(sql, warehouse.dialect, Schema.of(catalog), target="paid")
    assert {(e.from_table, e.from_column, e.to_table, e.to_column) for e in parsed.edges} == {
        ("sales", "amount", "paid", "twice"),
        ("sales", "kind", "paid", ""),
    }


def node(name, sql, needs=(), materialized="table"):
    fields = {"unique_id": f"model.p.{name}", "resource_type": "model", "name": name, "schema": "main"}
    needs = {"nodes": [f"model.p.{each}" for each in needs]}
    return fields | {"compiled_code": sql, "depends_on": needs, "config": {"materialized": materialized}}


def test_dbt_gives_lineage_tasks_and_runs(source, tmp_path):
    nodes = [
        node("base", 'select amount from "db"."main"."orders"') | {"meta": {"owner": "finance"}},
        node("inner", "select * from main.base", ["base"], "ephemeral"),
        node("top", "with i as (select * from main.base) select sum(amount) as total from i", ["inner"]),
        node("fresh", None),
    ]
    manifest = {"metadata": {"dbt_schema_version": "x/manifest/v12"}, "nodes": {n["unique_id"]: n for n in nodes}}
    results = {
        "metadata": {"dbt_schema_version": "x/run-results/v6", "generated_at": "2026-05-13T02:00:00Z"},
        "results": [
            {"unique_id": "model.p.base", "status": "error", "message": "disk full"},
            {"unique_id": "model.p.top", "status": "skipped"},
            {"unique_id": "test.p.unique", "status": "pass"},
        ],
    }
    files = [tmp_path / "a.json", tmp_path / "b.json"]
    for file, content in zip(files, (manifest, results), strict=True):
        file.write_text(json.dumps(content))
    for _again in range(2):
        assert "model.p.fresh: The manifest has no compiled SQL" in run("load_dbt", "shop", *files)
    assert arrows() == {"orders.amount → base.amount", "base.amount → top.total"}
    assert [(t.name, t.owner) for t in source.tasks.get(name="model.p.top").depends_on.all()] == [
        ("model.p.base", "finance")
    ]
    assert sorted(TaskRun.objects.values_list("status", "message")) == [("failed", "disk full"), ("skipped", "")]
    files[1].write_text(json.dumps(results | {"args": {"which": "compile"}}))
    with pytest.raises(CommandError, match="loads no data"):
        run("load_dbt", "shop", files[1])
