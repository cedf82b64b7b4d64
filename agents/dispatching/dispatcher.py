"""The dispatcher: settles what was asked, picks each step from what the last one reported, or explains."""

from contextlib import suppress

from agents.answers import Answer, Intent, Route
from agents.assembly.packing import fenced
from agents.charting.switching import note_wish
from agents.context import Case, Errand, Pending, QueryContext, Question, State, Step
from agents.curating.unread import count_unread
from agents.desk import Desk
from agents.dispatching.clarifying import answer_or_new_question, ask_back, resumed, tries_again
from agents.dispatching.follow_ups import is_fragment, restated
from agents.dispatching.intents import intent_by_rules
from agents.dispatching.recognition import Recognition, recognise
from agents.dispatching.talking import talk_reply
from agents.dispatching.understanding import understand
from agents.explaining.chat import answer_wording, find_inquiry, find_wording, inquire
from agents.gateway import Role, messages_of
from agents.knowledge.agent import start_beside
from agents.knowledge.routing import errand_for, follow_up_errand
from agents.planning.form import Routing
from agents.prompts import render
from agents.query_agent import answer_approved, answer_given, answer_typed
from agents.replying.replies import refusal_reply, unread_reply
from agents.replying.suggestions import without_unread_clauses, working_questions
from agents.retrieval import Kind, search_in
from agents.source_view import SourceView, no_source
from metadata.language import gettext as _
from metadata.language import listed, sentences
from metadata.problems import Code, Refusal
from metrics.reading.continuity import looks_like_follow_up, restates
from metrics.reading.outcomes import Ambiguity, Reading, Request, Talk, Unread
from metrics.reading.reader import LONGEST_QUESTION, check_length
from metrics.text import normalise

# Where each intent but DATA goes. A skill or a new agent takes over an intent by its step here and in `graph.flow`.
ROUTES = {
    Intent.CALIBER: Step.DEFINE,
    Intent.KNOWLEDGE: Step.CONSULT,
    Intent.CALIBER_CHANGE: Step.PASS_ON,
    Intent.CHAT: Step.TURN_AWAY,
    Intent.OUT_OF_SCOPE: Step.TURN_AWAY,
}


def next_step(context: QueryContext, desk: Desk) -> Step | None:
    if context.answer and context.wants_caliber:
        return Step.ADD_CALIBER
    if context.errand and (context.answer or context.errand.route is Route.KNOWLEDGE):
        return Step.CONSULT
    if context.answer:
        return Step.ANALYSE if context.wants_analysis else None
    if (case := context.case) is None:
        return Step.READ
    if desk.find(context.state.source) is None:  # it was closed to the asker while the turn was interrupted
        return Step.EXPLAIN
    if case.intent in ROUTES:
        return ROUTES[case.intent]
    return Step.RUN_PLAN if case.question.planned else _next_rung(context, case, desk)


def _next_rung(context: QueryContext, case: Case, desk: Desk) -> Step:
    """A typed request first, and SQL where the plan asks for it. After a failure there is one more plan, and no more.

    A model that could not fill in the small form truthfully is not then trusted with SQL.
    """
    view = desk.view(context.state.source)
    tried = [report.step for report in case.reports]
    may_plan = desk.gateway.has(Role.PLAN) and view.metrics and not case.earlier
    if may_plan and (not tried or (tried.count(Step.PLAN) == 1 and case.reports[-1].problem)):
        return Step.PLAN
    if not (desk.gateway.has(Role.SQL) and view.policy.may_run_sql) or Step.EXPLORE in tried:
        return Step.EXPLAIN
    if tried and case.reports[-1].problem:
        return Step.EXPLAIN
    return Step.CLASSIFY if case.intent is None and not tried and desk.gateway.has(Role.DISPATCH) else Step.EXPLORE


def read(context: QueryContext, desk: Desk) -> QueryContext:
    """All that code can do alone: an approved query or the reader answers, or a case is opened."""
    if context.typed:
        return answer_given(context, context.typed, desk)
    desk.on_step(_("Reading the question"))
    check_length(context.question)
    if not context.chart:  # a question that has an errand is read twice
        context = note_wish(context, desk)
        if context.chart and not context.without_chart:
            return context if context.answer else _last_figures(context, desk)
    errand = follow_up_errand(context.to_read, desk, context.state)
    context = context.but(state=context.state.but(consulted=""))
    if errand:
        return _sent_on(context, errand, desk)
    if not desk.views:
        if not context.errand and (errand := errand_for(Question(text=context.question), None, desk, context.state)):
            return _sent_on(context, errand, desk)
        raise no_source()
    question, pending = _question(context, desk)
    if not pending and (doubt := _may_answer(context, desk)):
        return context.answered(*ask_back(question, doubt, context.state))
    context = context.but(chart=context.chart or (pending and pending.chart))
    if pending and pending.errand and not context.errand:
        return _sent_on(context, pending.errand, desk)
    if context.errand and not context.errand.for_data:
        return _last_figures(context, desk)
    if found := find_inquiry(question, desk, context.state.source):
        if not found.inquiry.figure:
            return answer_approved(context, question, desk.views, desk, exact=True) or inquire(context, found, desk)
        question = question.but(text=found.inquiry.figure, wants_caliber=True)
    return _read_question(context.but(wants_caliber=question.wants_caliber), question, desk)


def _read_question(context: QueryContext, question: Question, desk: Desk) -> QueryContext:
    if question.planned:
        return context.but(case=Case(question=question, unread=Unread((), question.text)))
    view, outcome = understand(question, desk.views, context.state.source)
    # However loosely a skill is worded, it takes no question that the reader can answer.
    if _is_unread(outcome) and (worded := find_wording(question, desk, context.state.source)):
        verified = answer_approved(context, question, desk.views, desk, exact=True)
        return verified or answer_wording(context, *worded, desk)
    if not context.errand and _is_unread(outcome) and (errand := errand_for(question, view, desk, context.state)):
        if errand.route is not Route.DATA:
            return answer_approved(context, question, desk.views, desk, exact=True) or _sent_on(context, errand, desk)
        context = _sent_on(context, errand, desk)
    return _act_on(context, question, view, outcome, desk)


def _act_on(
    context: QueryContext, question: Question, view: SourceView, outcome: Reading | Refusal, desk: Desk
) -> QueryContext:
    earlier, current = context.state.earlier, desk.find(context.state.source)
    if earlier and current and is_fragment(question, outcome, current):
        case = Case(question=question, unread=_unread(question, outcome), intent=Intent.DATA, earlier=earlier)
        whole = restated(earlier, question.text, current)
        return (answer_approved(context, Question(text=whole), [current], desk) if whole else None) or context.but(
            case=case
        )
    if not (isinstance(outcome, Request) and outcome.follows) and (
        verified := answer_approved(context, question, desk.views, desk, exact=isinstance(outcome, Request | Talk))
    ):
        return verified
    if isinstance(outcome, Talk):
        answer = talk_reply(outcome, view, desk.views, context.state)
        intent = Intent.CALIBER if outcome.intent == "define" else Intent.CHAT
        return context.answered(answer, source=view.name, intent=intent, rung=1)
    if isinstance(outcome, Unread):
        view = _likeliest_source(question, outcome, view, desk)
    if view.name != context.state.source:
        question, context = question.but(last=None), context.but(state=State(source=view.name))
    if isinstance(outcome, Request):
        return context.answered(*answer_typed(question, outcome, view, context.state, desk))
    return _unanswered(context, question, outcome, view, desk)


def classify(context: QueryContext, desk: Desk) -> QueryContext:
    """Only where rules cannot tell and no plan will be made: a plan names the intent in the same call."""
    messages = messages_of(render(desk.release, "dispatch"), fenced(context.open_case.question.text))
    try:
        intent = desk.gateway.structured(Role.DISPATCH, messages, Routing, key=f"{desk.turn}/dispatch").meant
    except Refusal as refusal:
        if refusal.problem.code is not Code.MODEL_REPLY_UNUSABLE:
            raise
        intent = Intent.DATA
    return context.with_case(intent=intent)


def explain(context: QueryContext, desk: Desk) -> QueryContext:
    case, view = context.open_case, desk.view(context.state.source)
    told = next((report.answer for report in reversed(case.reports) if report.answer), None)
    return _leaving_unanswered(context, desk, told or unread_reply(case.unread, _offers(view, case)))


def ask_asker(context: QueryContext, desk: Desk, ambiguity: Ambiguity) -> QueryContext:
    state = _state_without_answer(context, desk, asks_back=True).but(earlier=context.open_case.earlier)
    return context.answered(*ask_back(context.open_case.question, ambiguity, state))


def give_up(context: QueryContext, desk: Desk, refusal: Refusal) -> QueryContext:
    if context.errand and refusal.problem.code is Code.CANCELLED:
        context = context.but(errand=None, answer=None)
    if context.answer:
        return context.but(wants_analysis=False, wants_caliber=False)
    answer, case = refusal_reply(refusal), context.case
    if case is None:
        return context.answered(answer, source=None)
    if refusal.problem.code in (Code.MODEL_UNAVAILABLE, Code.RATE_LIMITED):
        unread = unread_reply(case.unread, _offers(desk.view(context.state.source), case))
        answer = answer.but(text=sentences([answer.text, unread.text]), options=unread.options)
    return _leaving_unanswered(context, desk, answer)


def _is_unread(outcome: Reading | Refusal) -> bool:
    return bool(outcome.unknown_words) if isinstance(outcome, Ambiguity) else isinstance(outcome, Unread | Refusal)


def _sent_on(context: QueryContext, errand: Errand, desk: Desk) -> QueryContext:
    """With no case and no answer yet, the next step reads the data part as a question of its own."""
    if errand.route is Route.BOTH:
        start_beside(errand, desk)
    return context.but(errand=errand, before=context.state)


def _last_figures(context: QueryContext, desk: Desk) -> QueryContext:
    """For "what does the policy say at that level?". No rows are carried between turns, so they are fetched again."""
    last, view = context.state.last, desk.view(context.state.source)
    assert last
    return context.answered(*answer_typed(Question(text="", last=last), Request(last), view, context.state, desk))


def _question(context: QueryContext, desk: Desk) -> tuple[Question, Pending | None]:
    """With what was waiting, if this message settles it."""
    state = context.state
    view = desk.find(state.source)
    waiting = resumed(state.pending, context.to_read, view) if state.pending and view else None
    if waiting:
        return waiting, state.pending
    return Question(text=context.errand.for_data if context.errand else context.to_read, last=state.last), None


def _may_answer(context: QueryContext, desk: Desk) -> Ambiguity | None:
    pending, view = context.state.pending, desk.find(context.state.source)
    return answer_or_new_question(pending, context.to_read, view) if pending and view else None


def _likeliest_source(question: Question, unread: Unread, view: SourceView, desk: Desk) -> SourceView:
    """The reader can say nothing for a source that has no definitions, so there its tables speak for it."""
    if unread.measures or len(desk.views) == 1 or all(each.definitions.metrics for each in desk.views):
        return view
    hits = search_in(desk.views, desk.release, question.text, kinds=[Kind.TABLE], limit=1)
    return desk.view(hits[0].source) if hits else view


def _unread(question: Question, outcome: Reading | Refusal) -> Unread:
    return outcome if isinstance(outcome, Unread) else Unread((), normalise(question.text))


def _unanswered(
    context: QueryContext, question: Question, outcome: Ambiguity | Unread | Refusal, view: SourceView, desk: Desk
) -> QueryContext:
    said = Recognition(question.text)
    with suppress(Refusal):
        said = recognise(question.text, view.reading_context(question))
    intent = intent_by_rules(said)
    if intent is Intent.OUT_OF_SCOPE and not isinstance(outcome, Refusal):
        intent = None  # the reader found another use for the word
    about = tuple(meaning for each in said.measures for meaning in each.meanings)
    case = Case(question=question, unread=_unread(question, outcome), intent=intent, by_rule=True, about=about)
    context = context.but(case=case)
    if intent in ROUTES and intent is not Intent.OUT_OF_SCOPE:
        return context
    if isinstance(outcome, Refusal):
        offers = [] if outcome.problem.code.is_fault else working_questions([view])
        return _leaving_unanswered(context, desk, refusal_reply(outcome, offers))
    if isinstance(outcome, Ambiguity):
        count_unread(view.source, outcome.unknown_words if desk.keeps else ())
        return ask_asker(context, desk, outcome)
    if desk.keeps and outcome.unknown and view.definitions.metrics:
        count_unread(view.source, outcome.words)
    if outcome.asks_why:
        return explain(context, desk)
    return context.with_case(by_rule=False)


def _leaving_unanswered(context: QueryContext, desk: Desk, answer: Answer) -> QueryContext:
    return context.answered(
        answer, _state_without_answer(context, desk), intent=context.open_case.intent or Intent.DATA
    )


def _state_without_answer(context: QueryContext, desk: Desk, *, asks_back: bool = False) -> State:
    """After a new question that got no answer, "and last year?" must not quietly return to an older one."""
    case, state = context.open_case, State(source=context.state.source, chosen=context.state.chosen)
    question, view = case.question, desk.find(state.source)
    if not view or not looks_like_follow_up(question.text, reading := view.reading_context(question)):
        return state.but(skipped=question.text)
    skipped = context.state.skipped
    if not skipped or tries_again(question, skipped, reading):
        skipped = question.text
    elif not (asks_back or restates(skipped, question.text, reading)):
        skipped = listed([skipped, question.text])[:LONGEST_QUESTION]
    return state.but(last=question.last, skipped=skipped)


def _offers(view: SourceView, case: Case) -> list[str]:
    return [*without_unread_clauses(case.question, case.unread, view), *working_questions([view], case.unread.measures)]
