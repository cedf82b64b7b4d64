from collections import defaultdict

import pytest
from drf_spectacular.validation import validate_schema
from pydantic.json_schema import GenerateJsonSchema

TODAY = "2026-05-13"


def test_a_question_and_its_follow_up(shop, api):
    user = shop.user("analysts")
    first = api(user, "ask", {"question": "上个月销售额", "today": TODAY}).json()
    assert (first["status"], first["trust"], first["rows"]) == ("answered", "governed", [[255]])
    assert (first["calibers"], first["period"]) == (["revenue:net"], {"start": "2026-04-01", "end": "2026-04-30"})
    assert (first["error"], first["usage"]) == (None, {"model_calls": 0, "tokens": 0})
    second = api(user, "ask", {"question": "华南呢", "today": TODAY, "conversation": first["conversation"]}).json()
    assert (second["rows"], second["conversation"]) == ([[45]], first["conversation"])


@pytest.mark.parametrize(
    ("question", "status"),
    [("active customers", "needs_clarification"), ("the weather on Mars", "declined"), ("x" * 5000, "declined")],
    ids=["tie", "unknown", "long"],
)
def test_every_status_is_a_200(shop, api, question, status):
    reply = api(shop.user("analysts"), "ask", {"question": question})
    assert (reply.status_code, reply.json()["status"], reply.json()["rows"]) == (200, status, [])


def test_a_conversation_is_its_users_own(shop, api):
    conversation = api(shop.user("analysts"), "ask", {"question": "revenue"}).json()["conversation"]
    reply = api(shop.user(is_superuser=True), "ask", {"question": "by region", "conversation": conversation})
    assert (reply.status_code, reply.json()["error"]["code"]) == (404, "NOT_FOUND")


def test_a_typed_request_runs_under_the_askers_access(shop, api):
    body = {"measures": [{"metric": "revenue"}], "group_by": ["region"], "source": "shop", "today": TODAY}
    assert api(shop.user("regional", region="华东"), "query", body).json()["rows"] == [["华东", 420]]


def test_a_typed_request_gets_near_matches(shop, api):
    reply = api(shop.user("analysts"), "query", {"measures": [{"metric": "revenu"}]})
    assert reply.status_code == 404
    assert "Did you mean revenue" in reply.json()["error"]["message"]


def test_sql_keeps_digits_and_columns(shop, api):
    body = {"source": "shop", "sql": "SELECT 9007199254740993 AS n, name AS n FROM stores ORDER BY id", "limit": 1}
    reply = api(shop.user("analysts"), "sql", body).json()
    assert (reply["rows"], reply["truncated"]) == ([["9007199254740993", "外滩店"]], True)
    assert [column["name"] for column in reply["columns"]] == ["n", "n"]


def test_a_dry_run_gives_no_rows(shop, api):
    reply = api(
        shop.user("analysts"), "sql", {"source": "shop", "sql": "SELECT id FROM stores", "dry_run": True}
    ).json()
    assert reply["rows"] == []
    assert "stores" in reply["sql"]


@pytest.mark.parametrize(
    ("group", "source", "sql", "status", "code"),
    [
        ("analysts", "shop", "DELETE FROM stores", 400, "NOT_READ_ONLY"),
        ("analysts", "shop", "SELECT FROM (", 400, "PARSE_ERROR"),
        ("analysts", "shop", "SELECT * FROM stoers", 404, "NOT_FOUND"),
        ("analysts", "shpo", "SELECT 1", 404, "NOT_FOUND"),
        ("regional", "shop", "SELECT id FROM stores", 403, "PERM_DENIED"),
    ],
)
def test_refused_sql(shop, api, group, source, sql, status, code):
    reply = api(shop.user(group), "sql", {"source": source, "sql": sql})
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)


def test_metrics_list_what_each_caliber_reaches(shop, api):
    metrics = {metric["name"]: metric for metric in api(shop.user("analysts"), "metrics").json()["metrics"]}
    assert [caliber["name"] for caliber in metrics["revenue"]["calibers"]] == ["net", "gross"]
    assert "category" in metrics["revenue"]["calibers"][0]["dimensions"]
    assert "category" not in metrics["order_count"]["calibers"][0]["dimensions"]
    assert api(shop.user(), "metrics").json() == {"metrics": []}


def test_periods(admin_user, api):
    reply = api(admin_user, "periods", text="看看上个月和2月30日", today=TODAY).json()
    assert reply["periods"] == [{"text": "上个月", "start": "2026-04-01", "end": "2026-04-30"}]
    assert [problem["text"] for problem in reply["problems"]] == ["2月30日"]


def test_the_schema_describes_every_endpoint(admin_user, api):
    schema = api(admin_user, "openapi.json").json()
    validate_schema(schema)
    assert set(schema["paths"]) >= {f"/api/v1/{name}" for name in ("ask", "query", "sql", "metrics", "periods")}
    assert "measures" in schema["components"]["schemas"]["TypedRequest"]["properties"]
    assert schema["paths"]["/api/v1/ask"]["post"]["security"] == [{"token": []}]


def test_no_two_shapes_share_a_name_in_the_schema(admin_user, api, monkeypatch):
    """drf-spectacular keeps the first shape of a name, and says nothing of the others."""
    shapes, describe = defaultdict(set), GenerateJsonSchema.model_schema

    def noting(generator, schema):
        shapes[schema["cls"].__name__].add(schema["cls"])
        return describe(generator, schema)

    monkeypatch.setattr(GenerateJsonSchema, "model_schema", noting)
    described = api(admin_user, "openapi.json").json()["components"]["schemas"]
    assert {"source", "sql"} <= described["SqlCall"]["properties"].keys()
    assert {len(classes) for classes in shapes.values()} == {1}


def test_a_named_turn_can_be_stopped_and_analysed(api, shop):
    user = shop.user("analysts")
    assert api(user, "stop", {"turn": "a"}).status_code == 200
    assert api(user, "ask", {"question": "revenue", "turn": "a"}).json()["error"]["code"] == "CANCELLED"
    turn = api(user, "ask", {"question": "revenue"}).json()["turn"]
    assert api(user, "analysis", {"turn": turn}).json()["rows"] == [[615]]
    assert api(shop.user("analysts"), "analysis", {"turn": turn}).status_code == 404
