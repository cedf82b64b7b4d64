"""A search for low attainment finds the group that has a target and no sales."""

from datetime import date
from functools import partial

import pytest

from metadata.catalog import Kind
from metrics.calibers import Asker
from metrics.compiler.calculations import Calculations
from metrics.definitions import Definitions
from metrics.query import MetricQuery

TODAY, APRIL, MAY, JUNE = date(2024, 5, 15), date(2024, 4, 1), date(2024, 5, 1), date(2024, 6, 1)
COLUMNS = {"shop": Kind.TEXT, "day": Kind.DATE, "amount": Kind.INTEGER}
TABLES = {
    "sold": [("a", MAY, 120), ("b", MAY, 50), ("d", MAY, 10)],
    "planned": [("a", APRIL, 100), *((shop, MAY, 100) for shop in "abc"), ("a", JUNE, 100)],
}


def metric(name, **caliber):
    return {"name": name, "calibers": [{"name": "only", "level": "company_standard", **caliber}]}


DEFINITIONS = Definitions(
    source="plans",
    datasets=[{"name": name, "table": name} for name in TABLES],
    dimensions=[
        {"name": "day", "dataset": "sold", "sql": "day", "type": "time", "also": {"planned": "day"}},
        {"name": "shop", "dataset": "sold", "sql": "shop", "also": {"planned": "shop"}},
    ],
    metrics=[
        metric("sales", dataset="sold", aggregate="SUM(amount)", time="day"),
        metric("target", dataset="planned", aggregate="SUM(amount)", time="day", whole_period=True),
        metric("cost", dataset="planned", aggregate="SUM(amount)", time="day"),
        metric("attainment", formula="sales / target"),
        metric("cover", formula="sales / cost"),
    ],
)
MISSED = {"measures": [{"metric": "attainment"}], "thresholds": [{"op": "lt", "value": 1}]}
IN_MAY = {"period": {"start": MAY, "end": "2024-05-31", "unit": "month"}, "group_by": ["shop"]}


@pytest.fixture(scope="module")
def plans(warehouse, asking):
    for name, rows in TABLES.items():
        warehouse.create(name, COLUMNS, rows)
    return asking(warehouse, DEFINITIONS)


def test_a_group_with_no_sales_missed_its_target_by_most(plans):
    ask = partial(plans.ask, today=TODAY, **IN_MAY)
    assert ask(**MISSED).rows == [("b", 0.5), ("c", 0)]
    assert ask(measures=MISSED["measures"], ranking={"descending": False, "limit": 1}).rows == [("c", 0)]
    assert ask(**MISSED | {"measures": [{"metric": "cover"}]}).rows == [("b", 0.5)]


def test_a_month_that_has_not_begun_has_missed_nothing(plans):
    assert plans.ask(today=TODAY, grain="month", **MISSED).rows == [(APRIL, 0), (MAY, 0.6)]


@pytest.mark.parametrize(("limited", "counts"), [((), True), (("sold",), False), (("sold", "planned"), True)])
def test_hidden_sales_are_not_taken_for_none(plans, limited, counts):
    calculations = Calculations(MetricQuery(**MISSED, **IN_MAY), plans.model, Asker(), TODAY)
    calculations.count_shortfalls(limited.__contains__)
    assert calculations.measures[0].is_shortfall is counts
