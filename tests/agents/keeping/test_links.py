from datetime import date

import pytest

from agents.asking import ask
from agents.keeping import links
from metadata.problems import Refusal

pytestmark = pytest.mark.one_database_is_enough

CLOSED = "^This link asks for data that is not open to you.$"


def test_a_link_keeps_its_dates_and_caliber_and_follows_the_viewers_access(shop, user, asked, it_is):
    link = links.share(user, asked("revenue last month", "by region").turn)
    assert "255" not in str(link.recipe).replace(link.recipe["access"], "")
    it_is(date(2027, 1, 5))
    viewer = shop.user("regional", "marketing", region="华东")
    seen = links.open_link(viewer, link.key)
    assert (seen.sharer, seen.answer.rows, seen.answer.calibers) == (user, (("华东", 200),), ("revenue:net",))
    mine = links.continue_link(viewer, link.key)
    assert ask(viewer, "online only", conversation=mine.conversation).rows == (("华东", 130),)


def test_a_value_outside_the_viewers_rows_is_not_told(shop, user, asked):
    key = links.share(user, asked("珠江店 revenue last month").turn).key
    assert links.open_link(shop.user("regional", region="华南"), key).answer.rows == ((45,),)
    for viewer in (shop.user("regional", region="华东"), shop.user()):
        for act in (links.open_link, links.continue_link):
            with pytest.raises(Refusal, match=CLOSED):
                act(viewer, key)


def test_nor_is_one_in_an_approved_query(shop, user, asked, approve):
    approve("floor of 珠江店", "SELECT area FROM stores WHERE name = '珠江店'")
    key = links.share(user, asked("floor of 外滩店").turn).key
    assert links.open_link(shop.user("regional", region="华东"), key).answer.rows == ((120,),)
    with pytest.raises(Refusal, match=CLOSED):
        links.open_link(shop.user("regional", region="华南"), key)


def test_nor_one_that_is_spelled_out_in_the_sharers_own_rules(shop, asked):
    east = shop.user("regional", region="华东")
    key = links.share(east, asked("revenue last month", by=east).turn).key
    seen = links.open_link(shop.user("regional", region="华南"), key)
    assert seen.answer.rows == ((45,),)
    assert "华东" not in seen.answer.model_dump_json()


def test_exploratory_sql_stays_marked_and_needs_the_right_to_run_sql(shop, user, explored):
    key = links.share(user, explored.turn).key
    answer = links.open_link(shop.user("analysts"), key).answer
    assert (answer.trust, answer.rows) == ("exploratory", (("cancelled", 1), ("paid", 9)))
    with pytest.raises(Refusal, match=CLOSED):
        links.open_link(shop.user("regional", region="华东"), key)


def test_only_its_sharer_makes_or_revokes_a_link(shop, user, asked):
    turn, other = asked("revenue last month").turn, shop.user(is_superuser=True)
    key = links.share(user, turn).key
    with pytest.raises(Refusal, match="no answered turn"):
        links.share(other, turn)
    with pytest.raises(Refusal, match="does not exist"):
        links.revoke(other, key)
    assert links.open_link(other, key).answer.rows == ((255,),)
    links.revoke(user, key)
    with pytest.raises(Refusal, match="revoked"):
        links.open_link(other, key)
    assert links.share(user, turn).key != key
