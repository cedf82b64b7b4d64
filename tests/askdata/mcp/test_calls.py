"""Access, scopes and limits, with no transport in the way."""

import json
import re
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError

from agents.answers import Answer
from agents.models import Trace
from agents.prompts.checking import skill_problems
from askdata.api.urls import urlpatterns
from askdata.mcp.offers import OFFERS, Offer
from askdata.models import ApiToken
from metadata.models import AuditEntry, Outcome
from tests.shop import BUNDLE

pytestmark = pytest.mark.one_database_is_enough

REVENUE = {"measures": [{"metric": "revenue"}]}


def test_every_tool_and_argument_is_documented():
    page = (Path(__file__).parents[3] / "docs" / "mcp.md").read_text()
    documented = re.findall(r"^\| `(\w+)` \| (metadata|query) \| ([^|]+) \|", page, re.M)
    offered = []
    for name, offer in OFFERS.items():
        schema = offer.input_schema()
        assert offer.tool.description and all(each.get("description") for each in schema["properties"].values()), name
        arguments = (
            f"`{each}`" if each in schema.get("required", ()) else f"`{each}?`" for each in schema["properties"]
        )
        offered.append((name, offer.tool.scope, ", ".join(arguments)))
    assert documented == offered


def test_the_listing_is_small_and_names_every_field_of_an_answer():
    outlines = {name: offer.output_schema() for name, offer in OFFERS.items()}
    assert max(len(json.dumps(outline)) for outline in outlines.values()) < 2500
    assert outlines["ask"]["properties"].keys() == Answer.model_fields.keys()
    assert "needs_clarification" in outlines["ask"]["properties"]["status"]["enum"]
    assert not any("required" in outline for outline in outlines.values())  # or a failure would not fit


def test_a_skill_cannot_have_a_whole_request_as_a_step():
    skill = "{intent: lineage, tools: [TOOL], steps: [{name: found, tool: TOOL}], output: done}"
    assert skill_problems(skill.replace("TOOL", "list_tables"), []) == []
    assert "no tool named ask" in str(skill_problems(skill.replace("TOOL", "ask"), []))


def test_access_rules_hold(shop, use):
    shop.load(BUNDLE + "    sql: true\n")
    user = shop.user("regional", region="华东")
    assert use(user, "query_metrics", request=REVENUE)["rows"] == [[420]]
    assert use(user, "ask", question="revenue")["rows"] == [[420]]
    assert use(user, "execute_query", source="shop", sql="SELECT DISTINCT region FROM stores")["rows"] == [["华东"]]
    assert use(user, "execute_query", source="shop", sql="SELECT cost FROM products")["error"]["code"] == "PERM_DENIED"
    [products] = use(user, "get_table_schema", source="shop", tables=["products"])["items"]
    assert [column["name"] for column in products["columns"]] == ["id", "name", "category"]
    assert use(shop.user(), "list_tables")["items"] == use(shop.user(), "list_metrics")["items"] == []

    follow_up = {"question": "by city", "conversation": use(user, "ask", question="revenue")["conversation"]}
    assert use(user, "ask", **follow_up)["status"] == "answered"
    assert use(shop.user(is_superuser=True), "ask", **follow_up)["error"]["code"] == "NOT_FOUND"


def test_a_typed_filter_never_runs_on_a_label_or_an_unknown_value(shop, use):
    analyst, regional = shop.user("analysts"), shop.user("regional", region="华东")

    def result(user=analyst, **request):
        reply = use(user, "query_metrics", request=REVENUE | request)
        return reply["error"]["code"] if reply["error"] else reply["rows"]

    for value in ("华东", "East", "华东区"):
        east = {"dimension": "region", "values": [value]}
        assert result(filters=[east]) == [[420]]
        assert result(filters=[east | {"op": "not_in"}]) == [[615 - 420]]
        assert result(segments=[{"label": "E", "filter": east}]) == [["E", 420]]
        assert 420 in result(share={"part": [east]})[0]
    assert result(filters=[{"dimension": "region", "values": ["华东", "Atlantis"]}]) == "NOT_FOUND"
    assert result(filters=[{"dimension": "region", "values": ["Atlantis"], "op": "not_in"}]) == "NOT_FOUND"
    assert result(filters=[{"dimension": "floor_area", "values": [123456]}]) == [[None]]

    def cities(user):
        return {city for [city] in result(user, measures=[], shape="values", group_by=["city"]) if city}

    elsewhere = [{"dimension": "city", "values": [min(cities(analyst) - cities(regional))]}]
    assert result(filters=elsewhere) != "NOT_FOUND" == result(regional, filters=elsewhere)


def test_a_wrong_argument_is_refused_and_not_taken_for_an_empty_result(company, use):
    user, long_ago = company.user("analysts"), "2020-01-01"
    for name, arguments, said in [
        ("list_related_reports", {"metric": "销售额"}, "Did you mean revenue?"),
        ("list_related_reports", {"metric": "revenue:nothing"}, "no metric named revenue:nothing"),
        ("list_related_reports", {"column": "price"}, "Name the table"),
        ("get_metric_definition", {"metrics": ["销售额"]}, "Did you mean revenue?"),
        ("explain_caliber", {"metric": "销售额"}, "Did you mean revenue?"),
        ("get_table_schema", {"tables": ["store"]}, "Did you mean stores?"),
        ("get_table_owner", {"source": "Shop", "table": "stores"}, "Did you mean shop?"),
        ("get_metric_daily_value", {"metric": "revenue", "start": long_ago}, "1 to 400 days"),
        ("get_metric_daily_value", {"metric": "revenue", "end": 86400}, "YYYY-MM-DD"),
        ("get_metric_daily_value", {"metric": "Revenue"}, "Did you mean revenue?"),
    ]:
        assert said in use(user, name, **{"source": "shop"} | arguments)["error"]["message"], arguments
    assert use(user, "list_related_reports", source="shop", metric="revenue:gross")["items"] == []
    may = {"start": "2026-05-01", "end": "2026-05-31"}
    assert use(user, "get_metric_daily_value", source="shop", metric="revenue", **may)["items"][0]["values"]


@pytest.mark.parametrize("blank", [None, ""])
def test_a_blank_option_means_its_default(shop, use, blank):
    user = shop.user("analysts")
    assert use(user, "list_tables", source=blank, containing=blank, more=blank) == use(user, "list_tables")
    assert use(user, "ask", question="revenue", source=blank, conversation=blank, today=blank)["rows"] == [[615]]
    assert use(user, "list_tables", sauce=blank)["error"]["code"] == "INVALID"


def test_nothing_from_the_rows_reaches_a_metadata_token(company, use):
    user = company.user(is_superuser=True)
    subject = {"source": "shop", "metric": "revenue", "today": "2026-05-13"}
    cases = [
        ("explain_caliber", subject, "has data through"),
        ("explain_caliber", subject, "differs from the report"),
        ("explain_caliber", subject | {"topic": "teaware"}, "counts them"),
        ("get_task_run_history", {"source": "shop", "task": "lines"}, "4242"),
        ("get_task_info", {"source": "shop", "task": "lines"}, "MARKER"),
        ("search_table_by_business", {"text": "Oolong"}, "products"),
    ]
    for name, arguments, secret in cases:
        assert secret in str(use(user, name, **arguments))
    AuditEntry.objects.all().delete()
    for name, arguments, secret in cases:
        result = use(user, name, may_query=False, **arguments)
        assert not result.get("error") and secret not in str(result), name
    assert set(AuditEntry.objects.values_list("outcome", flat=True)) == {Outcome.REFUSED}


def test_the_scopes_of_the_api(shop, client):
    user = shop.user("analysts")

    def send(scopes, name, body=None):
        call_command("create_token", user.username, *scopes, stdout=(printed := StringIO()), stderr=StringIO())
        headers = {"Authorization": f"Bearer {printed.getvalue().strip()}"}
        reply = client.post(f"/api/v1/{name}", body or {}, "application/json", headers=headers)
        return client.get(f"/api/v1/{name}", headers=headers) if reply.status_code == 405 else reply

    def closed(*scopes):
        names = (str(url.pattern) for url in urlpatterns if not url.pattern.converters and "." not in str(url.pattern))
        return {name for name in names if send(scopes, name).status_code == 403}

    assert closed("--scope=metadata") == {"ask", "query", "sql", "stop", "analysis", "feedback", "tasks", "reports"}
    assert closed("--scope=query") == {
        *("metrics", "tables", "periods", "lineage/parse", "skills", "skills/run", "tasks", "reports")
    }
    skill = {"skill": "explain_caliber", "source": "shop", "metric": "revenue", "today": "2026-05-13"}
    assert "has data through" in send([], "skills/run", skill).text
    assert "lacks the query scope" in (report := send(["--scope=metadata"], "skills/run", skill).text)
    assert "has data through" not in report


def test_a_call_is_counted_and_traced_once(shop, use, settings):
    settings.ASKDATA_USER_RATE_LIMIT, user = 5, shop.user("analysts")
    results = [
        use(user, "ask", question="revenue"),
        use(user, "query_metrics", request=REVENUE),
        use(user, "trace_lineage", source="shop", table="orders"),
        use(user, "execute_query", source="shop", sql="SELECT 1"),
        use(user, "list_tables"),
        use(user, "list_tables"),
    ]
    assert [(result.get("error") or {}).get("code") for result in results] == [None] * 5 + ["RATE_LIMITED"]
    assert Trace.objects.filter(user=user).count() == 5
    assert AuditEntry.objects.get(purpose="tool").username == user.username


def test_errors_carry_their_codes(shop, use, monkeypatch):
    user = shop.user("analysts")
    for name, arguments, code in [
        ("describe_risks", {"source": "shop", "metric": "revenue"}, "NOT_FOUND"),  # a skill's step
        ("get_table_owner", {"source": "shop"}, "INVALID"),
        ("get_table_owner", {"source": "shop", "table": "a\0b"}, "INVALID"),
        ("get_table_owner", {"source": "nowhere", "table": "orders"}, "NOT_FOUND"),
        ("list_tables", {"more": "columns:50"}, "INVALID"),
        ("list_tables", {"more": 50}, "INVALID"),
        ("ask", {"question": "revenue", "today": 86400}, "INVALID"),
        ("execute_query", {"source": "shop", "sql": "DELETE FROM orders"}, "NOT_READ_ONLY"),
        ("dry_run_query", {"source": "shop", "sql": "SELECT ("}, "PARSE_ERROR"),
    ]:
        assert use(user, name, **arguments)["error"]["code"] == code, arguments
    monkeypatch.setattr(Offer, "body", lambda *given: {}["MARKER"])
    failure = use(user, "list_tables")["error"]
    assert failure["code"] == "INTERNAL" and "MARKER" not in failure["message"]


def test_the_log_says_why_the_database_is_unavailable(admin_user, use, monkeypatch, caplog):
    def fail():
        raise OperationalError("database or disk is full\nMARKER")

    monkeypatch.setattr("askdata.mcp.calling.published", fail)
    assert use(admin_user, "list_tables")["error"]["code"] == "UNAVAILABLE"
    assert "disk is full" in caplog.text and "MARKER" not in caplog.text


def test_a_listing_is_narrowed_and_says_what_it_cut(shop, use):
    shop.source.tables.filter(name="stores").update(description=(description := "Branches. " * 30))
    user = shop.user("analysts")
    first = use(user, "list_tables", containing="BRANCH")
    [line], [cut] = first["items"], first["cut"]
    assert (line["table"], len(line["description"]), cut["total"]) == ("stores", 200, 300)
    assert use(user, "list_tables", containing="BRANCH", more=cut["more"])["items"][0]["description"] == description


@pytest.mark.parametrize(("key", "message"), [("", "Set ASKDATA_TOKEN"), ("wrong", "unknown, expired or revoked")])
def test_stdio_does_not_start_without_a_token(admin_user, monkeypatch, key, message):
    ApiToken.issue(admin_user)
    monkeypatch.setenv("ASKDATA_TOKEN", key)
    with pytest.raises(CommandError, match=message):
        call_command("mcp")
