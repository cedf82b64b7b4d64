"""Asking back, and resuming the question once the asker has chosen."""

from dataclasses import replace

from agents.answers import Answer
from agents.context import Pending, Planned, Question, State
from agents.dispatching.understanding import SPELLING
from agents.replying.replies import clarification_reply, reading_notes
from agents.source_view import SourceView
from metadata.language import gettext as _
from metadata.language import listed, sentences
from metrics.calibers import TiedCalibers
from metrics.definitions import in_language
from metrics.query import MetricQuery
from metrics.reading.choices import pick, ways_to_complete
from metrics.reading.context import ReadingContext
from metrics.reading.continuity import leans_on_another, looks_like_follow_up, restates
from metrics.reading.outcomes import METRIC, Alternative, Ambiguity, Request
from metrics.wording import describe_request

_SKIPPED, _PLAN = "skipped", "plan"
_CALIBER = "caliber:"  # with a metric's name, the topic of a tie between its calibers


def ask_back(question: Question, ambiguity: Ambiguity, state: State) -> tuple[Answer, State]:
    pending = Pending(question=question, topic=ambiguity.topic, alternatives=ambiguity.alternatives)
    return clarification_reply(ambiguity), state.but(pending=pending)


def resumed(pending: Pending, reply: str, view: SourceView) -> Question | None:
    """The question that was waiting, if the reply settles it."""
    waiting, context = pending.question, view.reading_context(pending.question)
    ways = ways_to_complete(waiting.text, reply, context) if pending.topic == METRIC else [reply]
    if len(ways) == 1 and (picked := pick(reply, pending.alternatives, context)):
        if pending.topic == SPELLING:
            return waiting.but(text=picked.decision, decisions={SPELLING: waiting.text} | waiting.decisions)
        return waiting.but(decisions=waiting.decisions | {pending.topic: picked.decision})
    if reply not in ways:
        return waiting.but(text=ways[0], decisions=waiting.decisions | {METRIC: ""})
    return None


def answer_or_new_question(pending: Pending, reply: str, view: SourceView) -> Ambiguity | None:
    """After "how is the north doing", the reply "what are sales?" may or may not be about the north."""
    waiting = pending.question
    ways = ways_to_complete(waiting.text, reply, view.reading_context(waiting)) if pending.topic == METRIC else []
    alternatives = tuple(Alternative(label=text, decision=text) for text in ways)
    return Ambiguity(SPELLING, _("Which of these do you mean?"), alternatives) if len(ways) > 1 else None


def which_caliber(tie: TiedCalibers) -> Ambiguity:
    alternatives = (
        Alternative(
            label=c.label, decision=c.name, detail=in_language(c.definition), names=(*c.names, c.department or c.name)
        )
        for c in tie.calibers
    )
    return Ambiguity(_CALIBER + tie.metric.name, str(tie), tuple(alternatives))


def picked_calibers(question: Question) -> dict[str, str]:
    decisions = question.decisions.items()
    return {topic.removeprefix(_CALIBER): name for topic, name in decisions if topic.startswith(_CALIBER)}


def confirm_skipping(question: Question, read: Request, view: SourceView, state: State) -> Ambiguity | None:
    """The asker may think that an earlier question was applied, and would then misread the figures."""
    if not state.skipped or _SKIPPED in question.decisions:
        return None
    context = view.reading_context(question)
    builds_on_it = read.follows or METRIC in question.decisions or leans_on_another(question.text, context)
    builds_on_it |= bool(state.pending) and looks_like_follow_up(question.text, context)
    if not builds_on_it or tries_again(question, state.skipped, context):
        return None
    return _going_on_without(_SKIPPED, state.skipped, read.query, view)


def tries_again(question: Question, skipped: str, context: ReadingContext) -> bool:
    """A question whose spelling was put right is still the one that was typed."""
    return restates(question.decisions.get(SPELLING, question.text), skipped, context)


def confirm_plan(question: Question, planned: Planned, view: SourceView, *, agreed: bool) -> Ambiguity | None:
    """Only the asker may say that a word does not matter, or that a word which no owner defined means a metric.

    That the word is in the metric's definition proves nothing: "tax" is in "sales without tax".
    """
    if _PLAN in question.decisions:
        return None
    told = reading_notes(planned.readings) if planned.is_guess and not agreed else []
    if planned.dropped:
        doubt = _going_on_without(_PLAN, listed(planned.dropped), planned.request, view)
        return replace(doubt, prompt=sentences([*told, doubt.prompt]))
    if not told:
        return None
    detail = describe_request(planned.request, view.definitions)
    yes = Alternative(label=_("Yes, that is what I mean"), decision="yes", detail=detail)
    return Ambiguity(_PLAN, sentences([*told, _("Is that what you mean?")]), (yes,))


def _going_on_without(topic: str, words: str, request: MetricQuery, view: SourceView) -> Ambiguity:
    prompt = _("I could not apply “{words}”. Shall I go on without it?").format(words=words)
    detail = describe_request(request, view.definitions)
    return Ambiguity(topic, prompt, (Alternative(label=_("Go on without it"), decision="yes", detail=detail),))
