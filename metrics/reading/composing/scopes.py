"""A filter holds for the whole request. These wordings may mean one for only a part of it."""

from itertools import pairwise

from metadata.language import gettext as _
from metrics.query import Filter
from metrics.reading.composing.draft import Draft, cannot
from metrics.reading.outcomes import Alternative, Ambiguity
from metrics.reading.spans import Span, any_is
from metrics.reading.vocabulary import vocabulary
from metrics.wording import describe_filter

_EXCEPTION = "exception"
_ASKS = ("asks", "many")


def check_asked_once(draft: Draft) -> None:
    """In "fees, and how much of it was A" and 收入多少，其中A多少 the filter would spoil the first figure."""
    sentence = draft.sentence
    for joint in () if sentence.find("rank", "versus") else sentence.find("pause", "and"):
        earlier = sentence.earlier(joint)
        named = {measure for span, measure in draft.measure_at.items() if span in earlier}
        was_asked = joint.is_a("and") or sentence.words(joint) == "?" or any_is(earlier, *_ASKS, "total")
        was_asked |= any_is(sentence.trailing(joint), "among") and not sentence.find("share")
        if named and named == set(draft.measure_at.values()) and was_asked and _asks_for_a_part(draft, joint):
            message = _("That asks for two figures with different filters, and I give one at a time.")
            raise cannot(message, _("Ask for the first, then follow up with the second."))


def _asks_for_a_part(draft: Draft, joint: Span) -> bool:
    sentence = draft.sentence
    part = sentence.after(joint, past=("share", "so", "pause", "and"))
    if not part.is_a("selection", "condition", "period"):
        return False
    following = sentence.after(part)
    around = [*sentence.between(joint, part), *sentence.trailing(following if following.is_a("measure") else part)]
    if any_is(around, "only") or (part.is_a("period") and not any_is(around, "refers", "of")):
        return False
    return any_is(around, *_ASKS, "about", "refers", "which") or (joint.is_a("pause") and following.is_a("share"))


def check_exceptions(draft: Draft, stated: dict[Span, list[Filter]]) -> None:
    """What follows an exclusion may narrow the exclusion itself, which no filter can say."""
    sentence = draft.sentence
    for first, second in pairwise(sorted(stated, key=lambda span: span.start)):
        between = sentence.between(first, second)
        if stated[first][0].op != "not_in" or vocabulary().variants_in("prefix", sentence.words(first)):
            continue
        if stated[second][0].op == "not_in":
            is_excepted = is_exception(draft, second) or any_is(between, "possessive")
            if is_excepted and all(span.is_transparent or span.is_a("pause") for span in between):
                draft.reject(second)  # "excluding A except B"
        elif _narrows(draft, between) and _EXCEPTION not in draft.context.decisions:  # "except A in B"
            label = " · ".join(describe_filter(each, draft.definitions) for each in (*stated[second], *stated[first]))
            prompt = _("I cannot leave out only the rows that are both. Do you mean this?")
            raise Ambiguity(_EXCEPTION, prompt, (Alternative(label=label, decision="yes"),))


def is_exception(draft: Draft, exclusion: Span) -> bool:
    return bool(vocabulary().variants_in("excepts", draft.sentence.words(exclusion)))


def _narrows(draft: Draft, between: list[Span]) -> bool:
    is_one_phrase = all(span.is_transparent or span.is_a("by", "noun", "head") for span in between)
    is_broken = any_is(between, "pause", "only", "but") or not draft.measure_at.keys().isdisjoint(between)
    return is_one_phrase and not is_broken and any_is(between, "qualifies", "in", "owns", "exactly", "seeks")
