"""How a stated filter changes those that the last request had on the same dimension."""

from metrics.definitions import Definitions, Value
from metrics.query import Filter
from metrics.reading.composing.draft import Draft
from metrics.reading.composing.lists import minus, union
from metrics.reading.composing.scopes import is_exception
from metrics.reading.spans import Span, any_is


def place_filter(draft: Draft, span: Span, new: Filter, stated: list[Filter]) -> Filter:
    """It replaces them, unless the wording adds or compares. Returns the filter that now holds it."""
    about, sentence = draft.context.about, draft.sentence
    rivals = _rivals(draft, new, stated)
    rival_rows = [row for row in draft.segments if row in draft.last.segments and about(row.filter) & about(new)]
    if any(old.op == "not_in" for old in rivals) and any_is(sentence.leading(span), "having"):
        draft.cues |= {"also"}  # "excluding A", then "and with A?"
    adds = "also" in draft.cues or bool(sentence.find("versus") and not sentence.find("period"))
    adds |= any_is(sentence.spans[:1], "plus") and _opens_with_and(draft)  # 还有A
    draft.filters = [old for old in draft.filters if old not in rivals and old != new]
    if any(old.op == "not_in" and old.terms for old in rivals) and (
        is_exception(draft, span) or sentence.spans[0].is_a("but")
    ):
        draft.reject(span)  # "excluding the north", then "except A" or "but keep A"
    if new.op == "not_in":
        draft.filters += _after_exclusion(draft, span, new, rivals)
        return new
    if any(old.op == "not_in" for old in rivals) and _opens_with_and(draft) and not adds:
        draft.reject(span)  # "excluding A", then "and B": excluded too, or the only one?
    is_another = any(old.op == "not_in" and minus(old, new) == old for old in rivals)
    if is_another and draft.cues & {"instead", "corrects"} and "only" not in draft.cues:
        draft.reject(span)  # "excluding A", then "I mean B": perhaps the one to exclude
    leader = sentence.before(span)
    if rivals and not adds and "versus" in draft.cues and leader.is_a("versus", "joins"):
        draft.reject(span)  # "A", then "vs B last year": two comparisons
    opener = sentence.touching(span, -1)
    if rivals and not adds and opener.senses.get("joins") == "perhaps" and not opener.is_a("having", "only"):
        draft.reject(opener)  # "bring in B": as well, or in its place?
    if "among" in draft.cues and not adds:  # a part of the last figure cannot reach outside it
        wholes = [old for old in rivals if not (draft.last.share and old in draft.last.share.part)]
        rows = [union(draft.segments)] if rival_rows else []
        if any(lies_in(new, old, draft.definitions) is False for old in (*wholes, *rows)):
            draft.reject(span)
        draft.filters += [old for old in (*wholes, *rows) if lies_in(new, old, draft.definitions) is None]
    if rival_rows:
        rivals, draft.segments = [union(draft.segments)], []
        draft.cues |= {"apart"} if adds else set()
    if adds and rivals and new.op == "in":
        if len(draft.measures) > len(draft.last.measures):
            draft.reject(span)  # "plus visits, in B": only the metric may be added
        widened = [wider for old in rivals if (wider := _widened(draft, span, old, new))]
        draft.filters += widened
        return next((wider for wider in widened if wider.op == "in"), new)
    if draft.follows and new.op == "in" and "also" in draft.cues and not draft.measure_at and "only" not in draft.cues:
        draft.reject(span)  # "also A", with no list to add it to: a wider figure, or a narrower one?
    draft.filters.append(new)
    return new


def lies_in(part: Filter, whole: Filter, definitions: Definitions) -> bool | None:
    """Whether the rows of one filter are all among those of another. None where lists of values do not tell."""
    inner, outer = _listed(part, definitions), _listed(whole, definitions)
    if part.op != "in" or inner is None or outer is None or len({name for name, _value in inner | outer}) > 1:
        return None
    return inner <= outer if whole.op == "in" else inner.isdisjoint(outer)


def _listed(condition: Filter, definitions: Definitions) -> set[tuple[str | None, Value]] | None:
    terms = [definitions.term[name].where for name in condition.terms]
    if condition.op not in ("in", "not_in") or condition.blank:
        return None
    if any(len(where) != 1 or where[0].op != "in" for where in terms):
        return None
    through_terms = {(where[0].dimension, value) for where in terms for value in where[0].values}
    return {(condition.dimension, value) for value in condition.values} | through_terms


def closes_range(draft: Draft, *bounds: tuple[str, Value]) -> bool:
    """After "over 5", both "but under 9" and 且低于9 keep the first bound."""
    ends = {op[:2]: value for op, value in bounds if isinstance(value, int | float)}
    return (
        any_is(draft.sentence.spans[:1], "but", "at_once") and ends.keys() == {"gt", "lt"} and ends["gt"] < ends["lt"]
    )


def _opens_with_and(draft: Draft) -> bool:
    return any_is(draft.sentence.spans[:1], "and") and not draft.cues & {"about", "instead", "only"}


def _rivals(draft: Draft, new: Filter, stated: list[Filter]) -> list[Filter]:
    """The earlier filters on its dimension, less those that make up the whole of which it is a share."""
    about = draft.context.about
    rivals = [old for old in draft.filters if about(old) & about(new) and old not in stated]
    parts = [old for old in rivals if draft.last.share and old in draft.last.share.part]
    if new.op != "in" or new.terms:
        return [old for old in rivals if not closes_range(draft, *((f.op, v) for f in (old, new) for v in f.values))]
    if parts:
        return parts  # "A's share of the north", then "and B?"
    return [] if {"refers", "share"} <= draft.cues else rivals  # "the north", then "A's share of that?"


def _after_exclusion(draft: Draft, span: Span, new: Filter, rivals: list[Filter]) -> list[Filter]:
    if draft.cues & {"instead", "about"} and "among" not in draft.cues:
        rivals = [old for old in rivals if old.op != "not_in"]
    draft.segments = [segment for segment in draft.segments if minus(segment.filter, new)]
    rest = [left for old in rivals if (left := minus(old, new) if old.op == "in" else old)]
    only_lifts = len(rest) < len(rivals) and span["selection"].discarded
    is_implied = not new.terms and any(left.op == "in" and not left.terms for left in rest)
    if is_implied and rest == rivals:
        draft.reject(span)  # "A", then "no B": it would change nothing, so it may mean "no, B"
    return rest if only_lifts or is_implied else [*rest, new]


def _widened(draft: Draft, span: Span, old: Filter, new: Filter) -> Filter | None:
    if old.op == "in" and len({old.dimension, new.dimension} - {None}) < 2:
        return union([old, new])
    left = minus(old, new)
    if old.op != "not_in" or left == old or "also" not in draft.cues:
        draft.reject(span)
    return left  # "add A back"
