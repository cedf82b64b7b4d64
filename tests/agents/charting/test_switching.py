import pytest

from agents.context import Question
from agents.conversations.turns import history, last_state
from agents.rehearsal import Rehearsal
from agents.releases.current import published
from agents.source_view import SourceView, views_for
from metrics.reading.drawing import find_wish
from tests.shop import BUNDLE, TODAY

pytestmark = pytest.mark.one_database_is_enough

BY_CATEGORY = (("茶叶", 130), ("茶具", 80), ("点心", 45))
ALONE = {
    "line": ["用折线图", "能不能换成折线图看看？", "as a line chart", "Could you show it as a line?"],
    "share": ["换成饼图", "換成餅圖吧，謝謝", "饼图", "把柱状图改成饼图", "make it a pie", "Pie chart please"],
    "bars": ["不要饼图，用柱状图", "as a bar chart", "a bar chart instead of a pie chart", "switch to bars"],
    "stacked": ["改成堆叠柱状图", "stacked bars"],
    "waterfall": ["画个瀑布图", "as a waterfall"],
    "table": ["只要表格", "不要图", "just the table", "no chart"],
    "other": ["用雷达图", "as a scatter plot"],
    "any": ["画个图", "不要饼图", "plot it"],
}
INSIDE = {
    "上个月各品类销售额，用饼图": "share",
    "用柱状图展示上个月各品类销售额": "bars",
    "上个月各品类销售额的饼图": "share",
    "上个月各品类销售额占比图": "share",
    "revenue by category last month as a bar chart": "bars",
    "Show me a pie chart of revenue by category last month": "share",
    "revenue by category last month, just the table": "table",
    "revenue by category last month": None,
}


def test_a_switch_runs_no_query_and_keeps_the_constraints(talk, monkeypatch):
    first = talk("revenue by category last month")
    state = last_state(talk.analyst, first.conversation)
    with monkeypatch.context() as patch:
        patch.delattr(SourceView, "run")
        for view, wordings in ALONE.items():
            for wording in wordings:
                answer = talk(wording, conversation=first.conversation)
                assert (wording, answer.chart, answer.rows, answer.sql) == (wording, view, BY_CATEGORY, first.sql)
    assert last_state(talk.analyst, first.conversation) == state
    assert [answer.chart for _question, answer in history(talk.analyst, first.conversation)[:2]] == [None, "line"]
    assert talk("March", conversation=first.conversation).rows == (("茶叶", 110), ("茶具", 40))


def test_a_wish_inside_a_question_changes_no_figure(talk):
    for question, view in INSIDE.items():
        answer = talk(question)
        assert (question, answer.chart, tuple(row[:2] for row in answer.rows)) == (question, view, BY_CATEGORY)


def test_a_wish_waits_for_a_clarification(talk):
    answer = talk("active customers by channel as a bar chart", "paying customers")
    assert (answer.status, answer.chart) == ("answered", "bars")


def test_a_name_keeps_its_words(talk, shop):
    shop.load(BUNDLE.replace("[revenue, sales, 销售额]", "[revenue, 销售额, 费用]").replace("[teaware]", "[pie chart]"))
    assert talk("上个月各品类费用饼图").rows == BY_CATEGORY
    answer = talk("revenue for pie chart last month")
    assert (answer.rows, answer.chart) == (((80,),), None)


def test_words_that_only_look_like_a_wish_stay(talk):
    (view,) = views_for(talk.analyst, published())
    for question, wish in {
        "上个月华东和华南的销售额分别用饼图": ("share", "上个月华东和华南的销售额分别"),
        "各门店的物流费用饼图": ("share", "各门店的物流费用"),
        "今年销售额趋势图": ("line", "今年销售额趋势"),
        "Revenue of Lakeside as a bar chart": ("bars", "Revenue of Lakeside"),
        "转换" * 30 + "销售额饼图": ("share", "转换" * 30 + "销售额"),
        "转换" * 29 + "猫饼图": None,
        "饼图的配色规范是什么": None,
        "各门店的面积图": None,
        "sales to bars": None,
        "sales of apple pie": None,
        "which table feeds revenue": None,
    }.items():
        assert (question, find_wish(question, iter([view.reading_context(Question(text=""))]))) == (question, wish)


def test_there_may_be_nothing_to_draw(talk):
    assert "还没有" in talk("用折线图").text


def test_a_switch_shows_nothing_that_access_no_longer_covers(talk, shop):
    first = talk("revenue by category last month")
    talk.analyst.groups.set(shop.user("regional", region="华南").groups.all())
    answer = talk("as a pie chart", conversation=first.conversation)
    assert (answer.rows, answer.sql) == ((), None)
    assert "access has changed" in answer.text


def test_a_rehearsal_fetches_the_result_again(talk):
    rehearsal = Rehearsal(talk.analyst, published(), today=TODAY)
    rehearsal.ask("revenue by category last month")
    answer = rehearsal.ask("as a pie chart")
    assert (answer.rows, answer.chart) == (BY_CATEGORY, "share")


def test_only_its_asker_switches_a_turn(talk, shop, client):
    answer = talk("revenue by category last month")
    address = f"/turns/{answer.turn}/chart"
    client.force_login(shop.user("analysts"))
    assert client.post(address, {"view": "share"}).status_code == 404
    client.force_login(talk.analyst)
    assert client.post(address, {"view": "<b>"}).status_code == 400
    assert "would suggest a trend" in client.post(address, {"view": "line"}).text
    assert "50.98%" in client.post(address, {"view": "share"}).text
    assert history(talk.analyst, answer.conversation)[0][1].chart == "share"
