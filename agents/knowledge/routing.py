"""Which of the four routes a question takes. Only questions that the reader could not answer come here."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial

from django.utils import timezone

from agents.answers import Intent, Route
from agents.assembly.packing import fenced
from agents.context import Errand, Question, State
from agents.desk import Desk
from agents.dispatching.intents import intent_by_rules, names_rules, says, wants_figure
from agents.dispatching.recognition import Recognition, SaidPeriod, recognise
from agents.gateway import Role, messages_of
from agents.graph.running import model_seat
from agents.knowledge.clauses import Clause, Recognise, Split, clauses_of, held_against_rules, split_at, split_by_rules
from agents.knowledge.outside import can_consult
from agents.prompts import render
from agents.source_view import SourceView
from agents.tracing import span
from metadata.frozen import Frozen
from metadata.problems import Refusal
from metrics.periods.reading import PeriodContext, find_periods
from metrics.reading.inquiries import without
from metrics.text import normalise


class Choice(Frozen):
    """A model picks among the asker's clauses, and writes no word of either part."""

    route: Route
    for_documents: tuple[int, ...] = ()


def errand_for(question: Question, view: SourceView | None, desk: Desk, state: State) -> Errand | None:
    """None where documents play no part. `view` is None for an asker who has no source."""
    text = question.text
    if says("search_documents", text):
        return Errand(route=Route.KNOWLEDGE, for_data=text, for_documents=without("search_documents", text))
    if not (can_consult(desk) or says("rules", normalise(text))):
        return None
    read = cache(partial(_recognise, question, view))
    said = read(text)
    if intent_by_rules(said) is Intent.CALIBER_CHANGE:
        return None
    clauses = clauses_of(text, read)
    by_rules = split_by_rules(clauses, read) or held_against_rules(text, read) or _whole(text, said, clauses, desk)
    split = _by_model(text, clauses, by_rules, read, desk) or by_rules
    if split.route is Route.KNOWLEDGE and _is_about_last_figures(said, state, desk):
        split = Split(Route.DATA_FIRST, "", text)
    likelihood = wants_figure(said) if split.route is Route.DATA else "hardly"
    return Errand(
        route=split.route, for_data=split.for_data, for_documents=split.for_documents, wants_figure=likelihood
    )


def follow_up_errand(text: str, desk: Desk, state: State) -> Errand | None:
    """For "and for interns?" after documents answered. What could follow up the last figures is left to them."""
    if not (state.consulted and says("follows_up", normalise(text))):
        return None
    view = desk.find(state.source) or next(iter(desk.views), None)
    clause = Clause(text, _recognise(Question(text=text), view, text))
    has_figures = state.last or state.earlier
    if wants_figure(clause.said) == "surely" or names_rules(clause.said) or (has_figures and clause.names_data):
        return None
    return Errand(route=Route.KNOWLEDGE, for_data=text, for_documents=text, follows=state.consulted)


def _whole(text: str, said: Recognition, clauses: Sequence[Clause], desk: Desk) -> Split:
    is_wanted = desk.has_documents and any(clause.wants_rules for clause in clauses)
    return Split(Route.KNOWLEDGE if is_wanted or intent_by_rules(said) is Intent.KNOWLEDGE else Route.DATA, text, text)


def _by_model(text: str, clauses: Sequence[Clause], by_rules: Split, read: Recognise, desk: Desk) -> Split | None:
    """None where there is nothing to split, or the reply is unusable. One clause is left to the planning call."""
    can_split = any(split_at(clauses, [at], read) for at in range(len(clauses)))
    if not (can_split and desk.has_documents and desk.gateway.has(Role.DISPATCH)):
        return None
    listing = "\n".join(f"{number}. {clause.typed.strip()}" for number, clause in enumerate(clauses, 1))
    try:
        with span("route"), model_seat():
            messages = messages_of(render(desk.release, "route"), fenced(listing))
            choice = desk.gateway.structured(Role.DISPATCH, messages, Choice, key=f"{desk.turn}/route")
    except Refusal as refusal:
        refusal.raise_if_cancelled()
        return None
    if choice.route in (Route.DATA, Route.KNOWLEDGE):
        loses_a_part = by_rules.route in (Route.BOTH, Route.DATA_FIRST)
        is_figure = choice.route is Route.KNOWLEDGE and wants_figure(read(text)) == "surely"
        return None if loses_a_part or is_figure else Split(choice.route, text, text)
    split = split_at(clauses, {number - 1 for number in choice.for_documents}, read)
    return split and Split(choice.route, split.for_data, split.for_documents)


def _is_about_last_figures(said: Recognition, state: State, desk: Desk) -> bool:
    view = desk.find(state.source)
    is_at_hand = view is not None and not state.pending and state.last is not None and view.knows(state.last)
    return is_at_hand and desk.has_documents and says("points_back", said.text)


def _recognise(question: Question, view: SourceView | None, text: str) -> Recognition:
    """Only its periods, where there is no source or the source refuses it. The data side will name that refusal."""
    if view:
        with suppress(Refusal):
            return recognise(text, view.reading_context(question.but(text=text, last=None)))
    plain = normalise(text)
    with suppress(Refusal):
        found = find_periods(plain, PeriodContext(today=timezone.localdate()))
        periods = tuple(SaidPeriod(plain[each.start : each.end], each) for each in found)
        return Recognition(plain, periods=periods, unread=(plain,))
    return Recognition(plain, unread=(plain,))
