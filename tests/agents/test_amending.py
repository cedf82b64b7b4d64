import json
import random
from datetime import date, timedelta

import pytest
from django.utils import timezone

from agents.amending.edits import Drill
from agents.amending.menus import additions, chip_menu, row_menu
from agents.amending.next_questions import next_questions
from agents.amending.shown import shown_in
from agents.amending.turns import amended
from agents.amending.values import matching_values
from agents.asking import ask
from agents.context import Typed
from agents.conversations.turns import answered_turn, saved_turn
from evaluation.cases.from_answers import keep_answer
from evaluation.runs.replaying import replayable
from metadata.access.grants import set_attributes
from metadata.problems import Code, Refusal
from metrics.query import MetricQuery
from tests.shop import BUNDLE, TODAY

pytestmark = pytest.mark.one_database_is_enough


@pytest.fixture(autouse=True)
def _on_the_day(it_is):
    it_is(TODAY)


@pytest.fixture
def change(talk):
    """Sends an edit of an answer as the page would, and gives the new answer."""

    def send(answer, edit, user=None):
        user = user or talk.analyst
        sent = json.dumps({"turn": answer.turn, "edit": edit if isinstance(edit, dict) else edit.model_dump()})
        send.line, typed = amended(user, sent)
        return ask(user, send.line, conversation=answer.conversation, typed=typed, today=TODAY)

    return send


def values(dimension, *picked, **more):
    return {"do": "values", "dimension": dimension, "values": picked, **more}


@pytest.mark.parametrize(
    ("question", "edit", "rows", "line"),
    [
        ("revenue last month", {"do": "period", "words": "this month"}, [(110,)], "Revenue · This month"),
        ("revenue last month", {"do": "days", "start": "2026-03-31", "end": "2026-04-01"}, [(190,)], None),
        ("revenue last month", {"do": "remove", "kind": "period"}, [(615,)], "Revenue · All time"),
        ("revenue last month yoy", {"do": "remove", "kind": "period"}, [(615,)], None),
        ("上个月华东销售额", values("region", "华南", "华东", at=0), [(245,)], "销售额 · 大区为华南、华东"),
        ("East revenue last month", values("region", at=0), [(255,)], "Revenue"),
        ("revenue last month", values("region", "华东", excludes=True), [(55,)], None),
        ("revenue last month", values("region", "华东", None, excludes=True), [(45,)], None),
        ("revenue last month", values("region", "华南", None), [(55,)], "Revenue · region: South, (none)"),
        ("revenue last month", {"do": "caliber", "at": 0, "metric": "revenue", "caliber": "gross"}, [(275,)], None),
        ("客单价 上个月", {"do": "caliber", "at": 0, "metric": "revenue", "caliber": "gross"}, [(68.75,)], None),
        ("top 2 cities by revenue last month", {"do": "remove", "kind": "breakdown"}, [(255,)], "Revenue"),
        ("top 1 city by revenue last month", {"do": "split", "at": 0, "dimension": "region"}, [("华东", 200)], None),
        ("revenue by category last month", {"do": "rank", "limit": 1, "descending": False}, [("点心", 45)], None),
        ("revenue and orders last month", {"do": "remove", "kind": "metric"}, [(4,)], "Orders"),
    ],
)
def test_a_chip_changes_one_thing(talk, change, question, edit, rows, line):
    answer = change(talk(question), edit)
    assert (list(answer.rows), answer.trust, answer.rung) == (rows, "governed", 1)
    assert line in (None, change.line)


def test_a_change_acts_on_the_turn_that_was_clicked_and_is_followed_up(talk, change):
    first = talk("East revenue last month")
    talk("orders by channel this year", conversation=first.conversation)
    assert change(first, {"do": "caliber", "at": 0, "metric": "revenue", "caliber": "gross"}).rows == ((220,),)
    assert talk("what about March", conversation=first.conversation).rows == ((100,),)
    assert talk("revenue this year", conversation=first.conversation).calibers == ("revenue:gross",)


def test_a_click_is_not_replayed_as_words(shop, talk, change):
    shop.source.owners.add(owner := shop.user("data_owner", "analysts"))
    asked = talk("revenue by region last month", user=owner)
    clicked = change(asked, Drill(row=0), owner)
    assert [turn.key for turn in replayable(timezone.now())] == [asked.turn]
    assert keep_answer(answered_turn(owner, asked.turn), owner)
    with pytest.raises(Refusal, match="by clicks"):
        keep_answer(answered_turn(owner, clicked.turn), owner)


def test_a_picked_period_keeps_its_words(talk, change):
    answer = change(talk("revenue in March"), {"do": "period", "words": "last month"})
    assert saved_turn(talk.analyst, answer.turn).typed.period_words == "last month"


def test_a_group_with_no_value_can_be_followed_up(talk, change):
    drilled = change(talk("revenue by region last month"), Drill(row=2))
    assert drilled.rows == ((10,),)
    assert talk("by category", conversation=drilled.conversation).rows == (("茶叶", 10),)
    assert talk("what about South", conversation=drilled.conversation).rows == (("点心", 45),)


def test_a_drill_leaves_out_days_that_were_loaded_after_the_answer(shop, talk, change):
    shop.load(BUNDLE.replace("    table: order_lines\n", "    table: order_lines\n    lag_days: 2\n"))
    answer = talk("revenue by category this month")
    assert answer.rows == (("茶叶", 30),)
    shop.run("INSERT INTO order_lines VALUES (11, 1, 1, 10, 0)")
    shop.load()
    assert change(answer, Drill(row=0)).rows == ((30,),)


def test_a_typed_request_with_tied_calibers_is_asked_about(talk):
    typed = Typed(source="shop", request=MetricQuery(measures=[{"metric": "active_customers"}]))
    asked = ask(talk.analyst, "Shown only", typed=typed, today=TODAY)
    answer = talk(asked.options[0].say, conversation=asked.conversation)
    assert (asked.status, answer.rows, answer.rung) == ("needs_clarification", ((3,),), 1)


@pytest.mark.parametrize(
    "edit",
    [
        {"do": "drop"},
        {"do": "drill", "row": 3},
        {"do": "drill", "row": -1},
        {"do": "remove", "kind": "filter"},
        {"do": "remove", "kind": "metric"},
        {"do": "period", "words": "whenever"},
        {"do": "days", "start": "2026-04-02", "end": "2026-04-01"},
        {"do": "caliber", "at": 0, "metric": "order_count", "caliber": "paid"},
        {"do": "split", "dimension": "region"},
        {"do": "split", "dimension": "nothing"},
        values("region", "Atlantis"),
        values("nothing", "华东"),
    ],
)
def test_an_edit_that_does_not_fit_starts_no_turn(talk, edit):
    with pytest.raises(Refusal):
        amended(talk.analyst, json.dumps({"turn": talk("revenue by region last month").turn, "edit": edit}))


def test_changes_and_menus_stay_within_the_users_access(shop, talk, change):
    east = shop.user("regional", region="华东")
    answer = talk("revenue last month", user=east)
    view = shown_in(east, answer.turn).view
    assert set(matching_values(view, view.definitions.dimension["city"], "")) == {"上海市", "杭州市"}
    assert matching_values(view, view.definitions.dimension["city"], "shangh") == ["上海市"]
    assert next_questions(shown_in(east, answer.turn))[0][0] == "Split by city"
    assert change(answer, values("city", "杭州市"), east).rows == ((70,),)
    with pytest.raises(Refusal):
        change(answer, values("city", "广州市"), east)
    with pytest.raises(Refusal) as refused:
        change(answer, values("city", "杭州市"))
    assert refused.value.problem.code is Code.NOT_FOUND
    set_attributes(east, {"region": "华南"})
    with pytest.raises(Refusal):
        change(answer, Drill(row=0), east)


def test_menus_offer_only_what_works(talk):
    def menu(question, kind, at=0):
        return chip_menu(shown_in(talk.analyst, talk(question).turn), kind, at)

    calibers = menu("revenue", "metric")
    assert [(offer.detail, offer.is_current) for offer in calibers.offers] == [
        ("Paid order lines, after discounts.", True),
        ("Paid order lines, before discounts.", False),
    ]
    assert calibers.removal is None
    assert [offer.label for offer in menu("revenue last month", "period").offers if offer.is_current] == ["Last month"]
    assert "by category" not in [offer.label for offer in menu("orders by region", "breakdown").offers]
    assert [kind for kind, _label in additions(shown_in(talk.analyst, talk("store count").turn))] == ["breakdown"]


@pytest.mark.parametrize(
    ("question", "first"), [("revenue by region", "by city"), ("monthly revenue this year", "by day")]
)
def test_the_next_level_down_is_offered_first(talk, question, first):
    assert row_menu(shown_in(talk.analyst, talk(question).turn), 0).offers[0].label == first


@pytest.mark.parametrize(
    "question",
    [
        "revenue last month",
        "上个月销售额环比",
        "orders by region",
        "monthly revenue this year",
        "store count by region",
    ],
)
def test_each_next_question_is_answered(talk, change, question):
    answer = talk(question)
    offered = next_questions(shown_in(talk.analyst, answer.turn))
    assert 2 <= len(offered) <= 3
    for text, edit in offered:
        assert (change(answer, edit) if edit else talk(text, conversation=answer.conversation)).rows


def random_request(pick):
    start = date(2026, 2, 20) + timedelta(pick.randrange(50))
    end = min(TODAY, start + timedelta(pick.randrange(20, 80)))
    request = {
        "measures": [{"metric": "revenue"}],
        "period": pick.choice([None, *[{"start": start, "end": end}] * 3]),
        "grain": pick.choice([None, "week", "month", "quarter"]),
        "group_by": pick.sample(["region", "tier", "channel", "floor_area"], pick.randrange(3)),
    }
    extras = {
        "segments": [
            {"label": "large", "filter": {"terms": ["large stores"]}},
            {"label": "not gold", "filter": {"dimension": "tier", "op": "not_in", "values": ["gold"]}},
        ],
        "filters": [{"dimension": "region", "op": "not_in", "values": ["华南"]}],
        "thresholds": [{"op": "gt", "value": 40}],
        "ranking": {"limit": 2, "descending": pick.random() < 0.5},
        "share": {"part": [{"dimension": "category", "values": ["茶叶", "茶具"]}]},
        "comparison": {"against": pick.choice(["year", "previous"])},
    }
    return MetricQuery.model_validate(request | {key: extra for key, extra in extras.items() if pick.random() < 0.3})


def test_drilled_rows_add_up_to_the_figure_that_was_clicked(shop, talk, change):
    shop.run("""
        WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
        INSERT INTO orders SELECT i, NULLIF(i % 4, 0), i % 5, 1 + i % 2, 'paid',
                                  datetime('2026-01-20', (i * 37 % 113) || ' days'), 0 FROM n;
        INSERT INTO order_lines SELECT id, 1 + id % 3, 1 + id % 7, 10, 0 FROM orders WHERE id >= 100;
    """)
    pick, drilled = random.Random(11), 0

    def figures(answer):
        at = [column.role for column in answer.columns].index("value")
        return [row[at] or 0 for row in answer.rows]

    for _ in range(30):
        typed = Typed(source="shop", request=random_request(pick))
        answer = ask(talk.analyst, "Shown only", typed=typed, today=TODAY)
        if answer.rows:
            row = pick.choice([0, len(answer.rows) - 1, pick.randrange(len(answer.rows))])
            drill = Drill(
                row=row, split=pick.choice([{"dimension": "store"}, {"dimension": "product"}, {"grain": "day"}])
            )
            assert sum(figures(change(answer, drill))) == figures(answer)[row], (typed.request, drill)
            drilled += 1
    assert drilled > 18


def test_a_total_over_no_facts_is_not_split_further(talk):
    offered = next_questions(shown_in(talk.analyst, talk("revenue in March 2020").turn))
    assert [text for text, _edit in offered] == ["Look at this year instead", "Look at all time instead"]


def test_an_answer_that_access_emptied_says_so_and_offers_a_way_back(shop, talk, change):
    east = shop.user("regional", region="华东")
    answer = talk("South revenue last month", user=east)
    assert answer.text.startswith("Among the rows that your access allows, there is no matching data in Apr 2026.")
    text, edit = next_questions(shown_in(east, answer.turn))[0]
    assert (text, change(answer, edit, east).rows) == ("Remove the filter region: South", ((200,),))


def test_a_lone_bucket_is_not_offered_the_same_split_twice(talk):
    offered = next_questions(shown_in(talk.analyst, talk("revenue by month last month").turn))
    assert [text.split()[0] for text, _edit in offered] == ["Split", "Compare"]
