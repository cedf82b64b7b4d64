"""Reads a question against the user's sources, and looks up unknown words in the warehouse before giving up."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from agents.context import Question
from agents.source_view import SourceView
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Refusal
from metrics.reading.lexicon import LONGEST_VALUE, Stored
from metrics.reading.outcomes import METRIC, Alternative, Ambiguity, Reading, Request, Unread
from metrics.reading.reader import read
from metrics.values import look_up

SOURCE, SPELLING = "source", "spelling"  # topics of the ambiguities that are raised here
_MOST_UNKNOWN = 3  # with more unknown words than this, they are not all new values
_MOST_DIMENSIONS = 20


class Understanding(NamedTuple):
    view: SourceView
    outcome: Reading | Refusal


def understand(question: Question, views: Sequence[SourceView], current: str | None) -> Understanding:
    """The question's words choose the source. `current` is the conversation's, which `question.last` belongs to."""
    views = [view for view in views if view.name == question.decisions.get(SOURCE, view.name)]
    views = [view for view in views if view.definitions.metrics] or views[:1]
    asked = {view: question if view.name == current else question.but(last=None) for view in views}
    found = sorted((Understanding(view, _read(asked[view], view)) for view in views), key=_unreadness)
    if isinstance(unread := found[0].outcome, Unread):
        view = found[0].view
        return Understanding(view, _second_look(asked[view], view, unread))
    best = [each for each in found if _unreadness(each) == _unreadness(found[0])]
    staying = [each for each in best if each.view.name == current]
    if len(best) == 1 or staying or not isinstance(best[0].outcome, Request | Ambiguity):
        return (staying or best)[0]
    alternatives = tuple(
        Alternative(label=e.view.name, decision=e.view.name, detail=e.view.source.description) for e in best
    )
    return Understanding(
        best[0].view, Ambiguity(SOURCE, _("More than one source can answer this. Which do you mean?"), alternatives)
    )


def _read(question: Question, view: SourceView, looked_up: Sequence[Stored] = ()) -> Reading | Refusal:
    try:
        return read(question.text, view.reading_context(question, looked_up))
    except Refusal as refusal:
        return refusal


def _unreadness(understanding: Understanding) -> tuple[int, int]:
    match understanding.outcome:
        case Unread(places=places):
            return 3, sum(end - start for start, end in places)
        case Refusal():
            return 2, 0
        case Ambiguity(topic=topic) if topic == METRIC:
            return 1, 0
    return 0, 0


def _second_look(question: Question, view: SourceView, unread: Unread) -> Reading | Refusal:
    if not unread.unknown or len(unread.places) > _MOST_UNKNOWN:
        return unread
    if values := list(_new_values(question, view, unread)):
        outcome = _read(question, view, values)
        if not isinstance(outcome, Unread):
            return outcome
    # Reading each correction as this user also keeps values that they may not see out of the offer.
    corrections = dict.fromkeys(view.names.near.corrections(unread))
    working = [text for text in corrections if isinstance(_read(question.but(text=text), view), Request | Ambiguity)]
    if not working:
        return unread
    prompt = _("I do not know “{words}”. Did you mean this?").format(words=listed(unread.words))
    return Ambiguity(SPELLING, prompt, tuple(Alternative(label=text, decision=text) for text in working), unread.words)


def _new_values(question: Question, view: SourceView, unread: Unread) -> Iterator[Stored]:
    """A value may have arrived since the lists were read, or be one of too many to hold."""
    stretches = [unread.text[start:end] for start, end in unread.stretches if end - start <= LONGEST_VALUE]
    as_typed = (found[0] for words in stretches if (found := re.search(re.escape(words), question.text, re.IGNORECASE)))
    candidates = list(dict.fromkeys([*as_typed, *stretches]))
    deadline = monotonic() + view.source.lookup_timeout
    for dimension in _likely_dimensions(view, unread)[:_MOST_DIMENSIONS]:
        if monotonic() < deadline:
            with suppress(Refusal):  # one slow or broken dimension should not hide the others
                values = look_up(view.source, view.definitions, view.user, dimension, candidates)
                yield from (Stored(dimension, value) for value in values)


def _likely_dimensions(view: SourceView, unread: Unread) -> list[str]:
    """Those that the question's metrics reach: first any that it names, then those whose lists are incomplete."""
    values, reach = view.names.values, view.names.lexicon.reach
    reachable = [
        name
        for name in values.by_dimension
        if any(reach.reach(m.metric, name, m.caliber) is not None for m in unread.measures)
    ]
    return sorted(
        reachable,
        key=lambda name: (name not in unread.dimensions, name not in values.partial, -len(values.by_dimension[name])),
    )
