"""Finds a question about why a figure changed. The rest of it is then read as any comparison is."""

import re
from functools import cache
from typing import NamedTuple

from metrics.reading.context import ReadingContext
from metrics.reading.cover import cover
from metrics.reading.outcomes import Movement
from metrics.reading.spans import NAMES, Sentence, Span, any_is
from metrics.reading.vocabulary import vocabulary

_CHANGES = ("moved", "than", "growth")


class Why(NamedTuple):
    spans: list[Span]
    movement: Movement


def read_why(question: str, text: str, context: ReadingContext) -> Why | None:
    if not _cues().search(text):
        return None
    sentence = Sentence(*cover(question, context, vocabulary().why_words))
    words = [span for span in sentence.spans if not span.is_a(*NAMES)]
    changes = [word for word in words if word.is_a(*_CHANGES)]
    # At the end of a clause, 为何 asks what something is.
    cues = [w for w in words if w.is_a("why") and not (w.is_a("asks") and sentence.ends_clause(w) and not changes)]
    if not (cues := cues + [word for word in words if word.is_a("reason") and changes]):
        return None
    follows = context.last and not any_is(sentence.spans, "period")
    senses: dict[Span, dict[str, str]] = {word: {"glue": ""} for word in words if word.is_a("stress")}
    senses |= {cue: {"glue": "", "why": ""} | ({"about": ""} if follows else {}) for cue in cues}
    senses |= {word: {"unknown": ""} for word in changes[1:]}  # "why did growth fall" is about something else
    for change in changes[:1]:
        senses[change] = {"versus": ""} if change.is_a("than") else {"growth": "any"}
        senses |= {word: {"glue": ""} for word in _claimed_size(sentence, change)}
    spans = [span.meaning(**senses[span]) if span in senses else span for span in sentence.spans]
    dated = [span["period"].period for span in spans if span.is_a("period") and span["period"].period]
    if len(dated) > 1 and dated[0].start < dated[1].start:
        return Why(spans, "any")  # "March is lower than April" claims a rise, so the word cannot be held against them
    return Why(spans, next((change[kind] for change in changes for kind in _CHANGES if change.is_a(kind)), "any"))


def _claimed_size(sentence: Sentence, change: Span) -> list[Span]:
    """As in "fall by 20%". The answer gives the real size."""
    size = sentence.after(change, past=("by",))
    is_size = size.is_a("number") and size["number"].is_percent and not sentence.after(size).is_a("bound_after")
    return [*sentence.between(change, size), size] if is_size else []


@cache
def _cues() -> re.Pattern[str]:
    """Only a quick test, which spares most questions a second reading."""
    keys = (key for key, kinds in vocabulary().why_words.items() if kinds.keys() & {"why", "reason"})
    return re.compile("|".join(" ?".join(map(re.escape, key.split(" "))) for key in keys))
