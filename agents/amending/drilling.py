"""From one row of an answer to the request for just that row, and to the ways of splitting it further."""

from collections.abc import Sequence
from datetime import date
from itertools import dropwhile

from agents.amending.parts import SEGMENTS, breakdowns, item
from agents.amending.shown import Shown, no_such_part
from agents.amending.values import varies
from metrics.definitions import Dimension
from metrics.periods.calendar import Grain, Period
from metrics.query import TIME, Comparison, Filter, MetricQuery
from metrics.querying import model_of

_LONGEST_IN_DAYS = {Grain.DAY: 62, Grain.MONTH: 3 * 366}  # the periods that each still shows in few enough buckets


def narrowed(shown: Shown, row: int) -> MetricQuery:
    """The row's figures with no groups. What only chose among rows is dropped, or parts would be missing."""
    request = shown.request
    if request.shape != "figures":
        raise no_such_part()
    period, comparison = _period_asked(shown), request.comparison
    filters = [*request.filters, *(request.share.part if request.share else ())]
    for name, cell in zip(breakdowns(request), item(shown.answer.rows, row), strict=False):
        if name == TIME:
            if not request.grain or cell is None:
                raise no_such_part()
            period = _bucket(shown, request.grain, date.fromisoformat(str(cell)[:10]))
            comparison = _for_one_bucket(comparison, period)
        elif name == SEGMENTS:
            filters.append(item([each.filter for each in request.segments if each.label == cell], 0))
        else:
            filters = [each for each in filters if each.dimension != name or each.terms]  # the one value implies them
            filters.append(Filter(dimension=name, values=() if cell is None else (cell,), blank=cell is None))
    return MetricQuery(
        measures=request.measures,
        period=period,
        all_time=period is None,
        filters=tuple(dict.fromkeys(filters)),
        comparison=comparison,
        calibers=request.calibers,
    )


def further_splits(shown: Shown, request: MetricQuery) -> list[Dimension]:
    """The categories that `request` leaves open: first the next level below one that it fixes, last those above."""
    listed = shown.view.names.values.by_dimension
    joins = model_of(shown.view.definitions, shown.view.source).joins
    named = [each.dimension for each in request.filters if _is_one_value(each)]
    fixed = [dimension for dimension in shown.categories if dimension.name in named]

    def size(dimension: Dimension) -> int:
        return len(listed.get(dimension.name, ()))

    def steps(finer: Sequence[Dimension], coarser: Sequence[Dimension]) -> list[int]:
        places = (joins.place(low.dataset, high) for low in finer for high in coarser if size(low) > size(high))
        return [len(place.path) for place in places if place]

    def order(dimension: Dimension) -> tuple[int, int, int]:
        if below := steps([dimension], fixed):
            return 0, min(below), size(dimension)
        return 2 if steps(fixed, [dimension]) else 1, 0, 0  # as the owner listed them

    taken = {*named, *request.group_by}
    splits = sorted((each for each in shown.categories if each.name not in taken and size(each) > 1), key=order)
    return list(dropwhile(lambda each: not varies(shown.view, each), splits))  # each check may cost a query


def fitting_grains(period: Period | None) -> list[Grain]:
    """Those that cut the period into several buckets, the most telling first."""
    days = period.days if period else _LONGEST_IN_DAYS[Grain.MONTH]
    return [
        grain
        for grain in (Grain.DAY, Grain.MONTH, Grain.WEEK, Grain.QUARTER, Grain.YEAR)
        if days <= _LONGEST_IN_DAYS.get(grain, days) and not (grain is Grain.WEEK and days > 366)
        if period is None or grain.last_day(period.start) < period.end
    ]


def _is_one_value(test: Filter) -> bool:
    return test.op == "in" and len(test.values) + test.blank == 1 and not test.terms


def _period_asked(shown: Shown) -> Period | None:
    """As it was when the answer was made: a default period moves with the day, and more days get loaded."""
    asked, days = shown.request.period, shown.answer.period
    if not days:
        return asked
    today = shown.compiled(shown.request)
    if today and today.period and (today.period.start, today.period.end) == (days.start, days.end):
        return today.request.period or today.period
    if asked:
        return asked.but(end=min(asked.end, days.end))
    return Period(start=days.start, end=days.end)


def _bucket(shown: Shown, grain: Grain, first: date) -> Period:
    """Only the days of it that the answer read. It keeps its unit if it is whole, or merely not over yet."""
    last, read, asked = grain.last_day(first), shown.answer.period, _period_asked(shown)
    if not (read and asked) or first > read.end:  # a target has buckets beyond the figures beside it
        return Period(start=first, end=last, unit=grain)
    start = max(first, read.start)
    is_whole = start == first and asked.whole_end >= last
    return Period(start=start, end=min(last, read.end), unit=grain if is_whole else None)


def _for_one_bucket(comparison: Comparison | None, bucket: Period) -> Comparison | None:
    """None where the bucket alone would be set against other days than it was in its series."""
    if not comparison or comparison.against == "period" or not bucket.unit:
        return None
    if comparison.against == "previous":
        return Comparison(against="previous", unit=comparison.unit or bucket.unit)
    return comparison
