"""Finds the words that ask for a kind of chart. They change no figure, so the rest is read without them."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache
from itertools import islice
from typing import NamedTuple

from metrics.reading.context import ReadingContext
from metrics.reading.cover import cover
from metrics.reading.spans import NAMES, Span
from metrics.reading.vocabulary import vocabulary
from metrics.text import normalise

_PAUSES = " ,.;:!?。、"
_MOST_LEADING = 60  # characters
_MOST_KINDS = 5


class View(StrEnum):
    """A way to see a result."""

    FIGURE = "figure"
    LINE = "line"
    BARS = "bars"
    STACKED = "stacked"
    SHARE = "share"
    WATERFALL = "waterfall"
    TABLE = "table"
    OTHER = "other"  # a kind that AskData does not draw
    ANY = "any"  # whichever chart fits


class Wish(NamedTuple):
    view: View
    rest: str  # the question without those words; empty where it asks for nothing else


class _Phrase(NamedTuple):
    start: int
    end: int
    view: View | None  # None for "not a pie chart"


def find_wish(question: str, contexts: Iterator[ReadingContext]) -> Wish | None:
    """`contexts` has one for each source, and is drawn on only if the question has a chart's name in it."""
    text = normalise(question)
    if not (found := list(islice(_kinds().finditer(text), _MOST_KINDS))):
        return None
    covers = [cover(question, context)[1] for context in contexts]
    known = [span for spans in covers for span in spans]
    if not (phrases := [phrase for match in found if (phrase := _phrase(match, known))]):
        return None
    view = next((phrase.view for phrase in reversed(phrases) if phrase.view), View.ANY)
    if any(all(_says_nothing(span, phrases) for span in spans) for spans in covers):
        return Wish(view, "")
    typed = " ".join(question.split())  # capitals can mark a name
    return Wish(view, _without(phrases, typed if len(typed) == len(text) else text))


def _phrase(kind: re.Match[str], spans: Sequence[Span]) -> _Phrase | None:
    """With the words around it, which never reach into a name: 费用 does not end in "use"."""
    text, (start, end) = kind.string, kind.span()
    names = [span for span in spans if span.is_a(*NAMES, "period")]
    floor = max([start - _MOST_LEADING, 0, *(name.end for name in names if name.end <= start)])
    ceiling = min([len(text), *(name.start for name in names if name.start >= end)])
    lead = _run_of("before", "not", ending="$").search(text, floor, start)
    tail = _run_of("after").match(text, end, ceiling)
    assert lead and tail  # either may be empty
    is_led, is_followed = bool(lead[0].strip()), bool(tail[0].strip())
    opens, closes = text[: lead.start()].strip()[-1:] in _PAUSES, text[tail.end() :].strip()[:1] in _PAUSES
    if any(n.start < end and start < n.end and not ((is_led or opens) and _is_part(n, start, end)) for n in names):
        return None
    if not (is_led or (opens and closes) or (names and (closes or is_followed))):
        return None  # the question is about charts
    is_unwanted = any(re.search(pattern, lead[0]) for pattern in vocabulary().charts["not"])
    # Nor do they take the end of a word that only a model can read.
    may_end_a_word = lead[0][:1] != " " and any(s.is_a("unknown") and s.start < lead.start() <= s.end for s in spans)
    view = None if is_unwanted else View(str(kind.lastgroup))
    return _Phrase(start if may_end_a_word else lead.start(), tail.end(), view)


def _is_part(name: Span, start: int, end: int) -> bool:
    """As a dimension called "line" is of "a line chart"."""
    return start <= name.start and name.end <= end and name.end - name.start < end - start


def _says_nothing(span: Span, phrases: Sequence[_Phrase]) -> bool:
    is_inside = any(phrase.start < span.end and span.start < phrase.end for phrase in phrases)
    is_idle = span.is_transparent or span.is_a("pause", "so", "and", "greeting", "instead", "only")
    return is_inside or (is_idle and not span.is_a(*NAMES))


def _without(phrases: Sequence[_Phrase], text: str) -> str:
    starts, ends = [0, *(each.end for each in phrases)], [*(each.start for each in phrases), len(text)]
    parts = (text[start:end].strip(_PAUSES + "，；：！？") for start, end in zip(starts, ends, strict=True))
    return " ".join(filter(None, parts))


@cache
def _kinds() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{view}>{'|'.join(vocabulary().charts[view])})" for view in View))


@cache
def _run_of(*kinds: str, ending: str = "") -> re.Pattern[str]:
    words = "|".join(pattern for kind in kinds for pattern in vocabulary().charts[kind])
    # Atomic, or some runs would take exponential time. `*+` would say the same, but is faulty before Python 3.11.5.
    return re.compile(f"(?>(?> ?(?:{words}))*) ?{ending}")
