"""A caller's typed request may name a value by its label, or one that does not exist. Neither may reach the SQL."""

from collections.abc import Iterator, Sequence

from agents.source_view import SourceView
from metrics.compiler.admitting.validation import filters_of
from metrics.definitions import Dimension, Value
from metrics.query import Filter, MetricQuery
from metrics.reading.lexicon import Stored, unknown_value
from metrics.values import look_up, sees_all_values


def with_stored_values(request: MetricQuery, view: SourceView) -> MetricQuery:
    def mended(condition: Filter) -> Filter:
        dimension = view.definitions.dimension.get(condition.dimension or "")
        if not dimension or dimension.type != "category" or condition.op not in ("in", "not_in"):
            return condition
        return condition.but(values=tuple(dict.fromkeys(_stored(view, dimension, condition.values))))

    view.check(request)  # a look-up would take a column that is closed to the user for one with no values
    share = request.share and request.share.but(part=tuple(map(mended, request.share.part)))
    segments = tuple(each.but(filter=mended(each.filter)) for each in request.segments)
    filters = tuple(map(mended, request.filters))
    return request.but(filters=filters, segments=segments, share=share)


def may_know_values(request: MetricQuery, view: SourceView) -> bool:
    """Whether the user could find out each value that the request names: the values in a question are data too.

    A listed value is looked up in their rows. Part of a value, or an id, needs the whole column.
    """

    def may_know(condition: Filter, dimension: Dimension) -> bool:
        is_list, is_category = condition.op in ("in", "not_in"), dimension.type == "category"
        if is_list and is_category:
            return all(view.may_see(Stored(dimension.name, value)) for value in condition.values)
        return not (is_list or is_category) or sees_all_values(
            view.source, view.definitions, view.policy, dimension.name
        )

    dimensions = view.definitions.dimension
    return view.knows(request) and all(
        may_know(each, dimensions[each.dimension]) for each in filters_of(request) if each.dimension and each.values
    )


def _stored(view: SourceView, dimension: Dimension, values: Sequence[Value]) -> Iterator[Value]:
    """A value that is stored just so stands for itself, even where it reads like another."""

    def in_rows(*candidates: Value) -> list[Value]:
        return look_up(view.source, view.definitions, view.user, dimension.name, candidates)

    lexicon = view.names.lexicon
    named = {value: lexicon.stored_under(dimension.name, value, view.may_see) for value in values}
    unlisted = [value for value in values if str(value) not in map(str, named[value])]
    exact = set(map(str, in_rows(*unlisted) if unlisted else ())) | {str(v) for v in values if v not in unlisted}
    for value in values:
        if not (found := [value] if str(value) in exact else named[value] or in_rows(value)):
            raise unknown_value(dimension, value)
        yield from found
