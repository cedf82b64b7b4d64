"""Whether a question changes the last request, or starts afresh."""

from collections.abc import Sequence

from metrics.periods.calendar import Grain
from metrics.query import Filter
from metrics.reading.context import ReadingContext
from metrics.reading.cover import cover
from metrics.reading.spans import PARTS, Sentence, Span, any_is

FRESH, FOLLOWS, EITHER = (False,), (True,), (True, False)
_SORTS = (
    ("measure",),
    ("period",),
    ("dimension", "periodic"),
    ("top", "extreme", "judged", "sort", "bound"),
    ("compare", "growth", "share"),
)


def ways_to_continue(sentence: Sentence, said: list[Span], context: ReadingContext) -> Sequence[bool]:
    """For each way in which the question can be taken, whether it is a follow-up."""
    if context.last is None or any_is(said, "afresh"):
        return FRESH

    def has(*kinds: str) -> bool:
        return any_is(said, *kinds)

    if not sentence.find("measure"):
        asks_for_a_list = has("list", "which_many") and _only_names_dimensions(sentence)
        return FRESH if asks_for_a_list and not has("about", "instead", "refers") else FOLLOWS
    shapes = sentence.find("group", "selection", "rank")
    has_period, has_shape = bool(sentence.find("period")), not all(_is_all_of(sentence, span) for span in shapes)
    first = next((span for span in said if not span.is_a("pause", "greeting", "filler")), said[0])
    last = next((span for span in reversed(said) if not span.is_a("pause", "greeting", "filler")), said[-1])
    if has("about", "instead", "instead_of"):
        return EITHER if has_period and has_shape and not has("about", "instead_of") else FOLLOWS
    is_complete = has_period and (has_shape or has("asks", "many"))
    goes_on = first.is_a("so", "also", "only", "remove", "versus", "sort", "pause") or last.is_a("also")
    if goes_on or has("refers") or sentence.find("refers"):
        return (FRESH if first.is_a("versus", "sort") else EITHER) if is_complete else FOLLOWS
    if has_period and context.last.period and all(span["period"].relative for span in sentence.find("period")):
        return EITHER if is_complete else FOLLOWS  # "visits a year ago" counts from the last period
    if has_period:
        return EITHER if any(map(_names_no_year, sentence.find("period"))) else FRESH
    if has("also") or _only_narrows(sentence):
        return FOLLOWS
    if has_shape or has("total"):
        return FRESH if has_shape else EITHER
    return EITHER if has("asks", "many") and not sentence.find("compare", "share") else FOLLOWS


def _is_all_of(sentence: Sentence, span: Span) -> bool:
    """The wording "for all cities" may only lift the last filter."""
    return span.is_a("group") and span["group"].how == "bare" and sentence.before(span).is_a("all")


def _names_no_year(span: Span) -> bool:
    """全年 may be the year under discussion."""
    said = span["period"]
    return bool(said.period and said.period.unit is Grain.YEAR and not said.year_given)


def _only_names_dimensions(sentence: Sentence) -> bool:
    groups = [span["group"] for span in sentence.find("group")]
    if not groups or sentence.find("rank", "sort", "bounds", "period", "growth", "compare", "share"):
        return False
    return all(group.how != "each" and not group.grain for group in groups)


def _only_narrows(sentence: Sentence) -> bool:
    """A ranking that names no groups, such as "top 3 by orders", can only be about the last ones."""
    return bool(sentence.find("rank", "sort", "direction", "bounds")) and not sentence.find("group", "selection")


def looks_like_follow_up(question: str, context: ReadingContext) -> bool:
    """For a question that could not be read: whether it was a fragment about the last request."""
    spans = cover(question, context)[1]
    if any_is(spans, "afresh"):
        return False
    names_only_a_metric = all(span.is_transparent or span.is_a("measure", "pause") for span in spans)
    return names_only_a_metric or any_is(spans, "about", "instead") or not any_is(spans, "measure", "period", "asks")


def leans_on_another(question: str, context: ReadingContext) -> bool:
    """Whether it is worded as a follow-up, though there may be no request for it to change."""
    return any_is(cover(question, context)[1], "about")


def restates(question: str, unread: str, context: ReadingContext) -> bool:
    """Whether a follow-up speaks of every sort of thing that an unread one did, and so is a second try at it.

    An unknown word may have been any sort of thing, so only the same word or a whole new question makes up for it.
    """
    if question == unread:
        return True
    (text, spans), (old_text, old_spans) = cover(question, context), cover(unread, context)
    said = {topic for span in spans for topic in _topics(span, context)}
    wanted = [topics for span in old_spans if (topics := _topics(span, context))]
    unknown = [old_text[span.start : span.end] for span in old_spans if span.senses.keys() <= PARTS | {"unknown"}]
    is_whole = context.last is None and any_is(spans, "measure") and any_is(spans, "period")
    keeps_the_words = bool(wanted or unknown) and all(words in text for words in unknown)
    return (is_whole or keeps_the_words) and not any(map(said.isdisjoint, wanted))


def _topics(span: Span, context: ReadingContext) -> set[int | str]:
    """The sorts of thing that a word may be. Those of a value or a term are its dimensions."""
    terms = Filter(terms=span["term"]) if span.is_a("term") else None
    return {
        *(index for index, kinds in enumerate(_SORTS) if span.is_a(*kinds)),
        *(stored.dimension for stored in span.senses.get("value", ())),
        *(context.about(terms) if terms else ()),
    }
