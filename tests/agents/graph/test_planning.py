"""Rung 3, through the real SDK, for an asker who sees the three regions but not the order without a store."""

from datetime import date

import pytest

from metadata.models import Source
from metadata.problems import Code
from tests.model_server import Fail
from tests.shop import BUNDLE

TAKINGS = {"said": "takings", "means": "revenue"}
EAST = {"on": "region", "values": ["East"]}


def plan(*words, **fields):
    return {"intent": "data", "metrics": ["revenue"], "words": [TAKINGS, *words]} | fields


@pytest.fixture
def talk(talk, shop):
    talk.analyst = shop.user("regional", region=["华东", "华南", "华北"])
    shop.load(BUNDLE.replace("region = :region", "region IN :region"))
    return talk


RIGHT = [
    ("East takings last month", plan(where=[EAST], period="last month"), [(200,)]),
    ("takings last month", plan(), [(245,)]),
    ("takings except East last month", plan(where=[EAST | {"op": "not_in"}]), [(45,)]),
    ("top 1 region by takings last month", plan(by=["region"], order="desc", limit=1), [("华东", 200)]),
    ("East takings, April vs March", plan(where=[EAST], period="April", compare="March"), [(200, 90, 11 / 9)]),
    ("takings of large stores last month", plan(where=[{"on": "term", "values": ["large stores"]}]), [(175,)]),
    (
        "regions with takings over 100 last month",
        plan(by=["region"], where=[{"on": "revenue", "op": "gt", "values": [100]}]),
        [("华东", 200)],
    ),
    (
        "takings by zone in March",
        plan({"said": "zone", "means": "region"}, by=["region"]),
        [("华东", 90), ("华南", 60)],
    ),
    ("top line last month", plan(words=[{"said": "top line", "means": "revenue"}]), [(245,)]),
    ("上个月进账多少", plan(words=[{"said": "进账", "means": "revenue"}]), [(245,)]),
    (
        "takings in the month of Qingming in 2026",
        plan({"said": "month of Qingming", "means": "period"}, period="April 2026"),
        [(245,)],
    ),
    (
        "gross revenue in Canton in March",
        plan(words=[{"said": "Canton", "means": "city"}], where=[{"on": "city", "values": ["广州"]}]),
        [(60,)],
    ),
]


def test_a_true_plan_is_compiled_in_one_call(talk, model_server):
    for question, reply, rows in RIGHT:
        model_server.queue(reply)
        answer = talk(question)
        assert answer.usage.model_calls == 1
        if answer.status == "needs_clarification":
            answer = talk("yes", conversation=answer.conversation)
        assert list(answer.rows) == [pytest.approx(row) for row in rows], (question, answer.text)
        assert (answer.rung, answer.trust) == (3, "governed")
        assert all(f"“{each.words}”" in answer.text and each.meaning in answer.text for each in answer.readings)
        assert len(answer.readings) == len(reply["words"])
    assert (answer.calibers, len(model_server.requests)) == (("revenue:gross",), len(RIGHT))


@pytest.mark.parametrize("word", ["profit", "discounts", "利润"])  # the second is in revenue's definition
def test_a_metric_on_the_models_word_alone_gives_no_number_until_the_asker_agrees(talk, model_server, word):
    model_server.queue(plan(words=[{"said": word, "means": "revenue"}]))
    asked = talk(word)
    assert (asked.status, asked.rows, asked.trust) == ("needs_clarification", (), None)
    assert f"“{word}”" in asked.text
    answer = talk(asked.options[0].say, conversation=asked.conversation)
    assert (answer.rows, answer.rung, answer.usage.model_calls) == (((605,),), 3, 0)


def test_a_metric_that_the_asker_named_needs_no_agreement(talk, model_server):
    model_server.queue(plan(words=[{"said": "zone", "means": "region"}], by=["region"]))
    assert talk("revenue by zone").status == "answered"


UNTRUE = [
    ("East takings last month", plan()),
    ("East takings last month", plan(where=[{"on": "region", "values": ["South"]}])),
    ("takings except East", plan(where=[EAST])),
    ("takings last month", plan(where=[EAST])),
    ("takings last month", plan(period="2026-03-01 to 2026-03-31")),
    ("takings last month", plan(period="2026-04-01 to 2026-04-15")),
    ("takings", plan(period="last month")),
    ("takings last month", plan(by=["city"])),
    ("takings by city", plan()),
    ("monthly takings", plan(by=["day"])),
    ("takings and orders", plan()),
    ("takings", plan(metrics=["profit"])),
    ("takings", plan(metrics=["revenue", "order_count"])),
    ("takings", plan(words=[{"said": "income", "means": "revenue"}])),
    ("top 2 cities by takings", plan(by=["city"], order="asc", limit=2)),
    ("top 2 cities by takings", plan(by=["city"], order="desc", limit=3)),
    ("cities with takings over 100", plan(by=["city"], where=[{"on": "revenue", "op": "lt", "values": [100]}])),
    ("takings in March and April", plan(period="March")),
    ("wholesale revenue", plan(by=["channel"], words=[{"said": "wholesale", "means": "channel"}])),
    ("sales tax", plan(metrics=["revenue", "order_count"], words=[{"said": "tax", "means": "order_count"}])),
    (
        "revenue of roomy stores",
        plan(
            where=[{"on": "floor_area", "op": "gt", "values": [90]}], words=[{"said": "roomy", "means": "floor_area"}]
        ),
    ),
    ("takings", plan(caliber="gross")),
    ("takings", "I would rather not."),
]


def test_an_untrue_plan_gets_one_more_try_and_no_number(talk, shop, model_server):
    talk.analyst = shop.user("analysts")  # who may run SQL, which such a model is not asked for
    for question, reply in UNTRUE:
        model_server.queue(reply, reply)
        answer = talk(question)
        assert (answer.status, answer.rows, answer.usage.model_calls) == ("declined", (), 2), (question, reply)


def test_the_second_plan_is_told_what_was_wrong(talk, model_server):
    model_server.queue(plan(), plan(where=[EAST]))
    assert talk("East takings last month", "yes").rows == ((200,),)
    assert "'east' must be kept" in model_server.requests[1].prompt


DROPPED = [
    ("wholesale revenue last month", plan(words=[]), "wholesale"),
    ("wholesale revenue last month", plan(words=[{"said": "wholesale", "means": "filler"}]), "wholesale"),
    ("wholesale revenue last month", plan(words=[{"said": "wholesale", "means": "revenue"}]), "wholesale"),
    ("wholesale revenue last month", plan(words=[{"said": "wholesale", "means": "period"}]), "wholesale"),
    ("takings last month from tourists", plan({"said": "tourists", "means": "revenue"}), "tourists"),
    ("average takings last month", plan(), "average"),
    ("takings last month, year over year", plan(), "year over year"),
]


def test_a_dropped_word_is_asked_back_and_the_reply_costs_no_call(talk, model_server):
    for question, reply, word in DROPPED:
        model_server.queue(reply)
        answer = talk(question)
        assert (answer.status, answer.rows) == ("needs_clarification", ()), (question, reply)
        assert f"“{word}”" in answer.text
    answer = talk("yes", conversation=answer.conversation)
    assert (answer.rows, answer.rung, answer.usage.model_calls) == (((245,),), 3, 0)
    assert "“year over year” was not applied." in answer.notes


def test_a_value_must_be_stored_and_visible(talk, shop, model_server):
    south = shop.user("regional", region=["华南"])
    for user, value, status in [
        (None, "杭州", "answered"),
        (None, "Atlantis", "declined"),
        (south, "杭州", "declined"),
    ]:
        model_server.queue(
            plan(words=[{"said": "paradise", "means": "city"}], where=[{"on": "city", "values": [value]}])
        )
        answer = talk("revenue in paradise", user=user)
        assert (answer.status, answer.usage.model_calls) == (status, 1)


def test_ties_and_reasoned_refusals_never_reach_a_model(talk, model_server):
    assert talk("loyal active customers").status == "needs_clarification"
    assert "cannot be split" in talk("urgent-ish orders by category").text
    for question in ["orders by category", "takings on 2026-02-30", "why did takings fall", "predict takings"]:
        assert talk(question).status == "declined"
    assert model_server.requests == []


def test_a_tie_behind_the_models_metric_is_the_askers_to_settle(talk, model_server):
    model_server.queue(plan(metrics=["active_customers"], words=[{"said": "patrons", "means": "active_customers"}]))
    answer = talk("patrons last month", "yes", "paying customers")
    assert (answer.calibers, answer.rung, len(model_server.requests)) == (("active_customers:paying",), 3, 1)


def test_follow_ups_keep_what_they_do_not_mention(talk, model_server):
    model_server.queue(plan(words=[{"said": "takings", "means": "revenue"}]))
    answer = talk("East orders last month", "what about takings", "yes")
    assert (answer.rows, answer.rung, answer.period.start) == (((200,),), 3, date(2026, 4, 1))
    answer = talk("and in March?", conversation=answer.conversation)
    assert (answer.rows, answer.rung) == (((90,),), 1)


@pytest.mark.parametrize(
    ("first", "then", "days"),
    [
        ("orders this month", "through yesterday, what about", "2026-05-01 2026-05-12"),
        ("orders last month", "in the first 10 days, what about", "2026-04-01 2026-04-10"),
        ("orders in March 2026", "a year ago, what about", "2025-03-01 2025-03-31"),
        ("orders in 2025", "new question: March", "2026-03-01 2026-03-31"),
    ],
)
def test_a_period_counts_from_the_one_under_discussion(talk, model_server, first, then, days):
    model_server.queue(plan())
    answer = talk(first, f"{then} takings", "yes")
    assert (answer.rung, f"{answer.period.start} {answer.period.end}") == (3, days)


@pytest.mark.parametrize(
    ("part", "change"), [("in March", {}), ("South", {"where": [{"on": "region", "op": "in", "values": ["South"]}]})]
)
def test_a_part_cannot_lie_outside_the_last_figure(talk, model_server, part, change):
    model_server.respond = lambda request: plan(**change)
    talk("East orders last month", f"of which takings {part}")
    assert "no part of the earlier" in model_server.requests[-1].prompt


def test_rung_1_is_the_same_with_the_model_down(talk, model_server):
    model_server.respond = lambda request: Fail(500)
    answer = talk("revenue last month")
    assert (answer.rows, answer.rung, answer.usage.model_calls, model_server.requests) == (((245,),), 1, 0, [])
    answer = talk("takings last month")
    assert (answer.status, answer.error.code) == ("failed", Code.MODEL_UNAVAILABLE)
    assert "“takings”" in answer.text


def test_stored_values_reach_a_model_only_with_consent(talk, shop, model_server):
    model_server.respond = lambda request: plan()
    everyone = shop.user("analysts")
    talk("takings", user=everyone)
    Source.objects.update(model_sees_values=True)
    talk("takings", user=everyone)
    talk("takings", user=shop.user("regional", region=["华南"]))
    assert ["Lakeside" in request.prompt for request in model_server.requests] == [False, True, False]


MANY_METRICS = "".join(
    f"  - {{name: m{n}, names: [figure number {n}], calibers: [{{name: a, level: company_standard, dataset: orders,"
    f" aggregate: COUNT(*), definition: {'Words and more words. ' * 9}}}]}}\n"
    for n in range(120)
)
WITH_MANY_METRICS = BUNDLE.replace("metrics:\n", "metrics:\n" + MANY_METRICS)


def test_the_prompt_does_not_grow_with_the_catalog(talk, shop, model_server):
    shop.load(WITH_MANY_METRICS.replace("Paid orders.", "Paid tickets."))
    model_server.queue(plan(metrics=["order_count"], words=[{"said": "tickets", "means": "order_count"}]))
    assert talk("tickets last month", user=shop.user("analysts")).usage.tokens < 3000
    assert "metric order_count" in model_server.requests[0].prompt
