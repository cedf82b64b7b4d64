"""Intents, the order of the rungs, and follow-ups across them."""

import re

import pytest
from django.urls import reverse

from agents.asking import ask
from agents.models import Memory, ReviewItem, SavedRequest, Trace, Turn, UnreadWord
from agents.rehearsal import Rehearsal
from agents.releases.current import Published, activate, published
from agents.releases.saved import Template
from metadata.notes import columns_of
from metadata.sources import refresh
from tests.agents.graph.test_planning import WITH_MANY_METRICS
from tests.shop import BUNDLE, TODAY

NEEDS_SQL = {"intent": "sql"}
COSTS = {
    "sql": "SELECT SUM(cost) AS cost FROM products WHERE category = '茶叶'",
    "readings": [{"words": "cost", "meaning": "unit cost", "uses": ["products.cost"]}],
}


def test_rules_tell_intents_apart_with_no_call(talk, model_server):
    cases = {
        "revenue last month": "data",
        "what does revenue mean": "caliber",
        "does revenue include tax?": "caliber",
        "销售额含不含运费": "caliber",
        "what is our travel policy": "knowledge",
        "报销流程是什么": "knowledge",
        "please change the definition of revenue to leave out tax": "caliber_change",
        "销售额的口径应该剔除退款": "caliber_change",
        "把销售额口径改成含税": "caliber_change",
        "hello": "chat",
        "forecast revenue": "out_of_scope",
        "delete last month's orders": "out_of_scope",
    }
    assert {question: talk(question).intent for question in cases} == cases
    assert model_server.requests == []
    assert ReviewItem.objects.count() == 3


def test_look_alikes_are_not_requests_to_the_owner(talk):
    for question in ["change to gross revenue", "销售额改成含税口径", "revenue under the new policy last month"]:
        assert talk("revenue last month", question).intent != "caliber_change"
    assert not ReviewItem.objects.exists()


def test_a_caliber_change_waits_for_the_sources_owner(talk, shop, shop_owner, client):
    answer = talk("revenue last month", *["revenue should exclude <b>tax</b>"] * 2, "and in March?")
    assert answer.rows == ((150,),)
    item = ReviewItem.objects.get()
    assert (item.author, item.subject, item.status) == (talk.analyst, "revenue", "open")
    assert "&lt;b&gt;tax" in shop_owner.get("/admin/agents/reviewitem/").text
    shop_owner.post(f"/admin/agents/reviewitem/{item.pk}/change/", {"status": "rejected", "resolution": "It does."})
    item.refresh_from_db()
    assert (item.status, item.reviewer) == ("rejected", shop_owner.user)
    client.force_login(shop.user("data_owner"))
    assert not client.get("/admin/agents/reviewitem/").context["cl"].result_count


def test_a_model_names_the_intent_in_the_planning_call(talk, model_server):
    for intent in ["chat", "knowledge", "out_of_scope", "caliber_change"]:
        model_server.queue({"intent": intent})
        answer = talk("zebras ought to be striped")
        assert (answer.intent, answer.rows, answer.usage.model_calls) == (intent, (), 1)
    assert not ReviewItem.objects.exists()
    talk(answer.options[0].say, conversation=answer.conversation)
    assert ReviewItem.objects.count() == 1


def test_sql_answers_what_no_request_can_and_is_followed_up(talk, model_server):
    model_server.queue(NEEDS_SQL, COSTS, COSTS | {"sql": COSTS["sql"].replace("茶叶", "茶具")})
    answer = talk("cost of tea leaves")
    assert (answer.rows, answer.rung, answer.trust, answer.usage.model_calls) == (((16,),), 4, "exploratory", 2)
    answer = talk("what about teaware", conversation=answer.conversation)
    assert (answer.rows, answer.rung, answer.usage.model_calls) == (((25,),), 4, 1)
    assert talk("revenue last month", conversation=answer.conversation).rung == 1


def test_after_failed_sql_there_is_one_more_plan_and_then_an_explanation(talk, model_server):
    wrong = [COSTS | {"sql": f"SELECT nothing{n} FROM products"} for n in range(3)]
    model_server.queue(NEEDS_SQL, *wrong)
    model_server.respond = lambda request: NEEDS_SQL
    answer = talk("cost of tea leaves")
    assert (answer.status, answer.rung, answer.usage.model_calls) == ("declined", 5, 5)
    assert "No SQL could answer it" in model_server.requests[-1].prompt


def test_a_source_without_a_bundle_is_asked_in_sql(shop, make_source, model_server):
    make_source("CREATE TABLE parcels (weight INTEGER); INSERT INTO parcels VALUES (2), (5);", "depot")
    reply = {
        "sql": "SELECT SUM(weight) FROM parcels",
        "readings": [{"words": "parcels weight", "meaning": "weight", "uses": ["parcels.weight"]}],
    }
    model_server.queue({"intent": "data"}, reply)
    user = shop.user(is_superuser=True)
    answer = ask(user, "total parcels weight")
    assert (answer.rows, answer.source, answer.rung) == (((7,),), "depot", 4)
    assert ask(user, "revenue").rows == ((615,),)


def test_an_approved_query_overrules_the_reader_and_is_followed_up(talk):
    sql = "SELECT COUNT(*) AS n FROM orders WHERE ordered_at >= :period_start AND ordered_at < :period_end"
    template = Template(key="all", phrasings=("orders {period}",), sql=sql)
    release = published()
    activate(release.content.replacing(approved={"shop": (template,)}), after=release.number, author=None, note="")
    answer = talk("orders April 2025")
    assert (answer.rows, answer.rung, answer.trust) == (((0,),), 2, "verified")
    answer = talk("and in March?", conversation=answer.conversation)
    assert (answer.rows, answer.rung, str(answer.period.start)) == (((1,),), 2, "2025-03-01")
    assert talk("revenue April 2025", conversation=answer.conversation).rung == 1


def test_a_follow_up_to_an_approved_query_shows_the_model_no_row_rule(talk, shop, model_server):
    shop.load(BUNDLE.replace("    deny: [products.cost]", "    sql: true"))
    template = Template(key="all", phrasings=("roominess",), sql="SELECT SUM(area) FROM stores")
    release = published()
    activate(release.content.replacing(approved={"shop": (template,)}), after=release.number, author=None, note="")
    user = shop.user("regional", region="华南")
    model_server.queue({"cannot_answer": "no"})
    answer = talk("roominess", user=user)
    talk("what about the newer ones", user=user, conversation=answer.conversation)
    assert "华南" in answer.sql and "SUM(area)" in model_server.requests[0].prompt
    assert "华南" not in model_server.requests[0].prompt


def test_where_no_sql_can_answer_other_questions_are_offered(talk, model_server):
    model_server.queue(NEEDS_SQL, {"cannot_answer": "no such data"}, NEEDS_SQL)
    answer = talk("what does the wrapping cost")
    assert answer.status == "declined" and "no such data" in answer.text
    assert talk(answer.options[0].say).rung == 1


def test_an_exploratory_answer_is_followed_by_questions_that_need_no_model(talk, model_server, client):
    model_server.queue(NEEDS_SQL, COSTS)
    answer = talk("cost of tea leaves")
    client.force_login(talk.analyst)
    offered = re.findall(
        'name="question" value="(.+?)"', client.get(reverse("next-questions", args=[answer.turn])).text
    )
    assert answer.rung == 4
    assert [talk(each, conversation=answer.conversation).rung for each in offered] == [1, 1, 1]


def test_a_rehearsal_leaves_nothing_behind(talk, model_server):
    content = published().content.model_copy()
    rehearsal = Rehearsal(talk.analyst, Published(None, content), today=TODAY)
    model_server.queue(NEEDS_SQL, COSTS)
    questions = ["remember that coast means East and South", "coast revenue last month", "and in March?"]
    answers = [rehearsal.ask(q) for q in [*questions, "revenue should exclude tax", "cost of tea leaves"]]
    assert [answer.rows for answer in answers] == [(), ((245,),), ((150,),), (), ((16,),)]
    assert not any(model.objects.exists() for model in (Memory, ReviewItem, SavedRequest, Trace, Turn, UnreadWord))


@pytest.mark.parametrize("switch", ["LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING"])
def test_langgraph_reports_to_nobody(talk, model_server, monkeypatch, switch):
    from langchain_core.tracers.langchain import LangChainTracer
    from langsmith.utils import get_env_var

    monkeypatch.setenv(switch, "true")
    monkeypatch.setenv("LANGSMITH_ENDPOINT", model_server.url)
    get_env_var.cache_clear()
    tracers = []
    monkeypatch.setattr(LangChainTracer, "__init__", lambda *args, **kwargs: tracers.append(args))
    model_server.queue({"intent": "chat"})
    intent = talk("zebras").intent
    get_env_var.cache_clear()
    assert (intent, tracers, len(model_server.requests)) == ("chat", [], 1)


def test_a_question_in_sql_stays_under_7000_tokens_in_a_large_catalog(talk, shop, model_server):
    columns = ", ".join(f"supplier_cost_component_{n} VARCHAR(40)" for n in range(30))
    shop.run("".join(f"CREATE TABLE tea_cost_ledger_{n} ({columns});" for n in range(10)))
    refresh(shop.source)
    columns_of(shop.source).update(description="What the supplier charged for this part, before tax and freight")
    shop.load(WITH_MANY_METRICS)
    model_server.queue(NEEDS_SQL, COSTS)
    answer = talk("cost of tea leaves")
    assert answer.rung == 4 and answer.usage.tokens < 7000
