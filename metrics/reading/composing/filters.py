"""Values, terms and conditions as filters."""

from collections import Counter
from itertools import pairwise

from metadata.language import gettext as _
from metrics.definitions import Dimension
from metrics.query import Filter
from metrics.reading.composing import scopes, side_by_side
from metrics.reading.composing.amending import place_filter
from metrics.reading.composing.draft import Draft, cannot
from metrics.reading.composing.lists import settle, union
from metrics.reading.phrases import Amount, Limit
from metrics.reading.spans import Span, any_is
from metrics.reading.units import is_currency, own_units, units_in

# People give these in one way only. A length of time or a weight might be stored in another unit than the one said.
_PLAIN_UNITS = frozenset({"", "area", "age", "night", "piece"})


def read_filters(draft: Draft) -> None:
    sentence = draft.sentence
    scopes.check_asked_once(draft)
    spans = sentence.take("selection")
    for span in spans:
        _check_scope(draft, span)
        if (word := sentence.before(span)).is_a("by"):
            sentence.use(word)  # "sales by Ann"
    lists = side_by_side.join_compared(draft, {span: settle(draft, span) for span in spans})
    _check_not_summed(draft, lists)
    stated = {span: [union(picks, span["selection"].negated)] for span, picks in lists.items()}
    stated |= {span: _conditions(draft, span) for span in sentence.take("condition")}
    scopes.check_exceptions(draft, stated)
    new = [condition for conditions in stated.values() for condition in conditions]
    _check_consistent(draft, new)
    for span, conditions in stated.items():
        for condition in conditions:
            draft.filter_at[span] = place_filter(draft, span, condition, new)
    side_by_side.give_rows(draft, lists)
    if any(condition.op == "not_in" for condition in new):
        sentence.take("other")
    if new:
        sentence.take("filter")


def _check_scope(draft: Draft, span: Span) -> None:
    """The wording "A and the total", or "A vs the rest", wants a second figure that the filter would spoil."""
    sentence = draft.sentence
    if span["selection"].negated:
        added = (sentence.after(word) for word in sentence.find("also"))
        if any(other.is_a("selection") and not other["selection"].negated for other in added) and not draft.follows:
            draft.reject(span)  # "besides A, also B"
        return
    for step in (sentence.before, sentence.after):
        joint = step(span)
        other = step(joint)
        is_whole = other.is_a("other") or (other.is_a("all") and not sentence.after(other).is_a("group"))
        is_total = not draft.follows and any_is(sentence.between(joint, other), "total")
        if joint.is_a("and", "versus") and (is_whole or is_total):
            draft.reject(joint)


def _check_not_summed(draft: Draft, lists: side_by_side.Lists) -> None:
    """Filters on two dimensions both hold. "France plus Berlin" wants either, and "France and Berlin" may."""
    sentence = draft.sentence

    def datasets(span: Span) -> set[str]:
        return {draft.definitions.dimension[name].dataset for name in draft.context.about(union(lists[span]))}

    for first, second in pairwise(span for span in lists if not span["selection"].negated):
        joint = sentence.after(first)
        if sentence.asks_each(first, second) and sentence.after(first, past=("pause", "and")) is second:
            draft.reject(first, second)
        if joint is not sentence.before(second) or not joint.is_a("and") or joint.is_a("at_once"):
            continue
        is_named = first["selection"].named or second["selection"].named
        if joint.is_a("also") or (datasets(first) == datasets(second) and not is_named):
            draft.reject(joint)


def _check_consistent(draft: Draft, filters: list[Filter]) -> None:
    """Two lists of one dimension's values that no word joins were surely not meant to hold both at once."""
    lists = Counter(f.dimension for f in filters if f.op in ("in", "not_in") and not f.terms)
    for condition in filters:
        if condition.dimension and condition.op == "in" and not condition.terms and lists[condition.dimension] > 1:
            message = _("The question limits {dimension} in two ways, and I cannot tell how they combine.")
            raise cannot(message.format(dimension=draft.label(condition.dimension)))


def _conditions(draft: Draft, span: Span) -> list[Filter]:
    limit: Limit | Filter = span["condition"]
    if isinstance(limit, Filter):
        return [limit]
    dimension = draft.definitions.dimension[draft.nearest(limit.dimensions, limit.words)]
    if not all(_fits(draft, bound.amount, dimension) for bound in limit.bounds):
        message = _("I cannot tell whether {dimension} is stored in the unit that you gave.")
        raise cannot(message.format(dimension=dimension.label), _("Give the number as it is stored, without a unit."))
    return [
        Filter(dimension=dimension.name, op="in" if bound.op == "eq" else bound.op, values=(bound.amount.value,))
        for bound in limit.bounds
    ]


def _fits(draft: Draft, amount: Amount, dimension: Dimension) -> bool:
    if amount.is_percent:
        return False
    if is_currency(amount.unit):
        units = units_in(*{metric.unit for metric in draft.definitions.metrics})
        return set(filter(is_currency, units)) == {amount.unit}
    return amount.unit in _PLAIN_UNITS | own_units(dimension) | units_in(
        dimension.name, dimension.sql, *dimension.names
    )
