import pytest

from agents.asking import ask
from agents.source_view import SourceView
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


@pytest.fixture
def it_is(monkeypatch):
    """Sets the day for whatever names none."""
    begin = SourceView.__init__

    def set_day(day):
        def on_the_day(self, user, source, definitions, today, memories=None):
            begin(self, user, source, definitions, today or day, memories)

        monkeypatch.setattr(SourceView, "__init__", on_the_day)

    return set_day
