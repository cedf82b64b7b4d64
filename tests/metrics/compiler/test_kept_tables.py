"""The keys for tables as warehouses keep them, two or three at a time. Today is Wednesday 2024-05-15."""

from dataclasses import replace
from datetime import UTC, date, datetime
from functools import partial

import pytest

from metadata.catalog import Engine, Kind
from metadata.connectors import connect
from metadata.problems import Refusal
from metrics.definitions import Definitions

INTEGER, TEXT, DATE = Kind.INTEGER, Kind.TEXT, Kind.DATE
TODAY = date(2024, 5, 15)
APRIL = {"start": "2024-04-01", "end": "2024-04-30", "unit": "month"}
MARCH = {"start": "2024-03-01", "end": "2024-03-31", "unit": "month"}


def midnight(day):
    """In Shanghai, in May."""
    return datetime(2024, 5, day - 1, 16, tzinfo=UTC)


TABLES = {
    # Today's copy is half written. Shop 9 is in no copy.
    "shops": (
        {"id": INTEGER, "area": INTEGER, "dt": DATE},
        [(1, 200, date(2024, 5, 14)), (2, 50, date(2024, 5, 14)), (1, 200, TODAY)],
    ),
    "sales": (
        {"shop": INTEGER, "amount": INTEGER, "day": DATE, "sold_s": INTEGER},
        [(shop, amount, date(2024, 4, 6), 1712372400) for shop, amount in ((1, 30), (2, 60), (9, 90))],
    ),
    "rents": ({"month": INTEGER, "amount": INTEGER}, [(202402, 290), (202403, 310), (202404, 100)]),
    "staff": ({"id": INTEGER, "copied_s": INTEGER}, [(1, int(midnight(15).timestamp()))]),
    "fleet": ({"id": INTEGER, "copied": Kind.INSTANT}, [(1, midnight(15)), (2, midnight(15)), (1, midnight(16))]),
}


def metric(name, dataset, aggregate, **more):
    caliber = {"name": "only", "level": "company_standard", "dataset": dataset, "aggregate": aggregate}
    return {"name": name, "calibers": [caliber | more]}


def time(name, dataset, sql, **more):
    return {"name": name, "dataset": dataset, "sql": sql, "type": "time", **more}


DEFINITIONS = Definitions(
    source="kept",
    time_zone="Asia/Shanghai",
    datasets=[
        {"name": "shops", "table": "shops", "key": ["id"], "snapshot": "dt", "lag_days": 1},
        {"name": "sales", "table": "sales", "joins": [{"to": "shops", "columns": {"shop": "id"}}]},
        {"name": "rents", "table": "rents", "lag_days": 20},
        {"name": "staff", "table": "staff", "snapshot": "copied_s"},
        {"name": "fleet", "table": "fleet", "snapshot": "copied"},
    ],
    dimensions=[
        time("day", "sales", "day"),
        time("sold", "sales", "sold_s", stored_as="epoch_s", also={"staff": "copied_s", "shops": "dt"}),
        time("month", "rents", "month", stored_as="yyyyMM"),
        {"name": "area", "dataset": "shops", "sql": "area", "type": "number"},
        {"name": "size", "dataset": "shops", "sql": "CASE WHEN area > 100 THEN 'large' ELSE 'small' END"},
        {"name": "known_area", "dataset": "sales", "sql": "COALESCE(shops.area, 0)"},
    ],
    metrics=[
        metric("sales", "sales", "SUM(amount)", time="day"),
        metric("rent", "rents", "SUM(amount)", time="month"),
        metric("rent_to_date", "rents", "SUM(amount)", time="month", to_date="year"),
        *(metric(name, name, "COUNT(*)") for name in ("shops", "staff", "fleet")),
    ],
)


def measures(*names, **more):
    return [{"metric": name, **more} for name in names]


def _filled(warehouse, asking):
    warehouse.connector.close()
    warehouse.connector = connect(replace(warehouse.settings, time_zone=DEFINITIONS.time_zone))
    for name, (columns, rows) in TABLES.items():
        warehouse.create(name, columns, rows)
    return partial(asking(warehouse, DEFINITIONS).ask, today=TODAY)


@pytest.fixture(scope="module")
def ask(warehouse, asking):
    return _filled(warehouse, asking)


@pytest.fixture(scope="module")
def ask_locally(new_warehouse, asking):
    return _filled(new_warehouse(Engine.SQLITE), asking)


def test_a_copy_that_is_still_loading_is_not_joined(ask):
    assert ask(measures=measures("sales"), group_by=["area"]).rows == [(None, 90), (50, 60), (200, 30)]


def test_a_count_of_the_last_loaded_copy_says_so(ask_locally):
    answer = ask_locally(measures=measures("shops"))
    assert answer.rows == [(2,)]
    assert "2024-05-14" in answer.compiled.notes[0]


def test_a_fact_with_no_parent_is_in_no_group_that_the_parent_computes(ask):
    sales = partial(ask, measures=measures("sales"))
    assert sales(group_by=["size"]).rows == [(None, 90), ("small", 60), ("large", 30)]
    assert sales(filters=[{"dimension": "size", "values": ["small"]}]).rows == [(60,)]
    assert sales(group_by=["known_area"]).rows == [(0, 90), (50, 60), (200, 30)]


def test_a_copys_day_is_read_as_a_shared_dimension_says_and_in_the_sources_zone(ask):
    assert ask(measures=measures("staff", "fleet")).rows == [(1, 2)]


def test_a_month_that_is_not_fully_loaded_is_unfinished(ask_locally):
    daily = measures("rent", daily_average=True)
    assert ask_locally(measures=daily, period=MARCH).rows == [(10,)]
    with pytest.raises(Refusal, match="unfinished month"):
        ask_locally(measures=daily, period=APRIL)
    compared = ask_locally(measures=measures("rent"), period=APRIL, comparison={"against": "previous"})
    assert "against a whole one" in compared.compiled.notes[-1]


def test_a_running_total_of_months_stands_at_the_last_loaded_one(ask_locally):
    assert ask_locally(measures=measures("rent_to_date")).rows == [(700,)]


@pytest.fixture
def one_table(new_warehouse, asking):
    """Asks for the sum of `n` in a table whose time dimension is its column `at`."""

    def make(engine, columns, rows, *, others=(), zone="Asia/Shanghai", **stored):
        warehouse = new_warehouse(engine)
        warehouse.create("t", columns, rows)
        definitions = Definitions(
            source="one",
            time_zone=zone,
            datasets=[{"name": "t", "table": "t"}],
            dimensions=[time("at", "t", "at", **stored), *others],
            metrics=[metric("n", "t", "SUM(n)", time="at")],
        )
        return partial(asking(warehouse, definitions).ask, measures=measures("n"), today=TODAY)

    return make


@pytest.mark.parametrize(
    ("declared", "stored_as", "value"),
    [
        ("DATETIME", "epoch_ms", 1711902600_000),
        ("DATE", "yyyyMMdd", "20240401"),
        ("DATETIME", None, "2024-04-01 00:30:00+08:00"),
        ("DATE", None, "2024-04-01T00:30:00+08:00"),
    ],
)
def test_a_time_column_in_sqlite_holds_whatever_was_put_in_it(one_table, declared, stored_as, value):
    ask = one_table(Engine.SQLITE, {"at": declared, "n": INTEGER}, [(value, 1)], stored_as=stored_as)
    assert ask(period=APRIL, grain="day").rows == [(date(2024, 4, 1), 1)]


def test_single_precision_is_added_up_in_double(one_table):
    ask = one_table(Engine.POSTGRESQL, {"at": DATE, "n": "REAL"}, [(TODAY, n) for n in (2**24, 1, 1, 1)])
    assert ask().rows == [(2**24 + 3,)]


def test_a_day_whose_midnight_is_skipped_begins_when_the_clocks_change(one_table):
    rows = [(datetime(2023, 9, 3, hour, 30, tzinfo=UTC), hour) for hour in (3, 4)]  # 23:30 and 01:30
    ask = one_table(Engine.CLICKHOUSE, {"at": Kind.INSTANT, "n": INTEGER}, rows, zone="America/Santiago")
    assert ask(period={"start": "2023-09-03", "end": "2023-09-03"}).rows == [(4,)]


def test_a_daily_average_is_not_split_by_kinds_of_day(one_table):
    parts = [{"name": name, "dataset": "t", "sql": f"STRFTIME('%{name}', at)"} for name in "wH"]
    ask = one_table(Engine.SQLITE, {"at": Kind.DATETIME, "n": INTEGER}, [("2024-04-06 09:00", 60)], others=parts)
    daily = partial(ask, measures=measures("n", daily_average=True), period=APRIL)
    assert daily(group_by=["H"]).rows == [("09", 10)]
    assert ask(group_by=["w"]).rows == [("6", 60)]
    for asked in ({"group_by": ["w"]}, {"filters": [{"dimension": "w", "values": ["6"]}]}):
        with pytest.raises(Refusal, match="only some of the days"):
            daily(**asked)
