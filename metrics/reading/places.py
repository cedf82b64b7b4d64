"""Words whose place or spelling in the question says which of their senses is meant."""

import re

from metrics.reading.spans import EDGE, NAMES, Span
from metrics.text import normalise


def settle_by_place(question: str, text: str, spans: list[Span]) -> list[Span]:
    # A capital in mid-sentence marks a name, as in "fees on Annual".
    proper = set() if question.istitle() else set(map(normalise, re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", question)))
    settled = list(spans)
    for index, span in enumerate(spans):
        qualifies = span.is_a("aside") and not span.is_a("number") and _is_in_a_qualifiers_place(spans, index)
        if span.is_a("value") and not span.is_a("measure", "dimension", "period"):
            if qualifies or text[span.start : span.end] in proper:
                settled[index] = span.meaning(value=span["value"])
            elif span.is_a("growth") and index and spans[index - 1].is_a("compare"):
                settled[index] = span.meaning(growth=span["growth"])
        elif qualifies and not span.is_a(*NAMES):
            settled[index] = span.meaning(unknown="")
    return settled


def _is_in_a_qualifiers_place(spans: list[Span], index: int) -> bool:
    before = next((span for span in reversed(spans[:index]) if not span.is_a("article")), EDGE)
    after = next((span for span in spans[index + 1 :] if not span.is_a("possessive")), EDGE)
    return before.is_a("qualifies") or (after.is_a(*NAMES, "counted", "noun") and not before.is_a("measure"))
