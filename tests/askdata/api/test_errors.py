import random
from datetime import timedelta

import pytest
from django.contrib.auth.models import User

from askdata.models import ApiToken

BAD_BODIES = [
    b"",
    b"{",
    b"[]",
    b"null",
    b"\xff\xfe",
    b"[" * 100_000,
    b'{"question": 1}',
    b'{"question": " "}',
    b'{"question": "a\\u0000b"}',
    b'{"question": "\\ud800"}',
    b'{"question": "revenue", "tody": "2026-05-13"}',
    *(
        b'{"question": "revenue", "today": %s}' % day
        for day in (b'"2026-02-30"', b'"0001-01-01"', b'"9999-12-31"', b"0", b'"0"', b'"13/05/2026"', b"1e999")
    ),
]
ODD_VALUES = [None, True, -1, 10**30, 1e308, "", " ", "\x00", "\ud800", "𠮷" * 300, "revenue", "region", [], [[]], {}]


def failure(reply):
    assert reply.json().keys() == {"error"}
    assert reply.json()["error"]["message"]
    return reply.status_code, reply.json()["error"]["code"]


@pytest.mark.parametrize("body", BAD_BODIES, ids=lambda body: body[:50].decode("ascii", "ignore"))
def test_a_bad_body(admin_user, api, body):
    assert failure(api(admin_user, "ask", body)) == (400, "INVALID")


def test_text_that_only_looks_bad(admin_user, api):
    assert api(admin_user, "ask", {"question": r"𠮷 \u0000", "source": None, "today": "2024-02-29"}).status_code == 200


@pytest.mark.parametrize(
    "query", [{}, {"text": "a\x00"}, {"text": "today", "today": "soon"}, {f"p{n}": "" for n in range(2000)}]
)
def test_bad_parameters(admin_user, api, query):
    assert failure(api(admin_user, "periods", **query)) == (400, "INVALID")


def test_no_odd_value_is_a_fault(shop, api):
    user, choose = shop.user("analysts"), random.Random(1).choice
    bodies = {
        "ask": {"question": "revenue", "source": "shop", "conversation": None},
        "sql": {"source": "shop", "sql": "SELECT 1", "limit": 1, "request_id": "a"},
        "query": {
            "measures": [{"metric": "revenue", "caliber": "net"}],
            "group_by": ["region"],
            "period": {"start": "2026-01-01", "end": "2026-12-31", "unit": "year", "units": 1},
            "filters": [{"dimension": "channel", "values": [1]}],
            "thresholds": [{"measure": 0, "op": "gt", "value": 1}],
            "comparison": {"against": "previous"},
            "ranking": {"measure": 0, "limit": 3},
        },
    }

    def spoil(value):
        if isinstance(value, list):
            return [spoil(value[0])]
        if isinstance(value, dict):
            key = choose(list(value))
            return value | {key: spoil(value[key])}
        return choose(ODD_VALUES)

    for name, body in bodies.items():
        assert api(user, name, body).status_code == 200
    for name in ["ask", "sql", "query", "query"] * 40:
        reply = api(user, name, body := spoil(bodies[name]))
        assert reply.status_code < 500, body
        assert reply.json().get("status") != "failed", body


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer nonsense", "Bearer é", "Basic YTpi"])
def test_no_token(admin_client, header):
    reply = admin_client.get("/api/v1/metrics", headers={"Authorization": header})
    assert failure(reply) == (401, "UNAUTHENTICATED")
    assert reply["WWW-Authenticate"] == "Bearer"


@pytest.mark.parametrize(("days", "is_active", "status"), [(1, True, 200), (-1, True, 401), (1, False, 401)])
def test_a_token_ends_with_its_time_or_its_user(db, client, days, is_active, status):
    token = ApiToken.issue(User.objects.create_user("ann", is_active=is_active), timedelta(days=days))
    assert client.get("/api/v1/metrics", headers={"Authorization": f"bearer {token}"}).status_code == status


def test_wrong_address_method_or_host(admin_user, api):
    assert failure(api(admin_user, "nothing")) == (404, "NOT_FOUND")
    assert failure(api(admin_user, "ask")) == (405, "NOT_ALLOWED")
    assert failure(api(admin_user, "metrics", headers={"Host": "elsewhere.invalid"})) == (400, "INVALID")
    assert api(admin_user, "metrics", headers={"Accept": "text/html"}).json() == {"metrics": []}


def test_the_rate_limit(shop, api, settings):
    settings.ASKDATA_USER_RATE_LIMIT = 1
    user, body = shop.user("analysts"), {"source": "shop", "sql": "SELECT 1"}
    assert api(user, "sql", body).status_code == 200
    assert failure(reply := api(user, "sql", body)) == (429, "RATE_LIMITED")
    assert reply["Retry-After"] == "60"


def test_a_fault_is_logged_and_not_shown(admin_user, api, client, monkeypatch, caplog):
    monkeypatch.setattr("askdata.api.metrics.metric_listing", lambda *_: {}["a private detail"])
    client.raise_request_exception = False
    assert failure(reply := api(admin_user, "metrics")) == (500, "INTERNAL")
    assert "a private detail" in caplog.text
    assert "a private detail" not in reply.text


def test_the_core_speaks_the_requests_language(shop, api):
    reply = api(shop.user("analysts"), "metrics", headers={"Accept-Language": "zh-CN"})
    assert reply.json()["metrics"][0]["label"] == "销售额"
