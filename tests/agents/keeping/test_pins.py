import json
from datetime import date

import pytest

from agents.amending.turns import amended
from agents.asking import ask
from agents.context import Typed
from agents.keeping import links, pins
from agents.models import SavedRequest, Turn
from agents.releases.drafts import draft_parts
from metadata.problems import Refusal
from tests.shop import BUNDLE, TODAY

pytestmark = pytest.mark.one_database_is_enough

JUNE = date(2026, 6, 9)

# What is said on 13 May 2026, and the period and the compared one on 9 June.
PERIODS = [
    (["revenue last month"], "05-01 05-31", None),
    (["上个月销售额", "按大区", "只看华东"], "05-01 05-31", None),
    (["revenue in March 2026", "last month"], "05-01 05-31", None),
    (["revenue last month", "April 2026"], "04-01 04-30", None),
    (["revenue in April"], "04-01 04-30", None),
    (["revenue in May 2026"], "05-01 05-31", None),
    (["revenue in the last 7 days"], "06-02 06-08", None),
    (["revenue since March 2026"], "03-01 06-09", None),
    (["revenue last month", "the month before"], "04-01 04-30", None),
    (["revenue in April 2026", "the month before"], "03-01 03-31", None),
    (["revenue this month", "through yesterday"], "06-01 06-08", None),
    (["revenue in May 2026", "through yesterday"], "05-01 05-12", None),
    (["revenue last month", "through 2026-04-20"], "04-01 04-20", None),
    (["revenue last month", "the first 10 days"], "05-01 05-10", None),
    (["revenue in May 2026", "the previous 2 months"], "03-01 04-30", None),
    (["revenue this month", "the previous 2 months"], "04-01 05-31", None),
    (["2026年5月销售额", "当月订单数"], "05-01 05-31", None),
    (["上个月销售额环比"], "05-01 05-31", "04-01 04-30"),
    (["revenue this month vs last month"], "06-01 06-09", "05-01 05-09"),
    (["revenue last month", "vs February 2026"], "05-01 05-31", "02-01 02-28"),
]


def days(period):
    return period and f"{period.start:%m-%d} {period.end:%m-%d}"


def test_a_relative_period_moves_on_and_a_named_one_stays(shop, user, asked, it_is):
    shop.run("INSERT INTO orders VALUES (12, 1, 1, 1, 'paid', '2026-06-09 08:00:00', 0)")
    it_is(JUNE)
    found = []
    for questions, _period, _earlier in PERIODS:
        key = pins.pin(user, asked(*questions).turn).key
        answer = pins.card_of(user, key).answer
        found.append((questions, days(answer.period), days(answer.previous_period)))
        pins.unpin(user, key)
    assert found == PERIODS
    assert days(ask(user, "revenue this month vs last month").previous_period) == "05-01 05-09"


def test_a_period_picked_from_a_chip_moves_on(user, asked):
    april = asked("revenue in April 2026")
    typed = Typed(source="shop", request=april.request, period_words="last month")
    picked = ask(user, "Changed", typed=typed, conversation=april.conversation, today=TODAY)
    assert pins.moves(user, pins.pin(user, picked.turn))


def test_a_pin_opens_as_a_conversation_that_can_be_pinned_in_turn(user, asked, it_is):
    pin = pins.pin(user, asked("revenue last month").turn)
    assert (pin.question, pins.moves(user, pin)) == ("revenue · last month", True)
    assert not pins.moves(user, pins.pin(user, asked("revenue in April 2026").turn))
    it_is(JUNE)
    opened = pins.open_pin(user, pin.key)
    assert opened.rows == ((110,),)
    following = ask(user, "East only", conversation=opened.conversation)
    assert following.rows == ((30,),)
    assert pins.moves(user, pins.pin(user, following.turn))


@pytest.mark.parametrize(
    ("old", "new", "is_told"),
    [
        ("SUM(price * quantity - discount)", "SUM(price * quantity - 2 * discount)", True),
        ("Paid order lines, after discounts.", "Paid lines, after every discount.", True),
        ("owner: finance", "owner: treasury", False),
    ],
)
def test_a_change_beneath_a_formula_is_told_until_acknowledged(shop, user, asked, old, new, is_told):
    key = pins.pin(user, asked("average order value in April 2026").turn).key
    shop.load(BUNDLE.replace(old, new))
    assert bool(pins.card_of(user, key).changed) is is_told
    pins.acknowledge(user, key)
    assert pins.card_of(user, key).changed == []


def test_a_caliber_that_is_gone_is_not_replaced(shop, user, asked):
    key = pins.pin(user, asked("revenue in April 2026").turn).key
    shop.load(BUNDLE.replace("- name: net\n", "- name: booked\n"))
    with pytest.raises(Refusal, match="“net” of revenue is no longer defined"):
        pins.card_of(user, key)


def test_an_approved_query_moves_on_too(user, asked, approve, it_is):
    approve(
        "tickets in April 2026",
        "SELECT COUNT(*) AS n FROM orders WHERE ordered_at >= '2026-04-01' AND ordered_at < '2026-05-01'",
    )
    key = pins.pin(user, asked("tickets last month").turn).key
    it_is(JUNE)
    card = pins.card_of(user, key)
    assert (card.answer.trust, card.answer.rows, card.moves) == ("verified", ((2,),), True)


def test_pins_are_limited_and_private(shop, user, asked, monkeypatch):
    monkeypatch.setattr(pins, "MOST_PINS", 1)
    turn = asked("revenue last month").turn
    key = pins.pin(user, turn).key
    assert pins.pin(user, turn).key == key
    with pytest.raises(Refusal, match="You can pin 1 "):
        pins.pin(user, asked("orders last month").turn)
    other = shop.user(is_superuser=True)
    for act in (pins.card_of, pins.open_pin, pins.acknowledge, pins.unpin, links.open_link):
        with pytest.raises(Refusal, match=r"no pin|does not exist"):
            act(other, key)
    user.groups.clear()
    with pytest.raises(Refusal, match="No published source"):
        pins.card_of(user, key)


def test_neither_a_pin_nor_a_link_is_approved_or_learned(user, explored, shop_owner):
    SavedRequest.objects.all().delete()
    kept = pins.pin(user, explored.turn), links.share(user, explored.turn)
    assert pins.card_of(user, kept[0].key).answer.rows == explored.rows
    for page in ("approvedquery", "draftquery"):
        assert shop_owner.get(f"/admin/agents/{page}/").context["cl"].result_count == 0
    assert not any(draft_parts(["approved"])["approved"].values())


def changed(user, answer, **edit):
    line, typed = amended(user, json.dumps({"turn": answer.turn, "edit": edit}))
    return ask(user, line, typed=typed, conversation=answer.conversation)


@pytest.mark.parametrize(
    ("question", "edit", "period", "earlier"),
    [
        ("revenue last month vs last year", {"do": "split", "dimension": "region"}, "05-01 05-31", "05-01 05-31"),
        ("revenue last month vs 3 months ago", {"do": "split", "dimension": "region"}, "05-01 05-31", "03-01 03-31"),
        ("revenue this month vs last month", {"do": "split", "dimension": "region"}, "06-01 06-09", "05-01 05-09"),
        ("revenue by month this year", {"do": "drill", "row": 1}, "04-01 04-30", None),
        ("本月销售额", {"do": "days", "start": "2026-05-01", "end": "2026-05-13"}, "05-01 05-13", None),
        ("2026年3月销售额环比", {"do": "period", "words": "last month"}, "05-01 05-31", "04-01 04-30"),
    ],
)
def test_a_click_changes_how_a_pin_moves_only_by_changing_its_dates(shop, user, it_is, question, edit, period, earlier):
    shop.run("INSERT INTO orders VALUES (12, 1, 1, 1, 'paid', '2026-06-09 08:00:00', 0)")
    it_is(TODAY)
    turn = changed(user, ask(user, question), **edit).turn
    Turn.objects.update(created_at="2026-05-13T04:00Z")
    key = pins.pin(user, turn).key
    it_is(JUNE)
    answer = pins.card_of(user, key).answer
    assert (days(answer.period), days(answer.previous_period)) == (period, earlier)


@pytest.mark.parametrize(
    "questions", [["revenue last month vs 3 months ago"], ["revenue last month", "the month before"]]
)
def test_a_pins_title_has_no_dates_that_it_will_leave_behind(user, asked, questions):
    assert "2026" not in pins.pin(user, asked(*questions).turn).question
    assert "2026" in pins.pin(user, asked("revenue last month", "vs February 2026").turn).question


def test_a_chip_counts_from_today_under_an_answer_of_long_ago(user, asked, it_is):
    link = links.share(user, asked("revenue in March 2026").turn)
    it_is(JUNE)
    answer = changed(user, links.continue_link(user, link.key), do="period", words="last month")
    assert days(answer.period) == "05-01 05-31"


def test_a_result_that_is_only_redrawn_keeps_the_time_when_it_was_computed(user, asked):
    first = asked("revenue by month")
    assert ask(user, "as a line chart", conversation=first.conversation).answered_at == first.answered_at
