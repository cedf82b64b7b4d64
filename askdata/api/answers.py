"""Answers, to a question or to a typed request."""

from django.contrib.auth.models import User
from pydantic import Field

from agents import asking
from agents.answers import Answer, TurnId
from agents.conversations.feedback import LONGEST_COMMENT, give_feedback
from agents.graph import running
from agents.tools import Scope
from agents.tools.arguments import Today
from askdata.api.endpoints import SourceName, endpoint
from metadata.frozen import Frozen
from metrics.query import MetricQuery


class Question(Frozen):
    question: str
    source: SourceName | None = None
    conversation: str | None = Field(None, max_length=100, description="From an earlier answer, to follow it up.")
    today: Today | None = None
    turn: TurnId | None = Field(None, description="An id of your choosing, by which to stop or resume this turn.")


class NamedTurn(Frozen):
    turn: TurnId


class Feedback(NamedTurn):
    is_helpful: bool
    comment: str = Field("", max_length=LONGEST_COMMENT)


class TypedRequest(MetricQuery):
    source: SourceName | None = None
    today: Today | None = None


@endpoint("POST", Scope.QUERY)
def ask(user: User, given: Question) -> Answer:
    """Answer a question in Chinese or English. The reply is 200 whatever the answer's `status`."""
    conversation = given.conversation or None
    return asking.ask(
        user, given.question, source=given.source, conversation=conversation, today=given.today, turn=given.turn
    )


@endpoint("POST", Scope.QUERY)
def stop(user: User, given: NamedTurn) -> NamedTurn:
    """Stop one of your turns. Its own call then answers, declined with the code `CANCELLED`."""
    running.stop(user, given.turn)
    return given


@endpoint("POST", Scope.QUERY)
def analysis(user: User, given: NamedTurn) -> Answer:
    """The answer of one of your turns, with a model's wording of its figures in `analysis`."""
    return asking.analyse(user, given.turn)


@endpoint("POST", Scope.QUERY)
def feedback(user: User, given: Feedback) -> Feedback:
    """Give one of your answers a thumb. A thumb down, or a comment, goes to the source's owners with the question."""
    give_feedback(user, given.turn, given.is_helpful, given.comment)
    return given


@endpoint("POST", Scope.QUERY)
def query(user: User, given: TypedRequest) -> Answer:
    """Answer a typed request, which names metrics and dimensions as `/api/v1/metrics` lists them."""
    request = MetricQuery(**{name: getattr(given, name) for name in MetricQuery.model_fields})
    return asking.answer_request(user, request, source=given.source, today=given.today)
