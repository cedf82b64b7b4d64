import random

import pytest

from agents import completing
from agents.completing import complete
from metadata.problems import Code, refuse
from metrics import values
from tests.shop import BUNDLE

pytestmark = pytest.mark.one_database_is_enough

FIRST = [  # the text, its end that is replaced, and the first entry
    ("上个月华东销", "销", "销售额"),
    ("上個月華東銷", "銷", "销售额"),
    ("😀𠮷 华东客单", "客单", "客单价"),
    ("华东北", "北", "北京市"),
    ("华东xse", "xse", "销售额"),
    ("上个月xiaosh", "xiaosh", "销售额"),
    ("waitan", "waitan", "外滩店"),
    ("魔", "魔", "魔都"),
    ("折前", "折前", "折前销售额"),
    ("上月单价", "单价", "客单价"),
    ("revenue by ＲＥＧ", "ＲＥＧ", "region"),
    ("last month Average  or", "Average  or", "average order value"),
    ("sales by re", "re", "revenue"),
    ("average ", "average ", "average order value"),
    ("sales of green t", "green t", "Green Tea"),
    ("orders in lar", "lar", "large stores"),
    ("销售额\n" + "很" * 500 + "外", "外", "外滩店"),
]
NOTHING = ["", " ", "销售额", "上个月华东", "revenue ", "revenue in", "r", "销\n", "explore", "\ud83d", "%", "zzz"]


def offered(user, text):
    return [entry.text for entry in complete(user, text).entries]


def test_what_is_offered(shop):
    user = shop.user("analysts")
    for text, typed, first in FIRST:
        found = complete(user, text)
        assert (found.typed, found.entries[0].text) == (typed, first), text
    assert [text for text in NOTHING if offered(user, text)] == []
    assert offered(user, "华") == ["华东", "华北", "华南"]  # each once, though each has two such names


def test_what_is_replaced_is_always_the_end_of_the_text(shop):
    user, chance = shop.user("analysts"), random.Random(1)
    parts = ["销", "华东", "上个月", " ", "re", "İ", "ß", "㎡", "\u200b", "-", "_", "😀", "3", "Green ", "\t", "xs"]
    for _ in range(150):
        text = "".join(chance.choices(parts, k=chance.randint(1, 6)))
        typed, entries = complete(user, text)
        assert text.endswith(typed)
        assert bool(typed) == bool(entries)


def test_only_values_of_ones_own_rows(shop):
    east, north = shop.user("regional", region="华东"), shop.user("regional", region="华北")
    for text in ["北", "bj", "beij", "Lake", "Nort"]:
        assert offered(north, text)
        assert not offered(east, text)
    assert offered(east, "华") == ["华东"]
    assert offered(east, "魔") == ["魔都"]
    assert offered(east, "Ool") == ["Oolong"]


@pytest.mark.parametrize("rule", ["deny", "mask"])
def test_nothing_from_a_closed_column(shop, rule):
    shop.load(BUNDLE.replace("deny: [products.cost]", f"{rule}: [stores.name, stores.area, order_lines.price]"))
    limited, analyst = shop.user("regional", region="华东"), shop.user("analysts")
    for text in ["外", "wt", "销", "面", "larg"]:
        assert offered(analyst, text)
        assert not offered(limited, text), text
    assert not offered(limited, "*")
    assert offered(limited, "订") == ["订单数"]


def test_nothing_from_a_sensitive_column_for_anyone(shop):
    assert not offered(shop.user(is_superuser=True), "1380")


def test_access_that_is_taken_away_counts_at_once(shop):
    user = shop.user("analysts")
    assert offered(user, "销")
    user.groups.clear()
    assert not offered(user, "销")


def test_keystrokes_cost_no_query_and_no_rate(shop, settings, monkeypatch):
    settings.ASKDATA_USER_RATE_LIMIT = 1
    east, analyst = shop.user("regional", region="华东"), shop.user("analysts")
    offered(east, "x")
    monkeypatch.setattr(values, "run_query", lambda *_args, **_options: pytest.fail("the warehouse was queried"))
    assert [offered(user, "杭") for user in (east, analyst, east, analyst)] == [["杭州市"]] * 4


def test_names_are_offered_while_the_warehouse_is_down_and_values_once_it_is_back(shop, monkeypatch):
    def down(*_args, **_options):
        raise refuse(Code.TIMEOUT, "down")

    east = shop.user("regional", region="华东")
    with monkeypatch.context() as patch:
        patch.setattr(values, "run_query", down)
        assert (offered(east, "销"), offered(east, "杭")) == (["销售额"], [])
    monkeypatch.setattr(completing, "monotonic", lambda: float("inf"))
    assert offered(east, "杭") == ["杭州市"]
