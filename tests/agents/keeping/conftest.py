import pytest

from agents.asking import ask
from tests.agents.approved.conftest import approve, write  # noqa: F401
from tests.shop import TODAY


@pytest.fixture
def user(shop):
    return shop.user("analysts")


@pytest.fixture
def asked(user):
    """Asks the questions in one conversation, and gives the last answer."""

    def converse(*questions, by=user):
        conversation = None
        for question in questions:
            answer = ask(by, question, conversation=conversation, today=TODAY)
            conversation = answer.conversation
        assert answer.status == "answered", answer.text
        return answer

    return converse


@pytest.fixture
def explored(asked, model_server):
    """An exploratory answer whose SQL forgets the deleted orders, which code then leaves out."""
    readings = [{"words": "states", "meaning": "status", "uses": ["orders.status"]}]
    sql = "SELECT status, COUNT(*) AS n FROM orders GROUP BY status ORDER BY status"
    model_server.queue({"intent": "sql"}, {"sql": sql, "readings": readings})
    answer = asked("states")
    assert answer.trust == "exploratory"
    return answer
