"""A request taken apart, so that each piece can be traced to the words that asked for it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from agents.dispatching.recognition import Recognition
from agents.planning.form import TERM
from metadata.language import gettext as _
from metrics.compiler.admitting.validation import filters_of
from metrics.definitions import Definitions
from metrics.query import Filter, Measure, MetricQuery
from metrics.reading.atoms import key_of
from metrics.wording import constraints, describe_filter, describe_measure


@dataclass(frozen=True, slots=True)
class Piece:
    kind: str  # a field of the plan
    content: object
    label: str = field(compare=False)
    names: tuple[object, ...] = field(compare=False)  # what a model may call it, besides its kind
    is_said: bool = field(compare=False)  # whether words that the reader knows ask for it

    def answers_to(self, name: str) -> bool:
        return key_of(name) in (key_of(str(own)) for own in (self.kind, *self.names))


def pieces_of(request: MetricQuery, said: Recognition, definitions: Definitions) -> Iterator[Piece]:
    for name in dict.fromkeys(measure.metric for measure in request.measures):
        label = describe_measure(Measure(metric=name), definitions)
        is_said = any(meaning.metric == name for each in said.measures for meaning in each.meanings)
        yield Piece("metrics", name, label, (name, *definitions.metric[name].names), is_said)
    for name in request.group_by:
        is_said = any(name in each.meanings for each in said.dimensions) or _has_row_each(request, said, name)
        yield Piece("by", name, _worded(definitions, group_by=(name,)), (name,), is_said)
    for condition in (single for each in filters_of(request) for single in singles(each)):
        names = (condition.dimension or TERM, *condition.values, *condition.terms)
        yield Piece("where", condition, describe_filter(condition, definitions), names, _is_said(condition, said))
    yield from _shape(request, said, definitions)


def singles(condition: Filter) -> Iterator[Filter]:
    yield from (Filter(dimension=condition.dimension, op=condition.op, values=(value,)) for value in condition.values)
    yield from (Filter(op=condition.op, terms=(term,)) for term in condition.terms)
    if condition.blank:
        yield Filter(dimension=condition.dimension, op=condition.op, blank=True)


def stated(meaning: Filter, excluded: bool) -> set[Filter]:
    return set(singles(meaning.but(op="not_in") if excluded else meaning))


def _shape(request: MetricQuery, said: Recognition, definitions: Definitions) -> Iterator[Piece]:
    if period := request.period:
        is_said = any(period in (each.reading.days, each.reading.ending(period)) for each in said.periods)
        yield Piece("period", period, _worded(definitions, period=period), (), is_said)
    if grain := request.grain:
        is_said = any(group.grain == grain for group in said.groups) or bool(said.cued("trend"))
        yield Piece("by", grain, _worded(definitions, grain=grain), (grain,), is_said)
    if comparison := request.comparison:
        is_said = bool(said.cued("compare")) or len(said.periods) > 1 or any(p.reading.relative for p in said.periods)
        yield Piece("compare", comparison, _worded(definitions, comparison=comparison), (), is_said)
    if ranking := request.ranking:
        is_said = bool(said.ranks or said.cued("sort", "direction"))
        label = _worded(definitions, measures=request.measures, ranking=ranking)
        yield Piece("order", ranking, label, ("limit",), is_said)
    for threshold in request.thresholds:
        label = _worded(definitions, measures=request.measures, thresholds=(threshold,))
        is_said = any((bound.op, bound.amount.value) == (threshold.op, threshold.value) for bound in said.bounds)
        yield Piece("where", threshold, label, (), is_said)
    if request.share:
        yield Piece("share", True, _("share of the total"), (), bool(said.cued("share")))
    if daily := next((measure for measure in request.measures if measure.daily_average), None):
        yield Piece("daily_average", True, describe_measure(daily, definitions), (), bool(said.cued("daily_average")))


def _worded(definitions: Definitions, **part: object) -> str:
    return list(constraints(MetricQuery.model_validate(part), definitions))[-1][1]


def _is_said(condition: Filter, said: Recognition) -> bool:
    if any(condition in stated(meaning, value.excluded) for value in said.values for meaning in value.meanings):
        return True
    is_named = any(condition.dimension in each.meanings for each in said.dimensions)
    return is_named and any((b.op, (b.amount.value,)) == (condition.op, condition.values) for b in said.bounds)


def _has_row_each(request: MetricQuery, said: Recognition, dimension: str) -> bool:
    is_listed = any(each.dimension == dimension and len(each.values) > 1 for each in request.filters)
    return is_listed and bool(said.cued("apart", "each", "versus"))
