"""Which route a question takes, and what the data side is given."""

from pathlib import Path

import pytest
import yaml

from agents.asking import opening
from agents.context import Question, State
from agents.desk import Desk
from agents.knowledge.routing import errand_for
from agents.releases.current import published
from tests.model_server import Fail
from tests.shop import TODAY

pytestmark = pytest.mark.one_database_is_enough
CASES = yaml.safe_load(Path(__file__).with_name("routes.yaml").read_text("utf-8"))


@pytest.fixture
def route(talk, library):
    def routed(question):
        desk = Desk(talk.analyst, published(), opening(question, State(), None, TODAY))
        errand = errand_for(Question(text=question), desk.views[0], desk, State())
        return [errand.route.value, *[errand.for_data] * (errand.for_data != question)]

    return routed


def test_rules_decide_with_no_model(route):
    assert {question: route(question) for question in CASES} == CASES


def test_a_model_picks_clauses_but_cannot_take_a_constraint_away(route, model_server):
    model_server.queue({"route": "both", "for_documents": [3]})
    assert route("revenue in March, for VIPs, and who approves leave?") == ["both", "revenue in March, for VIPs"]

    unusable = [
        {"route": "both", "for_documents": [2, 3]},
        {"route": "both", "for_documents": [1]},
        {"route": "both", "for_documents": [9]},
        {"route": "both", "for_documents": [3], "for_data": "revenue"},
        {"route": "both"},
        {"route": "knowledge"},
        {"route": "sideways"},
        "no idea",
        Fail(400),
    ]
    for reply in unusable:
        model_server.respond = lambda request, reply=reply: reply
        asked = "revenue in March, for VIPs, and what does the policy say at that level?"
        assert route(asked) == ["data_first", "revenue in March, for VIPs"], reply


def test_rung_1_neither_calls_a_model_nor_looks_at_the_documents(
    talk, library, model_server, django_assert_max_num_queries
):
    with django_assert_max_num_queries(100) as made:
        assert talk("revenue last month, by city").rung == 1
    assert not model_server.requests
    assert not any("agents_document" in query["sql"] for query in made.captured_queries)


def test_a_passage_never_passes_for_a_figure(talk, library):
    for question in [
        "what was the churn rate last month",
        "monthly revenue of the recovery plan",
        "how much revenue falls below the policy",
        "what is the churn rate",
    ]:
        answer = talk(question)
        assert (answer.status, answer.citations) == ("declined", ()), question
    assert talk(answer.options[-1].say).citations[0].document == "Churn"

    for question, title in {"how many days of annual leave do I get?": "Annual leave", "年假有几天": "年假"}.items():
        answer = talk(question)
        assert (answer.status, answer.trust, answer.citations[0].document) == ("answered", None, title)


def test_nor_does_it_on_a_models_word(talk, library, model_server):
    model_server.queue({"intent": "knowledge"})
    answer = talk("recovery plan revenue last month")
    assert (answer.status, answer.citations) == ("declined", ())


def test_a_user_with_documents_and_no_source_can_ask(talk, shop, library):
    staff = shop.user("staff")
    assert talk("who approves annual leave?", user=staff).citations[0].document == "Annual leave"
    assert talk("monthly revenue last month", user=staff).error.code == "PERM_DENIED"
    mixed = talk("what was revenue last month, and what does the policy say at that level?", user=staff)
    assert mixed.citations[0].document == "Revenue policy" and "No published source" in mixed.notes[0]
    stranger = talk("what is the annual leave policy", user=shop.user())
    assert (stranger.status, stranger.citations) == ("declined", ())


def test_documents_answer_whatever_becomes_of_the_planning_call(talk, library, model_server):
    for reply in [{"intent": "knowledge"}, {"intent": "out_of_scope"}, Fail(400)]:
        model_server.queue(reply)
        answer = talk("East revenue last month", "how many days of annual leave do I get?")
        assert (answer.route, answer.citations[0].document) == ("knowledge", "Annual leave"), reply
        assert talk("and in March?", conversation=answer.conversation).rows == ((90,),)
