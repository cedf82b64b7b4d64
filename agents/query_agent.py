"""The query agent: the steps that get figures, on rungs 1 to 4. One that gets none reports back to the dispatcher."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from agents.answers import Answer, Intent, Status
from agents.approved import answer_match, match, sql_of
from agents.context import Planned, QueryContext, Question, Report, State, Step, Typed
from agents.conversations.memory import describe_meaning
from agents.desk import Desk
from agents.dispatching.clarifying import ask_back, confirm_plan, confirm_skipping, picked_calibers, which_caliber
from agents.dispatching.follow_ups import follows
from agents.dispatching.recognition import Recognition, recognise
from agents.dispatching.talking import remember_calibers
from agents.explaining.why import is_one_change, why_reply, without_groups
from agents.exploring.agent import explore
from agents.exploring.state import Earlier, Task
from agents.planning.planner import ask_for_plan, checked
from agents.planning.settling import known_part, settled
from agents.replying.replies import figures_reply, offering, reading_notes, refusal_reply
from agents.replying.suggestions import working_questions
from agents.source_view import SourceView
from agents.tracing import span
from agents.typed_values import with_stored_values
from metadata.language import gettext as _
from metadata.problems import Code, Refusal
from metrics.calibers import TiedCalibers
from metrics.query import Measure
from metrics.reading.outcomes import Request


def answer_typed(
    question: Question, read: Request, view: SourceView, before: State, desk: Desk
) -> tuple[Answer, State]:
    """Rungs 1 and 3: whoever wrote the request, the compiler answers it."""
    if doubt := confirm_skipping(question, read, view, before):
        return ask_back(question, doubt, before)
    choices = read.choices | picked_calibers(question)
    request = read.query.but(calibers=view.defined(before.chosen | read.query.calibers | choices))
    why = read.why or ("any" if before.asks_why and read.follows and is_one_change(request) else None)
    state = State(source=view.name, last=request, chosen=view.defined(before.chosen | choices), asks_why=bool(why))
    desk.on_step(_("Querying {source}").format(source=view.name))
    try:
        with span("query_metrics", kind="tool") as traced:
            figures = view.run(without_groups(request) if why else request, desk.cancel)
            traced.keep(sql=figures.sql)
        notes = [*read.notes, *(describe_meaning(meaning, view.definitions) for meaning in read.meanings)]
        notes += remember_calibers(view, state) if read.remember else []
        if why:
            desk.on_step(_("Looking for where the change came from"))
            answer = why_reply(request, figures, why, view, desk.tools(view), notes)
            return answer, state.but(last=answer.request)
    except TiedCalibers as tie:
        return ask_back(question, which_caliber(tie), state)
    except Refusal as refusal:
        if refusal.problem.code.is_fault or refusal.problem.code is Code.CANCELLED:
            return refusal_reply(refusal), state
        # A change that was declined is undone. A new question stays, so that a follow-up can mend it.
        state = State(source=view.name, last=question.last if read.follows else request, chosen=before.chosen)
        return refusal_reply(refusal, working_questions([view], request.measures)), state
    desk.on_step(_("Writing the answer"))
    return figures_reply(request, figures, view, notes, offer_periods=read.vague_period), state


def answer_given(context: QueryContext, typed: Typed, desk: Desk) -> QueryContext:
    """A request that arrived typed. It is kept as a plan is, so that a tie between calibers can be asked about."""
    view = desk.view(typed.source)
    before = State(source=view.name, chosen=typed.chosen)
    request = typed.request.but(calibers=view.defined(typed.chosen | typed.request.calibers))
    with suppress(TiedCalibers):
        request = with_stored_values(request, view)
    question = Question(text=context.question, planned=Planned(request=request, is_given=True))
    return context.answered(*answer_typed(question, Request(request), view, before, desk))


def answer_approved(
    context: QueryContext, question: Question, views: Sequence[SourceView], desk: Desk, *, exact: bool = False
) -> QueryContext | None:
    """Rung 2. Where the reader has an answer too, only an `exact` match overrules it."""
    for strictly, view in product([True] if exact else [True, False], views):
        if found := match(question.text, view, desk.release, exact=strictly):
            break
    else:
        return None
    desk.on_step(_("Running an approved query"))
    state = State(source=view.name, chosen=_chosen(context, question, view))
    try:
        answer = answer_match(found, view, desk.release, desk.cancel, chosen=state.chosen)
    except TiedCalibers as tie:
        return context.answered(*ask_back(question, which_caliber(tie), state))
    except Refusal as refusal:
        return context.answered(refusal_reply(refusal), state)
    earlier = None if answer.request else Earlier(question=question.text, sql=sql_of(found, view, desk.release))
    return context.answered(answer, state.but(last=answer.request, earlier=earlier), rung=2, approved=found.key)


def plan(context: QueryContext, desk: Desk) -> QueryContext:
    case, view = context.open_case, desk.view(context.state.source)
    said = _fit_for_a_model(context, view)
    desk.on_step(_("Asking the model to read it again") if case.reports else _("Asking the model to read it"))
    try:
        reply = ask_for_plan(case.question, said, view, desk, case.reports[-1].problem if case.reports else "")
        if reply.intent == "data":
            planned = checked(reply, case.question, said, view)
            return context.with_case(intent=Intent.DATA, question=case.question.but(planned=planned))
    except Refusal as refusal:
        if refusal.problem.code is not Code.MODEL_REPLY_UNUSABLE:
            raise
        with span("check") as traced:
            traced.keep(problem=str(refusal))
        return context.reporting(Report(step=Step.PLAN, problem=str(refusal)))
    about = case.about or tuple(Measure(metric=name) for name in reply.metrics if name in view.definitions.metric)
    return context.with_case(intent=reply.meant, about=about, follows=reply.follows).reporting(Report(step=Step.PLAN))


def run_plan(context: QueryContext, desk: Desk) -> QueryContext:
    question, view = context.open_case.question, desk.view(context.state.source)
    planned = question.planned
    if not (planned and view.knows(planned.request)):  # a release came between the plan and the asker's reply
        errand = context.errand and context.errand.but(for_data=question.text)
        return context.but(question=question.text, case=None, errand=errand, state=context.state.but(pending=None))
    if doubt := confirm_plan(question, planned, view, agreed=desk.agrees):
        raise doubt
    notes = reading_notes(planned.readings)
    notes += [_("“{words}” was not applied.").format(words=words) for words in planned.dropped]
    answer, state = answer_typed(
        question, Request(planned.request, planned.follows, tuple(notes)), view, context.state, desk
    )
    stamp = (
        {"rung": 3, "readings": planned.readings} if answer.status is Status.ANSWERED and not planned.is_given else {}
    )
    return context.answered(answer, state, **stamp)


def write_sql(context: QueryContext, desk: Desk) -> QueryContext:
    case, view = context.open_case, desk.view(context.state.source)
    question, said = case.question, _fit_for_a_model(context, view)
    chosen = _chosen(context, question, view)
    earlier = case.earlier
    if question.last and follows(said, guess=case.follows):
        earlier = Earlier(in_force=question.last)
    found = explore(
        Task(question.text, said, earlier, chosen, question.decisions),
        view,
        desk,
        progress=case.progress,
        save=lambda progress: desk.save(context.with_case(progress=progress)),
    )
    if found.answer.status is Status.ANSWERED:
        return context.answered(found.answer, State(source=view.name, earlier=found.earlier, chosen=chosen), rung=4)
    problem = f"No SQL could answer it: {found.answer.error.message}" if found.answer.error else ""
    answer = offering(found.answer, working_questions([view], case.about))
    return context.reporting(Report(step=Step.EXPLORE, problem=problem, answer=answer))


def _fit_for_a_model(context: QueryContext, view: SourceView) -> Recognition:
    """What the reader recognised. Where that alone is a tie or would be refused, no model is asked."""
    question = context.open_case.question
    reading = view.reading_context(question)
    said = settled(recognise(question.text, reading, context.open_case.unread), reading)
    if said.measures:
        calibers = _chosen(context, question, view)
        view.check(known_part(said, reading).but(calibers=calibers))
    return said


def _chosen(context: QueryContext, question: Question, view: SourceView) -> dict[str, str]:
    """The calibers that the conversation has settled, with those just picked for this question."""
    return view.defined(context.state.chosen | picked_calibers(question))
