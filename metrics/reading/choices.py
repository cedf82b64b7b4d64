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


def names_a_metric(reply: str, context: ReadingContext) -> bool:
    """Whether the reply is no more than metrics and perhaps a period, and so completes a question that lacked them."""
    spans = cover(reply, context)[1]
    return any_is(spans, "measure") and all(span.is_a("measure", "period", "and") or _frames(span) for span in spans)


def _frames(span: Span) -> bool:
    return (span.is_transparent or span.is_a(*_FRAMING)) and not span.is_a(*NAMES)
