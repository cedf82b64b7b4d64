"""Changing how an answer is drawn, by a click or by asking. Neither runs a query or touches the constraints."""

from django.contrib.auth.models import User

from agents.answers import Answer, Intent, Status
from agents.context import QueryContext, Question
from agents.conversations.turns import answered_turn, context_of, own_turns
from agents.desk import Desk
from agents.models import Turn
from metadata.language import gettext as _
from metrics.reading.drawing import View, find_wish


def switch(user: User, key: str, view: View) -> Answer:
    """The turn's answer, as today's access allows, to be seen that way from now on."""
    turn = answered_turn(user, key)
    turn.chart = view
    turn.save(update_fields=["chart"])
    answer = context_of(turn, user).answer
    assert answer
    return answer


def note_wish(context: QueryContext, desk: Desk) -> QueryContext:
    """Sets the question's words about a chart aside. If it has no others, the last result is the answer."""
    contexts = (view.reading_context(Question(text=context.question)) for view in desk.views)
    if not (wish := find_wish(context.question, contexts)):
        return context
    context = context.but(chart=wish.view, without_chart=wish.rest)
    if wish.rest or (context.state.last and not desk.keeps):  # a rehearsal stores no result, so it fetches it again
        return context
    return context.but(answer=_last_result(context, desk.user))


def with_wish(context: QueryContext) -> QueryContext:
    """The wish goes onto the answer, or waits with a question that was asked back."""
    answer, pending = context.answer, context.state.pending
    if context.chart and answer and answer.rows:
        return context.but(answer=answer.but(chart=context.chart))
    if context.chart and pending:
        return context.but(state=context.state.but(pending=pending.but(chart=context.chart)))
    return context


def _last_result(context: QueryContext, user: User) -> Answer:
    results = own_turns(user).filter(conversation_id=context.conversation, answer__has_key="sql")
    turn: Turn | None = results.last()
    answer = context_of(turn, user).answer if turn else None
    if answer is None:
        text = _("There is nothing to draw yet. Ask for some figures first.")
        return Answer(status=Status.DECLINED, text=text, intent=Intent.CHAT)
    # An empty analysis keeps a model from being paid to word the same figures again.
    return answer.but(is_helpful=None, analysis=answer.analysis or "")
