"""Questions for the skills: how a metric is worked out, what it counts, lineage, and what a change touches."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, get_args

from metrics.query import Measure
from metrics.reading.context import ReadingContext
from metrics.reading.cover import cover
from metrics.reading.spans import NAMES, any_is
from metrics.reading.vocabulary import vocabulary
from metrics.text import normalise

Kind = Literal["with_caliber", "includes", "impact", "trace", "upstream", "downstream", "explain"]
Place = tuple[str, str]  # a table, and a column or ""
_LONGEST = 300  # characters; the patterns would be slow on more


@dataclass(frozen=True, slots=True)
class Inquiry:
    kind: Kind
    measure: Measure | None = None
    place: Place | None = None
    topic: str = ""  # what the asker wonders whether the metric counts
    figure: str = ""  # a question to answer first, whose calibers are then explained


def wordings(question: str) -> list[tuple[Kind, dict[str, str]]]:
    """Each pattern that the question fits, with its parts. Which of them holds depends on the source."""
    text = without("courtesy", normalise(question)) if len(question) <= _LONGEST else ""
    found = ((kind, pattern.fullmatch(text)) for kind in get_args(Kind) for pattern in vocabulary().inquiries[kind])
    return [(kind, match.groupdict()) for kind, match in found if match]


def read_inquiry(
    question: str, kind: Kind, parts: dict[str, str], context: ReadingContext, find_place: Callable[[str], Place | None]
) -> Inquiry | None:
    """None unless every word of the subject is accounted for."""
    if "figure" in parts:
        return _figure(question, parts["figure"], context)
    subject, inquiry = parts["subject"].strip(), Inquiry(kind, topic=parts.get("topic", "").strip())
    if measure := _measure(subject, context):
        has_period = inquiry.topic and any_is(cover(inquiry.topic, context)[1], "period")
        return None if has_period else replace(inquiry, measure=measure)
    if kind not in ("explain", "includes") and (place := find_place(without("stored", subject))):
        return replace(inquiry, place=place)
    # "How is revenue last month calculated?" wants the figure too.
    is_dated = kind == "explain" and any_is(spans := cover(subject, context)[1], "period")
    return _figure(question, subject, context) if is_dated and not any_is(spans, "growth", "unknown") else None


def without(kind: str, text: str) -> str:
    for pattern in vocabulary().inquiries[kind]:
        text = pattern.sub(" " if kind == "generic" else "", text)
    return text.strip()


def matches(kind: str, text: str) -> Iterator[re.Match[str]]:
    return filter(None, (pattern.search(text) for pattern in vocabulary().inquiries[kind]))


def _figure(question: str, words: str, context: ReadingContext) -> Inquiry | None:
    """As it was typed where that can be found, since capitals can mark a name."""
    typed = re.search(re.escape(words), question, re.IGNORECASE)
    spans, measure = cover(words, context)[1], _measure(words, context)
    if measure and not any_is(spans, "asks", "many"):
        return Inquiry("explain", measure)
    return Inquiry("with_caliber", figure=typed[0] if typed else words) if any_is(spans, *NAMES, "period") else None


def _measure(subject: str, context: ReadingContext) -> Measure | None:
    """One metric or, for words such as "it", the one under discussion."""
    spans = cover(subject, context)[1]
    named = {measure for span in spans for measure in span.senses.get("measure", ())}
    others = [span for span in spans if not span.is_a("measure")]
    if any(
        span.is_a(*NAMES) or not (span.is_transparent or span.is_a("caliber", "metrics", "how_many")) for span in others
    ):
        return None
    if not named and context.last:
        calibers = context.last.calibers
        named = {Measure(metric=m.metric, caliber=m.caliber or calibers.get(m.metric)) for m in context.last.measures}
    return named.pop() if len(named) == 1 else None
