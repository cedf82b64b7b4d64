from datetime import date
from pathlib import Path

import pytest
import yaml

from agents.replying.summary import summarise
from metadata.catalog import Kind
from metrics.definitions import Definitions, Dimension
from metrics.figures import Figures, Output
from metrics.periods.calendar import Period
from metrics.query import MetricQuery

CASES = yaml.safe_load(Path(__file__).with_name("summaries.yaml").read_text("utf-8"))
CHANNEL = Dimension(name="channel", dataset="orders", sql="channel", values={1: ["Online"]})


def column(role, case):
    if role in ("time", "dimension"):
        return Output(role, role, role, Kind.TEXT, dimension="channel" if role == "dimension" else None)
    value = {"label": "Sales", "unit": "USD", "additive": True} | case.get("value", {})
    return Output(role, role=role, kind=Kind.DECIMAL, measure=0, **value)


def period(days):
    return days and Period(start=days[0], end=days[1])


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_summary(case):
    found = {
        "columns": tuple(column(role, case) for role in case["columns"]),
        "rows": tuple(map(tuple, case["rows"])),
        "truncated": False,
        "period": period(case.get("period", ["2026-04-01", "2026-04-30"])),
        "previous_period": period(case.get("previous_period")),
    }
    figures = Figures(sql="", choices=(), **found | case.get("figures", {}))
    definitions = Definitions(source="shop", dimensions=[CHANNEL])
    assert summarise(MetricQuery(**case.get("request", {})), figures, definitions, date(2026, 5, 13)) == case["says"]
