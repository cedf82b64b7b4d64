"""Small tables whose right answers can be worked out by eye, on every engine."""

from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial

import pytest

from metadata.catalog import Engine, Kind
from metadata.problems import Refusal
from metrics.definitions import Definitions

INTEGER, TEXT = Kind.INTEGER, Kind.TEXT
TABLES = {
    "orders": (
        {"id": INTEGER, "amount": Kind.DECIMAL, "day": Kind.DATE, "order": TEXT, "big": INTEGER},
        [
            (1, Decimal(5), date(2024, 1, 30), "b", 2**62),
            (2, Decimal(5), date(2024, 1, 31), "a", 1),
            (3, Decimal(20), date(2024, 2, 10), "c", None),
            (4, Decimal(70), date(2024, 2, 29), None, None),
            (5, Decimal(8), date(2025, 2, 28), "a", None),
            (6, Decimal(3), date(2024, 2, 28), "a", None),
        ],
    ),
    "items": ({"order_id": INTEGER, "n": INTEGER}, [(4, 1), (4, 2), (4, 3)]),
    "payments": ({"order_id": INTEGER, "n": INTEGER}, [(4, 1), (4, 2)]),
    "events": (
        {"id": INTEGER, "zoned": Kind.INSTANT, "naive": Kind.DATETIME, "iso": TEXT, "epoch": TEXT},
        [(1, datetime(2024, 4, 30, 16, 30, tzinfo=UTC), datetime(2024, 4, 30, 20), "2024-04-30 20:00", "1714494600")],
    ),
    "ledger": (
        {"money": Kind.DECIMAL, "cents": INTEGER},
        [(Decimal("1234567890123456.78"), 2**53), (Decimal("0.01"), 1)],
    ),
    "fees": ({"order_id": INTEGER, "fee": Kind.DECIMAL}, [(1, Decimal(3)), (3, Decimal("3.3"))]),
    "tiers": (
        {"id": INTEGER, "tier": TEXT, "since": TEXT, "till": INTEGER},
        [(4, "old", "2020-01-01", 20240229), (4, "new", "2024-02-29", 99991231), (3, "first", None, 20240211)],
    ),
}


def metric(name, dataset, aggregate, time=None):
    caliber = {"name": "only", "level": "company_standard", "dataset": dataset, "aggregate": aggregate, "time": time}
    return {"name": name, "calibers": [caliber]}


def formula(name, text):
    return {"name": name, "calibers": [{"name": "only", "level": "company_standard", "formula": text}]}


TO_ORDERS = [{"to": "orders", "columns": {"order_id": "id"}}]
CLOCKS = {"zoned": None, "naive": None, "iso": None, "epoch": "epoch_s"}
DEFINITIONS = Definitions(
    source="small",
    time_zone="Asia/Shanghai",
    datasets=[
        {"name": "orders", "table": "orders", "joins": [{"to": "tiers", "columns": {"id": "id"}, "as_of": "day"}]},
        {"name": "tiers", "table": "tiers", "key": ["id"], "valid": ["since", "till"]},
        *({"name": name, "table": name, "joins": TO_ORDERS} for name in ("items", "payments", "fees")),
        *({"name": name, "table": name} for name in ("events", "ledger")),
    ],
    dimensions=[
        {"name": "day", "dataset": "orders", "sql": "day", "type": "time"},
        {"name": "order", "dataset": "orders", "sql": "orders.order"},
        {"name": "tier", "dataset": "tiers", "sql": "tier"},
        {"name": "id", "dataset": "orders", "sql": "id", "type": "number"},
        *({"name": n, "dataset": "events", "sql": n, "type": "time", "stored_as": form} for n, form in CLOCKS.items()),
    ],
    metrics=[
        metric("amount", "orders", "SUM(amount)", "day"),
        metric("latest", "orders", "MAX(day)", "day"),
        metric("tiny", "orders", "COUNT(*) / 30000", "day"),
        metric("big", "orders", "SUM(big)"),
        metric("rounded", "orders", "ROUND(SUM(amount), 0)"),
        metric("一个名字很长很长很长很长很长很长很长很长很长很长的指标", "orders", "COUNT(*)", "day"),
        *(metric(name, name, "COUNT(*)", "day") for name in ("orders", "items", "payments")),
        *(metric(f"by_{name}", "events", "COUNT(*)", name) for name in CLOCKS),
        metric("item_cents", "items", "SUM(n)", "day"),
        metric("spread", "orders", "SUM(amount) - SUM(CASE WHEN id > 3 THEN 1 END)", "day"),
        formula("kept", "amount - item_cents / 100"),
        metric("fee", "fees", "SUM(fee)", "day"),
        metric("money", "ledger", "SUM(money)"),
        metric("yuan", "ledger", "SUM(cents) / 100.0"),
    ],
)
FEBRUARY = {"start": "2024-02-01", "end": "2024-02-29", "unit": "month"}
YOY = {"against": "year"}


@pytest.fixture(scope="module")
def small(warehouse, asking):
    for name, (columns, rows) in TABLES.items():
        warehouse.create(name, columns, rows)
    return asking(warehouse, DEFINITIONS)


@pytest.fixture
def rows(small):
    return lambda metrics, **fields: small.ask(measures=[{"metric": name} for name in metrics.split()], **fields).rows


def days(start, end=None):
    return {"start": start, "end": end or start}


def test_joins_inflate_no_total(rows):
    assert rows("amount items payments", period=days("2024-02-29")) == [(70, 3, 2)]
    assert rows("amount items payments", period=days("2024-02-29"), group_by=["order"]) == [(None, 70, 3, 2)]


def test_a_total_over_no_rows_is_null_and_a_count_is_zero(rows):
    assert rows("amount orders", period=days("2020-01-01")) == [(None, 0)]
    assert rows("amount items", period=days("2020-01-01"), comparison=YOY) == [(None, None, None, 0, 0, None)]
    assert rows("amount orders", period=days("2020-01-01"), group_by=["order"]) == []


def test_a_scaled_total_with_no_rows_counts_as_zero_in_a_difference(rows):
    found = rows("kept", period=FEBRUARY, group_by=["order"])
    assert [(order, float(kept)) for order, kept in found] == [(None, 69.94), ("c", 20), ("a", 3)]


def test_a_month_is_compared_with_the_whole_of_a_longer_one(rows):
    assert rows("amount", period=FEBRUARY, comparison={"against": "previous"}) == [(93, 10, 8.3)]


def test_a_series_compares_with_the_bucket_before_and_not_the_row_before(rows):
    asked = {"period": days("2024-02-01", "2025-02-28"), "comparison": {"against": "previous"}, "group_by": ["order"]}
    assert [row[:4] + row[5:7] for row in rows("amount orders", grain="month", **asked)] == [
        (date(2024, 2, 1), None, 70, None, 1, 0),
        (date(2024, 2, 1), "c", 20, None, 1, 0),
        (date(2024, 2, 1), "a", 3, 5, 1, 1),
        (date(2025, 2, 1), "a", 8, None, 1, 0),
    ]
    del asked["group_by"]
    assert [row[2] for row in rows("amount", grain="day", **asked)] == [None, None, 3, None]


def test_the_29th_of_february_counts_in_its_month_but_not_on_the_28th(rows):
    february = {"start": "2025-02-01", "end": "2025-02-28", "unit": "month"}
    assert rows("amount", period=february, comparison=YOY)[0][:2] == (8, 93)
    assert [row[:3] for row in rows("amount", period=february, comparison=YOY, grain="day")] == [
        (date(2025, 2, 28), 8, 3)
    ]


@pytest.mark.parametrize(
    ("clock", "day"), [("zoned", "05-01"), ("epoch", "05-01"), ("naive", "04-30"), ("iso", "04-30")]
)
def test_the_time_zone_is_applied_once_and_only_to_instants(rows, clock, day):
    day = date.fromisoformat(f"2024-{day}")
    assert rows(f"by_{clock}", grain="day") == rows(f"by_{clock}", grain="day", period=days(day)) == [(day, 1)]


@pytest.mark.parametrize("metric", ["orders", *(f"by_{name}" for name in CLOCKS)])
def test_a_period_beyond_an_engines_own_calendar(rows, metric):
    assert rows(metric, period=days("1000-01-01", "9000-12-31")) == rows(metric) != [(0,)]
    assert rows(metric, period=days("2500-01-01", "2500-12-31")) == rows(metric, period=days("1500-01-01")) == [(0,)]


def test_a_daily_average_with_only_an_end_starts_with_the_data(small):
    measures = [{"metric": "amount", "daily_average": True}]
    assert small.ask(measures=measures, period=days("1900-01-01", "2024-01-31")).rows == [(5,)]
    assert small.ask(measures=measures, period=days("2024-01-22", "2024-01-31")).rows == [(1,)]


def test_division_keeps_small_fractions(rows):
    assert float(rows("tiny")[0][0]) == pytest.approx(6 / 30000)


def test_a_figure_has_the_widest_type_in_its_arithmetic(small):
    columns = small.ask(measures=[{"metric": name} for name in ("tiny", "yuan", "kept", "orders", "latest")]).columns
    assert [column.kind for column in columns] == [Kind.FLOAT, Kind.DECIMAL, Kind.DECIMAL, INTEGER, Kind.DATE]


def test_large_integers_stay_whole(rows):
    assert rows("big") == [(2**62 + 1,)]


def test_money_stays_exact_where_the_engine_has_decimals(rows, warehouse):
    ((money, yuan),) = rows("money yuan")
    if warehouse.engine is not Engine.SQLITE:
        assert money == Decimal("1234567890123456.79")
    exact = Decimal(2**53 + 1) / 100
    assert yuan == (pytest.approx(float(exact)) if warehouse.engine in (Engine.SQLITE, Engine.CLICKHOUSE) else exact)


def test_a_figure_may_be_a_date(rows):
    assert rows("items latest", group_by=["order"])[0] == (None, 3, date(2024, 2, 29))
    for asked in ({"thresholds": [{"op": "gt", "value": 2024}]}, {"period": FEBRUARY, "comparison": YOY}):
        with pytest.raises(Refusal, match="not a number"):
            rows("latest", **asked)


@pytest.mark.parametrize(("op", "count"), [("gte", 1), ("eq", 1), ("lt", 0), ("gt", 0)])
def test_growth_that_is_exactly_on_a_threshold_is_on_it(rows, op, count):
    limit = {"on": "growth", "op": op, "value": 0.1}
    assert len(rows("fee", period=FEBRUARY, comparison={"against": "previous"}, thresholds=[limit])) == count


def test_a_shares_total_takes_in_the_groups_whose_own_figure_is_null(rows):
    assert rows("spread", group_by=["order"], share={})[0] == (None, 69, pytest.approx(69 / 108))


def test_a_rounded_total_has_shares(rows):
    assert rows("rounded", group_by=["order"], share={})[0] == (None, 70, pytest.approx(70 / 111))


def test_names_may_be_keywords_or_longer_than_an_engine_allows(rows):
    long = "一个名字很长很长很长很长很长很长很长很长很长很长的指标"
    assert rows(long, period=FEBRUARY, comparison=YOY, group_by=["order"], share={})[0] == (None, 1, 0, None, 1 / 3)


def test_a_history_row_holds_from_its_first_day_however_that_is_stored(rows):
    assert rows("amount", group_by=["tier"]) == [("new", 70), (None, 21), ("first", 20)]


def test_a_tie_at_the_cut_is_reported(small):
    def last(count):
        ranking = {"limit": count, "descending": False}
        return small.ask(measures=[{"metric": "amount"}], group_by=["id"], ranking=ranking)

    assert (last(2).rows, last(2).is_tied) == ([(6, 3), (1, 5)], True)
    assert not last(1).is_tied
    assert not last(3).is_tied


@pytest.mark.parametrize(
    ("op", "values", "count"),
    [
        ("in", ["2024-01-30", "2024-02-29"], 2),
        ("not_in", ["2024-01-30"], 5),
        ("gt", ["2024-01-31"], 4),
        ("lte", ["2024-01-31"], 2),
    ],
)
def test_a_time_dimension_is_filtered_by_day(rows, op, values, count):
    assert rows("orders", filters=[{"dimension": "day", "op": op, "values": values}]) == [(count,)]


def test_values_take_their_columns_type(rows):
    assert rows("orders", filters=[{"dimension": "id", "values": ["1", 2.0]}]) == [(2,)]
    assert rows("orders", filters=[{"dimension": "order", "values": [0]}]) == [(0,)]


def test_a_dimensions_values_are_listed_in_order(small):
    assert small.ask(shape="values", group_by=["order"]).rows == [("a",), ("b",), ("c",)]
    assert small.ask(shape="values", group_by=["order"], measures=[{"metric": "amount"}], period=FEBRUARY).rows == [
        ("a",),
        ("c",),
    ]


def test_details_are_the_rows_behind_the_figure(small):
    answer = small.ask(shape="details", measures=[{"metric": "amount"}], period=FEBRUARY)
    assert [column.name for column in answer.columns] == ["day", "order", "id", "tier", "amount"]
    assert answer.rows == [
        (date(2024, 2, 29), None, 4, "new", 70),
        (date(2024, 2, 28), "a", 6, None, 3),
        (date(2024, 2, 10), "c", 3, "first", 20),
    ]


def test_replaced_rows_are_read_once_on_clickhouse(new_warehouse, asking):
    warehouse = new_warehouse(Engine.CLICKHOUSE)
    warehouse.execute(
        "CREATE TABLE orders (id Int64, big Int64) ENGINE = ReplacingMergeTree ORDER BY id",
        "CREATE TABLE items (order_id Int64) ENGINE = MergeTree ORDER BY ()",
        "SYSTEM STOP MERGES orders",
        *(f"INSERT INTO orders VALUES (1, {2**62}), (2, {2**62 + extra})" for extra in (0, 1)),
        "INSERT INTO items VALUES (1)",
    )
    definitions = DEFINITIONS.model_copy(update={"metrics": ()}).model_dump() | {
        "metrics": [metric("big", "orders", "SUM(big)"), metric("items", "items", "COUNT(*)")]
    }
    ask = asking(warehouse, Definitions(**definitions)).ask
    assert ask(measures=[{"metric": "big"}]).rows == [(2**63 + 1,)]
    assert ask(measures=[{"metric": "items"}], group_by=["id"]).rows == [(1, 1)]


@pytest.mark.parametrize(
    ("native", "stored"),
    [
        ("Date", "2024-04-30"),
        ("Date32", "1955-04-30"),
        ("DateTime", "2024-04-30 12:00:00"),
        ("DateTime('Asia/Tokyo')", "2024-04-30 12:00:00"),
        ("DateTime64(3)", "1955-04-30 12:00:00"),
        ("DateTime64(3, 'UTC')", "2140-04-30 12:00:00"),
    ],
)
def test_each_of_clickhouses_calendars_has_its_own_range(new_warehouse, asking, native, stored):
    warehouse = new_warehouse(Engine.CLICKHOUSE)
    warehouse.execute(f"CREATE TABLE orders (day {native}) ENGINE = MergeTree ORDER BY day")
    warehouse.insert("orders", [(stored,)])
    ask, day = partial(asking(warehouse, DEFINITIONS).ask, measures=[{"metric": "orders"}]), stored[:10]
    assert ask(period=days("1000-01-01", "9000-12-31"), grain="month").rows == [(date(int(day[:4]), 4, 1), 1)]
    assert ask(period=days(day)).rows == [(1,)]
    assert (
        ask(period=days("1844-01-01", "1890-12-31")).rows == ask(period=days("2310-01-01", "2400-12-31")).rows == [(0,)]
    )


def test_an_expression_over_wall_clock_times_is_no_instant(small, asking):
    content = DEFINITIONS.model_dump()
    next(entry for entry in content["dimensions"] if entry["name"] == "naive")["sql"] = "COALESCE(naive, naive)"
    ask = asking(small.warehouse, Definitions(**content)).ask
    assert ask(measures=[{"metric": "by_naive"}], grain="day").rows == [(date(2024, 4, 30), 1)]


def test_days_in_a_column_with_no_type_and_a_balance_inside_a_snapshot(new_warehouse, asking):
    warehouse = new_warehouse(Engine.SQLITE)
    rows = [(copy, day, 1) for copy in ("2024-03-01", "2024-03-02") for day in (20240131, 20240210, "20240220")]
    warehouse.create("counts", {"dt": Kind.DATE, "counted": "", "units": INTEGER}, rows)
    flow, balance = metric("flow", "counts", "SUM(units)", "counted"), metric("last", "counts", "SUM(units)", "counted")
    balance["calibers"][0]["over_time"] = "last"
    definitions = Definitions(
        source="copies",
        datasets=[{"name": "counts", "table": "counts", "snapshot": "dt"}],
        dimensions=[
            {"name": "counted", "dataset": "counts", "sql": "counted", "type": "time", "stored_as": "yyyyMMdd"}
        ],
        metrics=[flow, balance],
    )
    answer = asking(warehouse, definitions).ask(measures=[{"metric": "flow"}, {"metric": "last"}], period=FEBRUARY)
    assert answer.rows == [(2, 1)]
