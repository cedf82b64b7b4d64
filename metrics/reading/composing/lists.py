"""Lists of values and terms as filters: joining them, and taking one from another."""

from collections.abc import Iterable

from metrics.query import Filter, Segment
from metrics.reading.composing.draft import Draft
from metrics.reading.lexicon import counts_distinct
from metrics.reading.phrases import Pick, Selection
from metrics.reading.spans import Span
from metrics.reading.vocabulary import vocabulary


def settle(draft: Draft, span: Span) -> list[Segment]:
    """Each pick of a selection as a filter on one dimension, under the label that it would have in a row of its own."""
    selection: Selection = span["selection"]
    first, about = selection.picks[0], draft.context.about
    names = list(dict.fromkeys(min(about(meaning)) for meaning in first.meanings))
    if len(names) < len(first.meanings):
        draft.reject(span)  # two terms of one name
    in_force = {name for f in (*draft.filters, *(s.filter for s in draft.segments)) for name in about(f)}
    names = _at_that_end(draft, span, names) or [name for name in names if name in in_force] or names
    dimension = draft.nearest(names, first.words, _hinted(draft, span))
    return [_segment(draft, pick, dimension) for pick in selection.picks]


def _at_that_end(draft: Draft, span: Span, names: list[str]) -> list[str]:
    """Where a place could be either end of a journey, "to" and "from" say which."""
    sentence = draft.sentence
    heading = next((word for word in sentence.leading(span) if word.is_a("heading")), None)
    goes_on = any(word.senses.get("heading") == "to" for word in sentence.trailing(span))
    said = heading["heading"] if heading else "from" if goes_on and sentence.after(span).is_a("selection") else None
    if said is None:
        return []
    ends = {name: vocabulary().variants_in("end", *draft.definitions.dimension[name].names) for name in names}
    fitting = [name for name in names if ends[name] == {said}]
    if heading and not heading.is_a("glue", "in") and not fitting and all(ends.values()):
        draft.reject(heading)  # it is known only as the other end
    # "Revenue from Germany" is no journey, so a mere preposition only breaks a tie between the two ends.
    is_weak = heading and heading.is_a("glue", "in")
    return fitting if not is_weak or (all(ends.values()) and _equally_near(draft, names)) else []


def _equally_near(draft: Draft, names: list[str]) -> bool:
    reach = draft.context.reach
    return all(len({reach.reach(m.metric, name, m.caliber) for name in names}) == 1 for m in draft.measures)


def _hinted(draft: Draft, span: Span) -> list[str]:
    """In "by supplier in Germany", the breakdown may also say whose Germany is meant."""
    before, dimensions = draft.sentence.before(span), draft.definitions.dimension
    if not before.is_a("group") or before["group"].grain or span["selection"].named:
        return []
    datasets = {dimensions[name].dataset for name in before["group"].dimensions}
    return [name for name, dimension in dimensions.items() if dimension.dataset in datasets]


def _segment(draft: Draft, pick: Pick, dimension: str) -> Segment:
    meaning = next((m for m in pick.meanings if dimension in draft.context.about(m)), pick.meanings[0])
    return Segment(label=str(meaning.values[0]) if pick.is_value else pick.words, filter=meaning)


def union(parts: Iterable[Segment | Filter], negated: bool = False) -> Filter:
    filters = [part.filter if isinstance(part, Segment) else part for part in parts]
    return Filter(
        dimension=next((f.dimension for f in filters if f.dimension), None),
        op="not_in" if negated else "in",
        values=tuple(dict.fromkeys(value for f in filters for value in f.values)),
        terms=tuple(dict.fromkeys(term for f in filters for term in f.terms)),
        blank=any(f.blank for f in filters),
    )


def check_not_across_rows(draft: Draft) -> None:
    """A filter tests one row at a time, so it cannot count the visitors of "both A and B", or those "with only A"."""
    sentence = draft.sentence
    is_distinct = any(map(counts_distinct, draft.aggregates()))
    if is_distinct:
        check_not_of_each(draft, "jointly")
    for word in sentence.find("solely") if draft.filter_at else ():
        owner = sentence.before(word)
        if is_distinct or not draft.measures or (owner.is_a("group") and owner["group"].how != "each"):
            draft.reject(word)


def check_not_of_each(draft: Draft, kind: str = "both") -> None:
    """A list is added up, so it cannot tell which groups pass "in both A and B"."""
    spans = draft.sentence.spans
    lists = [span["selection"] for span in spans if span.is_a("selection") and not span["selection"].negated]
    has_periods = sum(span.is_a("period") for span in spans) > 1 and not draft.grain
    if has_periods or (any(len(each.picks) > 1 for each in lists) and not (draft.listed_apart or draft.segments)):
        draft.reject(*draft.sentence.find(kind))


def is_one_value(condition: Filter) -> bool:
    return condition.op == "in" and len(condition.values) == 1 and not condition.terms


def minus(condition: Filter, taken: Filter) -> Filter | None:
    """The list without the values and terms of `taken`, or None if nothing is left of it."""
    values = tuple(v for v in condition.values if condition.dimension != taken.dimension or v not in taken.values)
    terms = tuple(term for term in condition.terms if term not in taken.terms)
    dimension = condition.dimension if values or condition.blank else None
    update = {"values": values, "terms": terms, "dimension": dimension}
    return condition.model_copy(update=update) if dimension or terms else None
