import pytest

from agents.asking import ask
from tests.shop import TODAY


@pytest.fixture
def talk(shop):
    """Holds a conversation, as an analyst unless another user is given, and returns the last answer."""

    def converse(*questions, user=None, conversation=None):
        user = user or converse.analyst
        for question in questions:
            answer = ask(user, question, conversation=conversation, today=TODAY)
            conversation = answer.conversation
        return answer

    converse.analyst = shop.user("analysts")
    return converse
