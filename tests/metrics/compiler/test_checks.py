"""SQL in definitions is checked when it is saved, and each problem says where it is."""

import pytest

from metadata.problems import Code, Refusal
from metrics.compiler.checks import check_expressions
from metrics.definitions import Definitions
from tests.metrics.compiler.company import DEFINITIONS


def place(section, name, *rest):
    return (section, [entry.name for entry in getattr(DEFINITIONS, section)].index(name), *rest)


def changed(path, value):
    content = holder = DEFINITIONS.model_dump()
    for step in path[:-1]:
        holder = holder[step]
    holder[path[-1]] = value
    return Definitions(**content)


def caliber(metric, key):
    return place("metrics", metric, "calibers", 0, key)


AGGREGATE, FILTER = caliber("freight", "aggregate"), caliber("freight", "filter")
FORMULA = caliber("net_revenue", "formula")


@pytest.mark.parametrize(
    ("path", "sound", "faulty", "reason"),
    [
        (AGGREGATE, "SUM(FREIGHT)", "SUM(frieght)", "Did you mean freight"),
        (AGGREGATE, "SUM(freight) -- all", "SUM(freight); DROP TABLE lines", "single SQL expression"),
        (AGGREGATE, "SUM(freight) * 2", "SUM(freight), 2", "single SQL expression"),
        (AGGREGATE, "SUM((freight))", "SUM((SELECT 1))", "single SQL expression"),
        (AGGREGATE, "(SUM(freight))", "SUM(freight) OVER ()", "single SQL expression"),
        (AGGREGATE, "SUM(freight)", "SUM(freight", "single SQL expression"),
        (AGGREGATE, "SUM(freight)", "", "single SQL expression"),
        (AGGREGATE, "SUM(freight + status)", "SUM(freight) + status", "outside any aggregate"),
        (AGGREGATE, "COUNT(1)", "1", "needs an aggregate function"),
        (AGGREGATE, "SUM(MAX(freight, 0))", "SUM(MAX(freight))", "inside another"),
        (AGGREGATE, "COUNT(DISTINCT status)", "SUM()", "one argument"),
        (AGGREGATE, "MAX(ordered_at)", "SUM(ordered_at)", "not a number"),
        (AGGREGATE, "SUM(ABS(freight))", "SUM(RANDOMBLOB(freight))", "not allowed"),
        (AGGREGATE, "ROUND(SUM(freight))", "ZEROBLOB(SUM(freight))", "not allowed"),
        (AGGREGATE, "PERCENTILE_CONT(freight, 0.9)", "PERCENTILE_CONT(freight, 90)", "fraction from 0 to 1"),
        (FILTER, "stores.area > 1", "lines.price > 1", "no many-to-one joins"),
        (FILTER, "status > 1", "SUM(status) > 1", "cannot hold an aggregate"),
        (FILTER, "stores.region = 'east'", "stores.region", "not a condition"),
        (FILTER, "status = 1", "status = :wanted", "single SQL expression"),
        (FORMULA, "revenue - COALESCE(refunds, 0)", "revenue - refund", "Did you mean refunds"),
        (FORMULA, "revenue.gross", "revenue.gros", "Did you mean gross"),
        (FORMULA, "-revenue / 2", "SUM(revenue)", "not a formula"),
        (FORMULA, "order_value", "kept_rate", "net_revenue → kept_rate → net_revenue"),
        (caliber("orders", "default_period"), "近30天", "last month or so maybe", "cannot be read as a period"),
        (place("datasets", "orders", "filter"), "orders.deleted = 0", "stores.is_open = 1", "own columns"),
        (place("dimensions", "area", "sql"), "area * 2", "region", "not a number"),
        (place("dimensions", "refunded", "stored_as"), "epoch_s", None, "holds no dates"),
        (place("dimensions", "region", "also", "targets"), "UPPER(region_name)", "month_id", "one is text"),
        (place("terms", "large", "where", 0, "values"), ["99.90"], ["wide"], "cannot be compared"),
    ],
)
def test_a_fault_is_found_where_it_is(local_company, path, sound, faulty, reason):
    catalog = local_company.model.catalog
    assert check_expressions(changed(path, sound), catalog) == []
    (problem,) = check_expressions(changed(path, faulty), catalog)
    assert reason in str(problem)
    assert problem.path[:-1] == path[: len(problem.path) - 1]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (place("datasets", "refunds", "table"), "gone"),
        (place("datasets", "refunds", "joins", 0, "to"), "gone"),
        (caliber("freight", "dataset"), "gone"),
        (caliber("freight", "time"), "gone"),
        (("time_zone",), "Nowhere/Else"),
    ],
)
def test_faults_of_structure_are_left_to_the_other_checks(local_company, path, value):
    assert check_expressions(changed(path, value), local_company.model.catalog) == []


def test_a_broken_caliber_stops_only_the_answers_that_need_it(local_company, asking):
    company = asking(local_company.warehouse, changed(AGGREGATE, "SUM(dropped)"))
    assert company.ask(measures=[{"metric": "orders"}]).rows
    with pytest.raises(Refusal, match="no column named dropped") as refusal:
        company.ask(measures=[{"metric": "freight"}])
    assert refusal.value.problem.code is Code.BROKEN_DEFINITION


def test_a_circular_formula_is_refused_when_asked_for(local_company, asking):
    with pytest.raises(Refusal, match="depends on itself"):
        asking(local_company.warehouse, changed(FORMULA, "kept_rate")).ask(measures=[{"metric": "kept_rate"}])
