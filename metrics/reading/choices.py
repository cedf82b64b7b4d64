"""Which alternative a typed reply picks."""

from collections.abc import Sequence

from metrics.reading.atoms import key_of
from metrics.reading.context import ReadingContext
from metrics.reading.cover import cover
from metrics.reading.outcomes import Alternative
from metrics.reading.spans import NAMES, Span, any_is

_FRAMING = ("pause", "so", "by", "instead", "option", "caliber", "counter")


def pick(reply: str, alternatives: Sequence[Alternative], context: ReadingContext) -> Alternative | None:
    """By its label, one of its names or a part of one, its number, or "yes" where there is only one."""
    if exact := [option for option in alternatives if key_of(option.label) == key_of(reply)]:
        return exact[0]
    text, spans = cover(reply, context)
    if any_is(spans, "afresh"):
        return None
    says_yes = any_is(spans, "yes") and all(span.is_a("yes") or _frames(span) for span in spans)
    if says_yes and len(alternatives) == 1:
        return alternatives[0]
    content = [span for span in spans if not _frames(span) or span.is_a("total")]
    if not content:
        return None
    if len(content) == 1 and content[0].is_a("number"):
        position = content[0]["number"].value
        return alternatives[int(position) - 1] if position in range(1, len(alternatives) + 1) else None
    said = f" {key_of(text[content[0].start : content[-1].end])} "
    for fits in (str.__eq__, str.__contains__):
        named = [
            o for o in alternatives if any(fits(f" {key_of(name)} ", said) for name in (o.label, o.decision, *o.names))
        ]
        if len(named) == 1:
            return named[0]
    return None


def ways_to_complete(waiting: str, reply: str, context: ReadingContext) -> list[str]:
    """What a reply to "which metric?" may be asking: the waiting question with its metrics, or its own question."""
    spans, joined = cover(reply, context)[1], f"{waiting}, {reply}"
    is_bare = all(span.is_a("measure", "period", "and") or _frames(span) for span in spans)
    if not is_bare or not any_is(spans, "measure", "period") or any_is(spans, "afresh"):
        return [reply]
    is_a_question = any(span.is_a("asks", "many") and not span.is_a("request") for span in spans)
    if not any_is(spans, "period"):
        return [joined, reply] if is_a_question else [joined]
    asked = cover(waiting, context)[1]  # "how is the north doing" lacks a period too, where "by city" was a fragment
    may_go_on = any_is(asked, "asks") or not any_is(spans, "measure")
    return [joined] if may_go_on and not (is_a_question or any_is(asked, "period")) else [reply]


def _frames(span: Span) -> bool:
    return (span.is_transparent or span.is_a(*_FRAMING)) and not span.is_a(*NAMES)
