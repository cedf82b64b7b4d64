"""Schemathesis sends requests made from the API's own schema, straight into the WSGI application."""

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from askdata.models import ApiToken
from metrics.query import MetricQuery
from tests.fuzzing import EDGE_DAYS, EFFORT, NUMBERS, ODD, fuzz, mutated, raise_logged

DIMENSIONS = ["region", "store", "floor_area", "channel", "category", "order_date", "phone"]
STATEMENTS = ["SELECT * FROM orders", "SELECT cost FROM products", "INSERT INTO a SELECT id FROM orders"]
QUESTIONS = ["revenue by region last month", "华南呢", "active customers", "为什么上个月销售额上涨"]
# By key, values that exist. Without them nearly every request would end at its first name.
REAL = {
    "source": ["shop"],
    "metric": ["revenue", "order_count", "average_order_value", "store_count"],
    "measures": [[{"metric": "revenue"}], [{"metric": "order_count"}, {"metric": "average_order_value"}]],
    "caliber": ["net", "paid"],
    "calibers": [{}, {"revenue": "gross"}],
    "measure": [0],
    "dimension": DIMENSIONS,
    "group_by": [[], *([name] for name in DIMENSIONS), ["region", "category"]],
    "within": [[], ["region"], ["@time"]],
    "terms": [[], ["large stores"]],
    "skill": ["explain_caliber", "trace_lineage", "change_impact"],
    "table": ["orders"],
    "column": ["status"],
    "columns": [["orders.status"]],
    "depends_on": [[]],
    "dialect": ["mysql", "ansi"],
    "sql": STATEMENTS,
    "question": QUESTIONS,
    "text": QUESTIONS,
    "today": EDGE_DAYS,
    "start": ["1000-01-01", "2026-01-01"],
    "end": ["2026-04-30", "9000-12-31"],
}


def made_likely(given, real, rng, is_inner=False):
    """Mostly real names, and few of the parts, since the first part that is wrong hides the rest."""
    if isinstance(given, list):
        return [made_likely(each, real, rng, True) for each in given]
    if not isinstance(given, dict):
        return given
    likely = {}
    for key, value in given.items():
        if key in real and rng.random() < 0.9:
            likely[key] = rng.choice(real[key])
            if key in ("question", "text", "sql") and rng.random() < 0.7:
                likely[key] = mutated(rng, real[key], [NUMBERS, ODD, DIMENSIONS])
        elif is_inner or key not in MetricQuery.model_fields or rng.random() < 0.3:
            likely[key] = made_likely(value, real, rng, True)
    return likely


def cases_of(operation, mode, count):
    cases = []

    @seed(EFFORT)
    @settings(max_examples=count * EFFORT, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(mode))
    def collect(case):
        cases.append(case)

    collect()
    return cases


@pytest.mark.django_db(transaction=True)
def test_no_request_fails_and_every_reply_fits_the_schema(shop, api, caplog):
    users = [shop.user(is_superuser=True), shop.user("regional", region="华东")]
    callers = []
    for user in users:
        answer = api(user, "ask", {"question": "revenue"}).json()
        callers.append((ApiToken.issue(user), REAL | {key: [answer[key]] for key in ("conversation", "turn")}))
    schema = schemathesis.openapi.from_dict(api(users[0], "openapi.json").json())
    schema.app = get_wsgi_application()
    operations = {found.ok().label: found.ok() for found in schema.get_all_operations()}
    drawn = [cases_of(each, GenerationMode.POSITIVE, 3) for each in operations.values()] * 2
    drawn += [cases_of(each, GenerationMode.NEGATIVE, 2) for each in operations.values() if each.body or each.query]
    drawn += [cases_of(operations["POST /api/v1/query"], GenerationMode.POSITIVE, 10)] * 10  # it has the most keys
    served = set()

    def request(rng):
        (token, real), case = rng.choice(callers), rng.choice(rng.choice(drawn))
        body, query = (made_likely(part, real, rng) for part in (case.body, case.query))
        parts = {"headers": dict(case.headers or {}), "path_parameters": case.path_parameters}
        return case.operation.label, {"body": body, "query": query, "media_type": case.media_type, **parts}, token

    def check(given):
        label, parts, token = given
        case = operations[label].Case(**parts)
        reply = case.call(headers={"Authorization": f"Bearer {token}"})
        raise_logged(caplog)
        if reply.status_code == 200:
            served.add(case.path)
        assert reply.status_code < 500 and reply.json().get("status") != "failed", reply.text
        case.validate_response(reply, checks=[content_type_conformance, response_schema_conformance])

    fuzz(150, request, check)
    assert served >= {f"/api/v1/{name}" for name in ("ask", "query", "sql", "periods", "lineage/parse")}
