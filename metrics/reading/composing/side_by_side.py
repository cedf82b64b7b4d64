"""Several values give one total, unless the question compares them or wants each."""

from itertools import pairwise

from metadata.language import gettext as _
from metrics.query import Filter, Segment
from metrics.reading.composing.draft import Draft, cannot
from metrics.reading.composing.lists import union
from metrics.reading.spans import Span, any_is

Lists = dict[Span, list[Segment]]


def join_compared(draft: Draft, lists: Lists) -> Lists:
    """Selections that are compared become one list, even across dimensions or with the metric between them."""
    lists = dict(lists)
    for first, second in reversed(list(pairwise(span for span in lists if not span["selection"].negated))):
        if _are_compared(draft, first, second, lists):
            if len(draft.sentence.find("period")) > 1 and any_is(draft.sentence.between(first, second), "period"):
                draft.reject(second)  # "A in March vs B in April"
            lists[first] = [*lists[first], *lists.pop(second)]
    for span, picks in list(lists.items()):
        if not frozenset.intersection(*(draft.context.about(pick.filter) for pick in picks)):
            draft.segments = lists.pop(span)  # no one filter could hold them
            draft.sentence.take("versus", "apart")
    return lists


def _are_compared(draft: Draft, first: Span, second: Span, lists: Lists) -> bool:
    sentence = draft.sentence
    between = sentence.between(first, second)
    if draft.context.about(union(lists[first])) & draft.context.about(union(lists[second])):
        return any_is(between, "versus", "and", "or") and bool(sentence.find("versus", "apart"))
    joint = sentence.after(first)
    if joint is not sentence.before(second):
        return False
    nothing_else_to_compare = not sentence.find("group") and len(sentence.find("period")) < 2
    is_listed = joint.is_a("and", "or") and nothing_else_to_compare and len(draft.measure_at) < 2
    return joint.is_a("versus") or (is_listed and bool(sentence.find("versus", "apart")))


def give_rows(draft: Draft, lists: Lists) -> None:
    sentence = draft.sentence
    words = [word for word in sentence.find("versus", "apart", "each", "split", "which") if _asks_for_rows(draft, word)]
    ranks_them = sentence.find("rank", "sort") and not sentence.find("group") and not draft.groups
    wants_gap = sentence.find("gap") and not sentence.find("compare", "versus")
    wanted = bool(words or ranks_them or wants_gap or "apart" in draft.cues)
    stated: list[tuple[Filter, Span | None]] = [(draft.filter_at[span], span) for span in lists]
    for condition, span in stated or [(inherited, None) for inherited in draft.filters if words]:
        said = lists[span] if span and union(lists[span]) == condition else None
        rows = said or _rows_of(draft, condition)
        if condition.op == "in" and len(rows) > 1 and (wanted or (span and span["selection"].compared)):
            _split(draft, condition, rows)
            sentence.use(*words)


def _asks_for_rows(draft: Draft, word: Span) -> bool:
    sentence = draft.sentence
    if word.is_a("versus"):
        return not _compares_periods(draft, word)
    if word.is_a("each"):  # not "per order", or "each" of something unknown
        names_something = sentence.after(word).is_a("counter", "area", "measure") and not sentence.trailing(word)
        return not names_something or sentence.before(word).is_a("selection")
    if word.is_a("split"):
        return not any(span["group"].how == "each" for span in sentence.find("group"))
    return word.is_a("apart") or bool(sentence.find("rank"))


def _compares_periods(draft: Draft, word: Span) -> bool:
    """As in "against a year earlier" or the follow-up "compared with March"."""
    periods = draft.sentence.find("period")
    if len(periods) > 1 or draft.sentence.after(word).is_a("compare"):
        return True
    return bool(periods) and (bool(periods[0]["period"].relative) or (draft.follows and not draft.filter_at))


def _rows_of(draft: Draft, condition: Filter) -> list[Segment]:
    terms = (
        Segment(label=draft.definitions.term[name].label, filter=Filter(terms=(name,))) for name in condition.terms
    )
    values = (
        Segment(label=str(v), filter=Filter(dimension=condition.dimension, values=(v,))) for v in condition.values
    )
    return [*terms, *values]


def _split(draft: Draft, condition: Filter, rows: list[Segment]) -> None:
    if condition.dimension and all(row.label in map(str, row.filter.values) for row in rows):
        if condition.dimension not in draft.group_by:
            draft.group_by.append(condition.dimension)
        draft.listed_apart.append(condition.dimension)
    elif draft.segments:
        raise cannot(_("I can set only one list of glossary terms side by side at a time."))
    else:
        draft.segments = rows
        draft.filters.remove(condition)
