"""Words whose place or spelling in the question says which of their senses is meant."""

import re
from itertools import takewhile

from metrics.reading.spans import EDGE, NAMES, SEPARATORS, TRANSPARENT, Span, any_is
from metrics.text import normalise

_NOUNS = (*NAMES, "counted", "noun")
_NEVER_QUALIFY = {"total", "quote", "pause"}
# Kinds that a question can lose without any complaint. Where such a word qualifies a name, losing it is a wrong number.
_EASILY_LOST = (TRANSPARENT | SEPARATORS | {"split", "down", "apart", "details", "filter"}) - _NEVER_QUALIFY


def settle_by_place(question: str, text: str, spans: list[Span]) -> list[Span]:
    # A capital in mid-sentence marks a name, as in "fees on Annual".
    proper = set() if question.istitle() else set(map(normalise, re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", question)))
    settled = list(spans)
    for index, span in enumerate(spans):
        if span.is_a("value") and not span.is_a("measure", "dimension", "period"):
            is_proper = text[span.start : span.end] in proper
            if _is_ordinary_word(spans, index):
                others = {kind: sense for kind, sense in span.senses.items() if kind != "value"}
                settled[index] = span.meaning(**others or {"unknown": ""})
            elif index == 0 and span.is_a("command"):
                continue  # "check fees" is read both ways
            elif is_proper or _stands_as_a_value(spans, index) or _qualifies(text, spans, index):
                settled[index] = span.meaning(value=span["value"])
            elif span.is_a("growth") and index and spans[index - 1].is_a("compare"):
                settled[index] = span.meaning(growth=span["growth"])
        elif span.is_a("exclaims") and _is_exclaimed(question, text, spans, index):
            settled[index] = span.meaning(greeting="")
        elif span.is_a("remark") and not span.is_a(*NAMES, "stress"):
            settled[index] = span.meaning(**{"greeting" if _is_a_clause(spans, index) else "unknown": ""})
        elif span.is_a("but"):
            settled[index] = _but(spans, index)
        elif span.is_a("up") and not span.is_a("moved") and _says_it_moved(spans, index):
            settled[index] = span.meaning(growth=span["up"])
        elif _is_arithmetic(spans, index) or (
            not span.is_a(*NAMES, "number", "period") and _qualifies(text, spans, index)
        ):
            settled[index] = span.meaning(unknown="")
    return settled


def _is_a_clause(spans: list[Span], index: int) -> bool:
    sides = (reversed(spans[:index]), spans[index + 1 :])
    beside = (span for side in sides for span in takewhile(lambda span: not span.is_a("pause"), side))
    return all(span.is_a("greeting", "remark", "completed", "yes") for span in beside)


def _is_exclaimed(question: str, text: str, spans: list[Span], index: int) -> bool:
    """Wow, and by city? Not "WoW", "wow?" or "wow growth"."""
    words = text[spans[index].start : spans[index].end]
    following = spans[index + 1] if index + 1 < len(spans) else EDGE
    stands_alone = following.is_a("edge", "pause", "greeting", "so") and text[following.start : following.end] != "?"
    is_first = all(span.is_a("greeting", "filler", "pause") for span in spans[:index])
    return is_first and stands_alone and (words in question or words.capitalize() in question)


def _but(spans: list[Span], index: int) -> Span:
    """It excludes in "every city but A", narrows in "by city, but only A", and may do either in "by city but A"."""
    span = spans[index]
    earlier = [other for other in reversed(spans[:index]) if not other.is_a("pause")]
    later = [other for other in spans[index + 1 :] if not other.is_a("article")]
    has_preposition = any_is(later[:1], "qualifies", "in")
    named = next(iter(later[has_preposition:]), EDGE)
    if not any_is(earlier, *NAMES, "period", "all") or not named.is_a("value", "term", "period"):
        return span
    if any_is(later, "only", "instead"):
        return span
    dimensions = {stored.dimension for stored in named.senses.get("value", ())}
    is_one_of_them = named.is_a("term") or not dimensions.isdisjoint(earlier[0].senses.get("dimension", ()))
    is_exception = earlier[0].is_a("all") or (is_one_of_them and any_is(earlier[1:2], "all", "each"))
    if has_preposition and not is_exception:
        return span
    return span.meaning(**{"not" if is_exception and not has_preposition else "unknown": ""})


def _says_it_moved(spans: list[Span], index: int) -> bool:
    """which cities were up; were fees down; is that up on March. Not "add the fees up"."""
    before = spans[index - 1] if index else EDGE
    earlier = spans[:index]
    if before.is_a("copula") or (before.is_a("measure") and any_is(earlier, "copula")):
        return True
    is_placed = before.is_a(*NAMES, "period") or any_is(spans[index + 1 : index + 2], "baseline")
    return is_placed and not any_is(earlier, "lifts")


def _is_arithmetic(spans: list[Span], index: int) -> bool:
    """fees over visits; fees -Boston"""
    span = spans[index]
    if not span.is_a("operator") or not 0 < index < len(spans) - 1:
        return False
    before, after = spans[index - 1], spans[index + 1]
    is_sign = span.is_a("minus") and before.end < span.start and span.end == after.start
    return (before.is_a("measure") and after.is_a("measure")) or (is_sign and after.is_a("value", "term", "period"))


def _leads_its_dimension(spans: list[Span], index: int) -> bool:
    """annual plan"""
    named = {name for span in spans[index + 1 : index + 2] for name in span.senses.get("dimension", ())}
    return any(stored.dimension in named for stored in spans[index]["value"])


def _is_ordinary_word(spans: list[Span], index: int) -> bool:
    """export the tickets; email me the fees; is satisfaction low"""
    if index == 0:
        return any_is(spans[1:2], "article", "pronoun")
    is_last = all(span.is_a("pause") for span in spans[index + 1 :])
    return is_last and spans[0].is_a("copula") and spans[index - 1].is_a("measure")


def _stands_as_a_value(spans: list[Span], index: int) -> bool:
    return _leads_its_dimension(spans, index) or _is_listed(spans, index)


def _is_listed(spans: list[Span], index: int) -> bool:
    """by chat and urgent; urgent and non-urgent"""
    sides = ([span for span in side if not span.is_a("not")][:2] for side in (spans[index + 1 :], spans[:index][::-1]))
    return spans[index].is_transparent and any(
        any_is(side[:1], "and", "or") and any_is(side[1:], "value", "term") for side in sides
    )


def _qualifies(text: str, spans: list[Span], index: int) -> bool:
    """urgent tickets; revenue from print; how many group bookings; add-on sales"""
    span = spans[index]
    if _EASILY_LOST.isdisjoint(span.senses):
        return False
    before = spans[index - 1] if index else EDGE
    leads_a_noun = next((s for s in spans[index + 1 :] if not s.is_a("possessive")), EDGE).is_a(*_NOUNS)
    if span.is_a("aside", "adjective") and leads_a_noun and not before.is_a("measure"):
        return True
    if span.is_a("likeness"):
        return leads_a_noun and before.is_a("dimension", "noun", "counted")
    if span.is_a("pronoun") and not span.is_a("code"):
        return before.is_a("edge", "period") if leads_a_noun else before.is_a("in") and not before.is_a("glue")
    if span.is_a("aside"):
        return next((s for s in reversed(spans[:index]) if not s.is_a("article")), EDGE).is_a("qualifies")
    if not text[span.start].isascii() or span.is_a("to", "by", "article", "all", "only"):
        return False
    is_participle = span.is_a("filler") and re.fullmatch(r"[a-z]{3,}(ed|ing)", text[span.start : span.end])
    if is_participle and leads_a_noun and before.is_a("edge", "period", "asks", "total", "qualifies"):
        return True
    is_hyphenated = re.search(r"[a-z]-[a-z]", text[max(span.start - 2, 0) : span.end + 2]) is not None
    return (is_hyphenated and span.is_a("glue", "filler", "also")) or (leads_a_noun and before.is_a("article", "many"))
