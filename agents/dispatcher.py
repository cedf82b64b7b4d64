"""One turn: settle what was asked, send it to whatever can answer, and say what state it leaves."""

from collections.abc import Sequence

from agents.answers import Answer, Intent
from agents.clarifying import ask_back, confirm_skipping, picked_calibers, resumed, which_caliber
from agents.context import QueryContext, Question, State
from agents.desk import Desk, Step
from agents.memory import describe_meaning
from agents.replies import figures_reply, refusal_reply, unread_reply
from agents.source_view import SourceView, no_source
from agents.suggestions import working_questions
from agents.talking import remember_calibers, talk_reply
from agents.understanding import understand
from agents.unread import count_unread
from metadata.language import gettext as _
from metadata.problems import Refusal
from metrics.calibers import TiedCalibers
from metrics.reading.continuity import looks_like_follow_up
from metrics.reading.outcomes import Ambiguity, Request, Talk, Unread
from metrics.reading.reader import check_length


def respond(context: QueryContext, desk: Desk) -> tuple[Answer, State]:
    views, on_step = desk.views, desk.on_step
    on_step(_("Reading the question"))
    state = context.state
    try:
        check_length(context.question)
        if not views:
            raise no_source()
        question = _question(context, views)
        view, outcome = understand(question, views, state.source)
        if isinstance(outcome, Talk):
            return talk_reply(outcome, view, views, state).model_copy(
                update={
                    "source": view.name,
                    "rung": 1,
                    "intent": Intent.CALIBER if outcome.intent == "define" else Intent.CHAT,
                }
            ), state
    except Refusal as refusal:
        return refusal_reply(refusal), state
    if view.name != state.source:
        question, state = question.model_copy(update={"last": None}), State(source=view.name)
    if isinstance(outcome, Request) and (doubt := confirm_skipping(question, outcome, view, state)):
        answer, state = ask_back(question, doubt, state)
    elif isinstance(outcome, Request):
        answer, state = _answer(question, outcome, view, state, on_step)
    else:
        answer, state = _unanswered(question, outcome, view, state, desk.keeps)
    return answer.model_copy(update={"source": view.name}), state


def _question(context: QueryContext, views: Sequence[SourceView]) -> Question:
    state = context.state
    view = next((view for view in views if view.name == state.source), None)
    waiting = resumed(state.pending, context.question, view) if state.pending and view else None
    return waiting or Question(text=context.question, last=state.last)


def _answer(question: Question, read: Request, view: SourceView, before: State, on_step: Step) -> tuple[Answer, State]:
    choices = read.choices | picked_calibers(question)
    request = read.query.model_copy(update={"calibers": view.defined(before.chosen | read.query.calibers | choices)})
    state = State(source=view.name, last=request, chosen=view.defined(before.chosen | choices))
    on_step(_("Querying {source}").format(source=view.name))
    try:
        figures = view.run(request)
        notes = [*read.notes, *(describe_meaning(meaning, view.definitions) for meaning in read.meanings)]
        notes += remember_calibers(view, state) if read.remember else []
    except TiedCalibers as tie:
        return ask_back(question, which_caliber(tie), state)
    except Refusal as refusal:
        if refusal.problem.code.is_fault:
            return refusal_reply(refusal), state
        # A change that was declined is undone. A new question stays, so that a follow-up can mend it.
        state = State(source=view.name, last=question.last if read.follows else request, chosen=before.chosen)
        return refusal_reply(refusal, working_questions([view], request.measures)), state
    on_step(_("Writing the answer"))
    return figures_reply(request, figures, view, notes, offer_periods=read.vague_period), state


def _unanswered(
    question: Question, outcome: Ambiguity | Unread | Refusal, view: SourceView, state: State, keeps: bool
) -> tuple[Answer, State]:
    # After a new question that got no answer, "and last year?" must not quietly return to an older one.
    follows = question.last and looks_like_follow_up(question.text, view.reading_context(question))
    last, skipped = (question.last, question.text) if follows else (None, None)
    state = State(source=view.name, last=last, skipped=skipped, chosen=state.chosen)
    if isinstance(outcome, Ambiguity):
        count_unread(view.source, outcome.unknown_words if keeps else ())
        return ask_back(question, outcome, state)
    if isinstance(outcome, Unread):
        count_unread(view.source, outcome.words if outcome.unknown and keeps else ())
        return unread_reply(outcome, working_questions([view], outcome.measures)), state
    return refusal_reply(outcome, [] if outcome.problem.code.is_fault else working_questions([view])), state
