"""One call to the planning model, and the checked request that comes of it."""

from dataclasses import replace
from functools import partial

from agents.context import Planned, Question
from agents.desk import Desk
from agents.dispatching.follow_ups import follows
from agents.dispatching.recognition import Recognition, recognise
from agents.gateway import Role, count_tokens, messages_of
from agents.planning.building import Builder
from agents.planning.checking import account_for
from agents.planning.form import Plan, unfaithful
from agents.planning.menu import menu
from agents.planning.settling import settled
from agents.prompts import prompt_version, render
from agents.source_view import SourceView
from agents.tracing import span
from metrics.query import MetricQuery
from metrics.reading.context import ReadingContext
from metrics.values import look_up

MENU_TOKENS = 1700  # with the instructions, the schema and the reply, a call stays under 3,000


def ask_for_plan(question: Question, said: Recognition, view: SourceView, desk: Desk, feedback: str) -> Plan:
    instructions = render(desk.release, "plan")
    room = desk.gateway.context_limit(Role.PLAN) - count_tokens(f"{instructions}{Plan.model_json_schema()}")
    with span("assemble") as traced:
        package = menu(said, view, view.reading_context(question).last, feedback, min(MENU_TOKENS, room))
        traced.keep(package=package)
        traced.set(version=package.version, prompt_version=prompt_version(desk.release, "plan"))
    messages = messages_of(instructions, package.text)
    return desk.gateway.structured(Role.PLAN, messages, Plan, key=f"{desk.turn}/{'re' * bool(feedback)}plan")


def checked(plan: Plan, question: Question, said: Recognition, view: SourceView) -> Planned:
    """Raises MODEL_REPLY_UNUSABLE where the plan is not true to the question."""
    context = view.reading_context(question)
    goes_on = context.last is not None and follows(said, guess=plan.follows or not plan.metrics)
    if context.last and context.last.period and said.periods and not goes_on:
        # As for the reader, "orders a year ago" counts from the period under discussion.
        goes_on = plan.follows and all(each.reading.relative for each in said.periods) and not said.cued("afresh")
        if not goes_on:
            context = replace(context, last=None)
            said = _dated_afresh(said, context)
    last = context.last if context.last and goes_on else MetricQuery()
    find = partial(look_up, view.source, view.definitions, view.user)
    request = Builder(said, context, lambda dimension, value: find(dimension, [value])).build(plan, last)
    readings, dropped = account_for(request, last, plan.words, settled(said, context, request.measures), context)
    named = {each.metric for each in (*last.measures, *(m for words in said.measures for m in words.meanings))}
    is_guess = any(measure.metric not in named for measure in request.measures)
    return Planned(request=request, follows=goes_on, readings=readings, dropped=dropped, is_guess=is_guess)


def _dated_afresh(said: Recognition, context: ReadingContext) -> Recognition:
    """The periods were dated as a follow-up's, from the one under discussion."""
    periods = recognise(said.text, context).periods
    if [each.words for each in periods] != [each.words for each in said.periods]:
        raise unfaithful("That period is one only in a follow-up.")
    return replace(said, periods=periods)
