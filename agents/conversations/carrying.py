"""What a turn takes over from earlier ones may name values from rows that have since been closed to its user."""

from collections.abc import Callable
from contextlib import suppress

from agents.context import Access, QueryContext, Question, State
from agents.conversations.turns import withheld_answer, withheld_question
from agents.source_view import SourceView
from agents.typed_values import may_know_values
from metadata.problems import Refusal
from metrics.reading.continuity import looks_like_follow_up
from metrics.reading.outcomes import Request
from metrics.reading.reader import read


def within_access(context: QueryContext, view_of: Callable[[str | None], SourceView | None]) -> QueryContext:
    """Without what the user may no longer be told. A turn that cannot do without it comes back declined."""
    context = _with_open_state(context, view_of(context.state.source))
    state, typed, written = context.state, context.typed, context.written_under
    is_offered = state.pending and any(each.label == context.question for each in state.pending.alternatives)
    source = (written and written.source) or (typed and typed.source) or (state.source if is_offered else None)
    if not source:
        return context
    if view := view_of(source):
        is_open = not written or view.policy.covers(written.fingerprint)
        if is_open or (typed and may_know_values(typed.request, view)):
            return context.but(written_under=Access(source=source, fingerprint=view.policy.fingerprint))
    return _declined(context.but(question=withheld_question(context.language), typed=None, written_under=None))


def _with_open_state(context: QueryContext, view: SourceView | None) -> QueryContext:
    state, last = context.state, context.state.last
    if not state.source or (view and view.policy.covers(state.access)):
        return context
    context = context.but(case=None, errand=None, before=None, state=state.but(earlier=None, pending=None))
    if not last or (view and may_know_values(last, view)):
        return context
    context = context.but(state=State(source=state.source, chosen=state.chosen, language=state.language))
    if view and not context.typed and _follows(Question(text=context.question, last=last), view):
        return _declined(context)
    return context


def _follows(question: Question, view: SourceView) -> bool:
    reading = view.reading_context(question)
    with suppress(Refusal):
        outcome = read(question.text, reading)
        return outcome.follows if isinstance(outcome, Request) else looks_like_follow_up(question.text, reading)
    return False


def _declined(context: QueryContext) -> QueryContext:
    return context.but(answer=withheld_answer(context.language, "conversation"))
