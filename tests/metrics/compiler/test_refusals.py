from pathlib import Path

import pytest
import yaml

from metadata.problems import Code, Refusal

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
