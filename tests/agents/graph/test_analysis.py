import pytest

from agents.analysis import misplaced_in
from agents.asking import analyse
from agents.conversations.turns import history
from agents.replying.faithfulness import unsupported
from metadata.models import Source
from metadata.problems import Refusal
from tests.model_server import Fail

FACTS = "Revenue, 2026-04-01 – 2026-04-30: 1,255.5 CNY, up 70% on March. 茶叶 1.3万 (51%), 茶具 80."


@pytest.mark.parametrize(
    ("text", "caught"),
    [
        ("Revenue rose 70% to 1255.5 CNY by 30 April 2026.", []),
        ("4月销售额增长70%，茶叶13000，占51%。", []),
        ("Revenue was 1,255.6 CNY.", ["1,255.6"]),
        ("Teaware made 80%.", ["80%"]),
        ("It made ninety yuan.", ["ninety"]),
        ("茶叶卖了两万。", ["两万"]),
        ("Revenue fell 70%.", ["fell"]),
        ("Revenue doubled.", ["doubled"]),
        ("It rose because of the holiday.", ["because"]),
        ("增长得益于促销。", ["得益于"]),
        ("See ![x](here).", ["]("]),
    ],
)
def test_what_the_facts_do_not_hold_is_caught(text, caught):
    assert unsupported(text, FACTS) == caught


def test_results_go_to_a_model_only_when_asked_and_with_consent(talk, shop, model_server):
    answer = talk("revenue by category last month")
    assert analyse(talk.analyst, answer.turn).analysis is None
    Source.objects.update(model_sees_results=True)
    talk("revenue by category last month")
    assert model_server.requests == []
    model_server.queue("Tea leaves led with 130 CNY.")
    assert [analyse(talk.analyst, answer.turn).analysis for _ in range(2)] == ["Tea leaves led with 130 CNY."] * 2
    assert history(talk.analyst, answer.conversation)[0][1].usage.model_calls == 1
    with pytest.raises(Refusal):
        analyse(shop.user("analysts"), answer.turn)


@pytest.mark.parametrize("reply", ["Tea leaves led with 131 CNY.", "Teaware led with 130 CNY.", Fail(400)])
def test_the_computed_summary_stands_in(talk, model_server, reply):
    Source.objects.update(model_sees_results=True)
    model_server.respond = lambda request: reply
    answer = talk("revenue by category last month")
    again = analyse(talk.analyst, answer.turn)
    assert (bool(again.analysis), again.text, again.rows) == (False, answer.text, answer.rows)
    assert model_server.requests


BESIDE_NAMES = {
    "revenue by category last month": [
        ("Tea leaves made 130 of the 255 CNY, teaware 80 and snacks 45.", []),
        ("Tea leaves at 130 beat teaware at 80.", []),
        ("It was 130 for tea leaves, 80 for teaware.", []),
        ("Tea leaves led by 30 April 2026, with 130 CNY. Snacks trailed.", []),
        ("Teaware made 130 and tea leaves 80.", ["130", "80"]),
        ("Snacks led, with 130 CNY.", ["130"]),
        ("It was 80 for snacks.", ["80"]),
    ],
    "上个月各品类销售额": [("茶叶最高，为130元，茶具80元、点心45元。", []), ("茶具最高，为130元。", ["130"])],
    "revenue and orders last month": [("Revenue was 255 from 4 orders.", []), ("Orders came to 255.", ["255"])],
}


def test_a_true_figure_beside_the_wrong_name_is_caught(talk):
    for question, cases in BESIDE_NAMES.items():
        answer = talk(question)
        assert [(text, misplaced_in(text, answer)) for text, _caught in cases] == cases
