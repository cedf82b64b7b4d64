"""What every engine must do alike."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import islice

import pytest

from metadata.catalog import Engine, ForeignKey, Kind
from metadata.connectors import Cancel, EngineFailure, connect
from metadata.problems import Code, Refusal

KINDS = [kind for kind in Kind if kind is not Kind.OTHER]
CELLS = (
    "𠮷野家 Xi'an 100% \\ %s {x} ?;",
    9007199254740993,
    Decimal("1234567890123456.78"),
    4.5e30,
    True,
    date(2024, 2, 29),
    datetime(2024, 4, 30, 23, 59, 59, 500000),
    datetime(2024, 4, 30, 16, 30, tzinfo=UTC),
)
ENDLESS = "SELECT MAX(a.n + b.n + c.n + d.n) AS endless FROM numbers a, numbers b, numbers c, numbers d"
BILLIONS = "SELECT a.n AS endless, b.n, c.n FROM numbers a, numbers b, numbers c"
RUNNING = {
    Engine.POSTGRESQL: "pg_stat_activity WHERE state = 'active' AND datname = current_database() AND query",
    Engine.MYSQL: "information_schema.processlist WHERE db = DATABASE() AND info",
    Engine.CLICKHOUSE: "system.processes WHERE current_database = currentDatabase() AND query",
}


@pytest.fixture(scope="module", autouse=True)
def tables(warehouse):
    warehouse.create("numbers", {"n": Kind.INTEGER}, [(n,) for n in range(2500)], key=["n"])
    warehouse.create("cells", {f"a_{kind}": kind for kind in KINDS}, [CELLS, (None,) * len(KINDS)])


def refusal_of(warehouse, sql, timeout=30, cancel=None):
    with pytest.raises(Refusal) as caught, warehouse.connector.run(sql, timeout=timeout, cancel=cancel) as rows:
        for _ in rows:
            pass
    return caught.value


def wait_until_running(warehouse, count):
    if warehouse.engine not in RUNNING:
        return
    for _ in range(200):
        sql = f"SELECT COUNT(*) FROM {RUNNING[warehouse.engine]} LIKE CONCAT('%AS end', 'less%')"
        if warehouse.rows(sql) == [(count,)]:
            return
        time.sleep(0.05)
    pytest.fail(f"The server never had {count} endless queries running")


def test_cells_are_plain_and_exact(warehouse):
    expected = list(CELLS)
    if warehouse.engine is Engine.SQLITE:
        expected[2], expected[5:] = float(CELLS[2]), map(str, CELLS[5:])
    if warehouse.engine in (Engine.SQLITE, Engine.MYSQL):
        expected[4] = 1
    [row] = warehouse.rows("SELECT * FROM cells WHERE a_text IS NOT NULL")
    assert [(type(cell), cell) for cell in row] == [(type(cell), cell) for cell in expected]
    assert warehouse.rows("SELECT * FROM cells WHERE a_text IS NULL") == [(None,) * len(KINDS)]


def test_no_rows_still_has_columns_and_kinds(warehouse):
    kinds = [Kind.INTEGER if (warehouse.engine, kind) == (Engine.MYSQL, Kind.BOOLEAN) else kind for kind in KINDS]
    assert [column.kind for column in warehouse.catalog().table("cells").columns] == kinds
    for nothing in ("WHERE a_integer = 1", "LIMIT 0"):
        with warehouse.connector.run(f"SELECT * FROM cells {nothing}", timeout=30) as rows:
            assert list(rows) == []
            assert [column.name for column in rows.columns] == [f"a_{kind}" for kind in KINDS]
            assert warehouse.engine is Engine.SQLITE or [column.kind for column in rows.columns] == kinds


def test_percent_and_backslash_in_sql_are_text(warehouse):
    literal = warehouse.literal(CELLS[0])
    assert warehouse.rows(f"SELECT {literal}, COUNT(*) FROM cells WHERE a_text = {literal}") == [(CELLS[0], 1)]


def test_columns_with_one_name_stay_apart(warehouse):
    assert warehouse.rows("SELECT SUM(n), SUM(n + 1), SUM(n) FROM numbers WHERE n < 3") == [(3, 6, 3)]


def test_absent_values_are_null(warehouse):
    empty = "SELECT SUM(n), MAX(n), AVG(n), COUNT(*), COUNT(n), COUNT(DISTINCT n) FROM numbers WHERE n < 0"
    assert warehouse.rows(empty) == [(None, None, None, 0, 0, 0)]
    unmatched = "SELECT b.n FROM numbers a LEFT JOIN numbers b ON b.n = a.n + 2500 WHERE a.n = 1"
    assert warehouse.rows(unmatched) == [(None,)]


@pytest.mark.parametrize(("operator", "count"), [("UNION", 2), ("INTERSECT", 1), ("EXCEPT", 1)])
def test_set_operations_are_distinct(warehouse, operator, count):
    assert len(warehouse.rows(f"SELECT n % 2 FROM numbers {operator} SELECT n * 0 FROM numbers")) == count


def test_small_averages_keep_their_digits(warehouse):
    [(average,)] = warehouse.rows("SELECT AVG(CASE WHEN n = 0 THEN 1 ELSE 0 END) FROM numbers WHERE n < 2400")
    assert math.isclose(average, 1 / 2400)


def test_only_zoned_times_move_to_the_sources_zone(warehouse):
    with (
        closing(connect(replace(warehouse.settings, time_zone="Asia/Shanghai"))) as connector,
        connector.run("SELECT a_datetime, a_instant FROM cells WHERE a_integer > 0", timeout=30) as rows,
    ):
        [(naive, zoned)] = rows
    assert str(naive) == "2024-04-30 23:59:59.500000"
    assert str(zoned) == (str(CELLS[-1]) if warehouse.engine is Engine.SQLITE else "2024-05-01 00:30:00+08:00")


@pytest.mark.parametrize("count", [1, 1999, 2000, 2001, 2500])
def test_every_row_arrives_once(warehouse, count):
    assert warehouse.rows(f"SELECT n FROM numbers ORDER BY n LIMIT {count}") == [(n,) for n in range(count)]


@pytest.mark.parametrize(
    "sql",
    [
        "INSERT INTO numbers VALUES (-1)",
        "DELETE FROM numbers WHERE n = 0",
        "DROP TABLE numbers",
        "CREATE TEMPORARY TABLE made (n INTEGER)",
        "SELECT 1; DROP TABLE numbers",
        "COMMIT; DROP TABLE numbers",
    ],
)
def test_nothing_can_be_written(warehouse, sql):
    assert refusal_of(warehouse, sql).problem.code in (Code.NOT_READ_ONLY, Code.QUERY_FAILED)
    assert warehouse.rows("SELECT COUNT(*) FROM numbers") == [(2500,)]


def test_time_limit_stops_the_query_on_the_server(warehouse):
    assert refusal_of(warehouse, ENDLESS, timeout=0.2).problem.code is Code.TIMEOUT
    wait_until_running(warehouse, 0)
    assert warehouse.rows("SELECT 1") == [(1,)]


def test_time_limit_holds_while_rows_stream(warehouse):
    assert refusal_of(warehouse, BILLIONS, timeout=0.2).problem.code is Code.TIMEOUT
    wait_until_running(warehouse, 0)


def test_cancel_stops_the_query_on_the_server(warehouse):
    cancel = Cancel()
    with ThreadPoolExecutor() as pool:
        refused = pool.submit(refusal_of, warehouse, ENDLESS, 20, cancel)
        wait_until_running(warehouse, 1)
        threading.Timer(0.05, cancel.cancel).start()
    assert refused.result().problem.code is Code.CANCELLED
    wait_until_running(warehouse, 0)
    assert refusal_of(warehouse, "SELECT 1", cancel=cancel).problem.code is Code.CANCELLED


def test_leaving_early_stops_a_huge_result(warehouse):
    with warehouse.connector.run(BILLIONS, timeout=600) as rows:
        assert len(list(islice(rows, 1001))) == 1001
    wait_until_running(warehouse, 0)
    with pytest.raises(RuntimeError):
        list(rows)
    assert warehouse.rows("SELECT 1") == [(1,)]


def test_a_failure_midway_is_not_the_end_of_the_rows(warehouse):
    fault = {
        Engine.SQLITE: "abs(-9223372036854775807 - a.n / 100)",
        Engine.DUCKDB: "CASE WHEN a.n = 100 AND b.n = 100 THEN error('fault') END",
        Engine.POSTGRESQL: "1 / (ABS(a.n - 100) + ABS(b.n - 100))",
        Engine.MYSQL: "9223372036854775807 + (a.n = 20 AND b.n = 20)",
        Engine.CLICKHOUSE: "throwIf(a.n = 100 AND b.n = 100)",
    }[warehouse.engine]
    assert refusal_of(warehouse, f"SELECT {fault} FROM numbers a, numbers b").problem.code.is_fault


@pytest.mark.parametrize("sql", ["SELECT marker FROM numbers", "SELECT n FROM marker"])
def test_the_engines_words_are_kept_apart(warehouse, sql):
    failure = refusal_of(warehouse, sql)
    assert isinstance(failure, EngineFailure)
    assert failure.problem.code is Code.NOT_FOUND
    assert "marker" in failure.detail
    assert "marker" not in f"{failure} {failure!r} {failure.__cause__}"
    with pytest.raises(EngineFailure):
        warehouse.connector.estimate(sql, 30)


def test_threads_get_their_own_rows(warehouse):
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda n: warehouse.rows(f"SELECT n FROM numbers WHERE n = {n}"), range(18)))
    assert results == [[(n,)] for n in range(18)]


def test_estimate_counts_stored_rows_without_running(warehouse):
    if analyze := {Engine.POSTGRESQL: "ANALYZE numbers", Engine.MYSQL: "ANALYZE TABLE numbers"}.get(warehouse.engine):
        warehouse.execute(analyze)
    expected = None if warehouse.engine is Engine.SQLITE else pytest.approx(10_000, rel=0.8)
    assert warehouse.connector.estimate(ENDLESS, 30) == expected


def test_the_connection_test_warns_of_an_account_that_can_write(warehouse):
    report = warehouse.connector.test()
    assert any(char.isdigit() for char in report.version)
    assert report.can_write == any("can change data" in text for text in report.warnings) == bool(warehouse.server_url)


def test_catalog_has_names_and_views(warehouse):
    warehouse.create("门店销售", {"order": Kind.INTEGER, "实收金额（元）": Kind.DECIMAL, "100%": Kind.TEXT})
    warehouse.execute("CREATE VIEW doubled AS SELECT n * 2 AS twice FROM numbers")
    catalog = warehouse.catalog()
    assert catalog.engine is warehouse.engine
    assert [column.name for column in catalog.table("门店销售").columns] == ["order", "实收金额（元）", "100%"]
    assert [table.full_name for table in catalog.tables if table.is_view] == ["doubled"]
    assert catalog.table("doubled").column("twice").kind is Kind.INTEGER
    assert catalog.tables == warehouse.catalog().tables


def test_catalog_has_keys_in_their_order(warehouse):
    if warehouse.engine is Engine.CLICKHOUSE:
        assert warehouse.catalog().table("numbers").primary_key == ()  # a sorting key is not unique
        return
    warehouse.execute(
        "CREATE TABLE parent (a INTEGER NOT NULL, b INTEGER NOT NULL, PRIMARY KEY (b, a))",
        "CREATE TABLE child (x INTEGER, y INTEGER, FOREIGN KEY (y, x) REFERENCES parent (b, a))",
    )
    parent, child = map(warehouse.catalog().table, ["parent", "child"])
    assert parent.primary_key == ("b", "a")
    assert child.foreign_keys == (ForeignKey(("y", "x"), "parent", ("b", "a")),)
    assert (parent.column("a").nullable, child.column("x").nullable) == (False, True)
