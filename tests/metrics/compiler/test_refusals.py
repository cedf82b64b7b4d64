from itertools import pairwise
from pathlib import Path

import pytest
import yaml

from metadata.problems import Code, Refusal
from metrics.definitions import Definitions
from tests.metrics.compiler.company import DEFINITIONS

CASES = yaml.safe_load(Path(__file__).with_name("refusals.yaml").read_text(encoding="utf-8"))


def spelt_out(fields):
    measures = [{"metric": one} if isinstance(one, str) else one for one in fields.get("measures", ())]
    return fields | {"measures": measures}


@pytest.mark.parametrize(("answered", "change", "reason"), CASES, ids=[case[2] for case in CASES])
def test_a_request_is_refused_and_its_look_alike_is_not(local_company, answered, change, reason):
    assert local_company.ask(**spelt_out(answered)).rows
    with pytest.raises(Refusal, match=reason) as refusal:
        local_company.ask(**spelt_out(answered | change))
    assert not refusal.value.problem.code.is_fault


@pytest.mark.parametrize(
    ("most", "fields"),
    [
        (20, lambda count: {"measures": [{"metric": "orders"}] * count}),
        (1000, lambda count: {"filters": [{"dimension": "channel", "values": list(range(count))}]}),
        (900, lambda count: {"period": {"start": "2024-01-01", "end": "2024-12-31", "unit": "year", "units": count}}),
    ],
)
def test_limits_on_size(local_company, most, fields):
    request = {"measures": [{"metric": "orders"}]}
    assert local_company.ask(**request | fields(most)).rows
    with pytest.raises(Refusal) as refusal:
        local_company.ask(**request | fields(most + 1))
    assert refusal.value.problem.code is Code.TOO_LARGE


def test_a_request_may_not_read_the_data_too_often(local_company):
    metrics = ("orders", "revenue", "refunds", "footfall", "payments", "shipments")
    segments = [{"label": str(number), "filter": {"terms": ["coast"]}} for number in range(20)]
    assert local_company.ask(**spelt_out({"measures": metrics[:2]}), segments=segments).rows
    with pytest.raises(Refusal, match="more than 100 times"):
        local_company.ask(**spelt_out({"measures": metrics}), segments=segments)


def test_formulas_may_not_nest_without_end(local_company, asking):
    content = DEFINITIONS.model_dump()
    names = ["orders", *(f"level_{number}" for number in range(1, 2000))]
    content["metrics"] += tuple(
        {"name": name, "calibers": [{"name": "only", "level": "company_standard", "formula": f"{below} + {below}"}]}
        for below, name in pairwise(names)
    )
    ask = asking(local_company.warehouse, Definitions(**content)).ask
    ((orders, eightfold),) = ask(**spelt_out({"measures": ["orders", "level_3"]})).rows
    assert eightfold == 8 * orders > 0
    for name in ("level_9", "level_1999"):
        with pytest.raises(Refusal, match="nested too deeply"):
            ask(**spelt_out({"measures": [name]}))
