"""Works a request out in plain Python, one bucket and one group at a time, sharing no code with the compiler."""

import operator
from calendar import monthrange
from collections import defaultdict
from datetime import date, timedelta
from itertools import groupby

from tests.metrics.compiler.company import TODAY
from tests.metrics.compiler.flat import BASES, METRICS, TERMS, ratio

OPERATORS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le, "eq": operator.eq}
MONTHS = {"month": 1, "quarter": 3, "year": 12}


def first_day(day, grain):
    if day is None or grain == "day":
        return day
    if grain == "week":
        return day - timedelta(day.weekday())
    return date(day.year, (day.month - 1) // MONTHS[grain] * MONTHS[grain] + 1, 1)


def month_end(day):
    return day.replace(day=monthrange(day.year, day.month)[1])


def back(day, count, unit):
    if unit not in MONTHS:
        return day - timedelta(count * (7 if unit == "week" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 - count * MONTHS[unit], 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def last_day(start, count, unit):
    return back(start, -count, unit) - timedelta(1)


def meets(row, test):
    value = row.get(test.dimension)
    if test.op in ("in", "not_in"):
        return (value in test.values or any(TERMS[term](row) for term in test.terms)) == (test.op == "in")
    if "contains" in test.op:
        return (value is not None and test.values[0].lower() in value.lower()) == (test.op == "contains")
    return value is not None and OPERATORS[test.op](value, test.values[0])


def days_of(base, request, daily):
    """The first and last day that the request reads of one base metric."""
    period, loaded = request.period, TODAY - timedelta(base.lag) if base.lag else date.max
    if period is None:
        return date.min, loaded
    finished_on = max(period.end, last_day(period.start, period.units, period.unit)) if period.unit else period.end
    if base.kind == "target":
        return period.start, finished_on
    if base.kind == "monthly":
        return period.start, month_end(min(period.end, TODAY))
    end = min(period.end, loaded)
    if daily or ((request.comparison or base.kind in ("to date", "trailing")) and finished_on >= TODAY):
        end = min(end, TODAY, max(filter(None, (row[base.time] for row in base.dated_by))))
    return period.start, end


def spans(base, request, daily, grain):
    """The first and last day of each bucket."""
    start, end = days_of(base, request, daily)
    if grain is None:
        return {(): (start, end)}
    if request.period is None:
        start, end = date(2023, 1, 1), min(end, date(2025, 12, 31))
    every_day = (start + timedelta(count) for count in range((end - start).days + 1))
    buckets = {bucket: list(days) for bucket, days in groupby(every_day, lambda day: first_day(day, grain))}
    return {(bucket,): (days[0], days[-1]) for bucket, days in buckets.items()}


def earlier(span, request):
    """The same days of the earlier period, or None if it has no such day."""
    (start, end), comparison, period, grain = span, request.comparison, request.period, request.grain
    if comparison.against == "year":
        count, unit = 1, "year"
    elif comparison.period:
        count, unit = period.start.year - comparison.period.start.year, "year"
    elif comparison.unit or grain:
        count, unit = 1, comparison.unit or grain
    else:
        count, unit = period.units, period.unit
    before = back(start, count, unit), back(end, count, unit)
    if grain == "day" and unit in MONTHS and before[0].day != start.day:
        return None
    is_whole = grain in MONTHS or (grain is None and period.unit in MONTHS)
    return (before[0], month_end(before[1])) if is_whole and end == month_end(end) else before


def rows_in(base, span):
    start, end = span
    if base.kind == "balance":
        held = [row[base.time] for row in base.dated_by if start <= row[base.time] <= end]
        start = end = max(held, default=date.max)
    elif base.kind in ("to date", "trailing"):
        start = end.replace(day=1) if base.kind == "to date" else end - timedelta(29)
    return [row for row in base.rows if start <= (row.get(base.time) or date.min) <= end]


def base_values(name, daily, request, side):
    """The figure of each group that has rows."""
    base, figures = BASES[name], {}
    within = request.share.within if side == "total" else ("@time", *request.group_by)
    grain = request.grain if "@time" in within else None
    filters = request.filters + (request.share.part if request.share and side != "total" else ())
    segments = {(one.label,): [one.filter] for one in request.segments if side != "total"} or {(): []}
    buckets = spans(base, request, daily, grain)
    if grain and request.period is None:
        buckets[None,] = (date.min, date.min)  # the rows with no date
    for bucket, span in buckets.items():
        span = earlier(span, request) if side == "previous" else span
        groups = defaultdict(list)
        for row in rows_in(base, span) if span else ():
            keys = tuple(row.get(dimension) for dimension in request.group_by if dimension in within)
            for label, own in segments.items():
                if all(meets(row, test) for test in (*filters, *own)):
                    groups[*bucket, *keys, *label].append(row)
        for key, rows in groups.items():
            figures[key] = _daily(base, rows, span) if daily else base.value(rows)
    return figures


def _daily(base, rows, span):
    by_day = [base.value([row for row in rows if row[base.time] == day]) for day in {row[base.time] for row in rows}]
    known = [value for value in by_day if value is not None]
    return ratio(sum(known) if known else None, (span[1] - span[0]).days + 1)


def _seeks_shortfalls(request, position):
    uses = [threshold for threshold in request.thresholds if threshold.op in ("lt", "lte")]
    uses += [request.ranking] if request.ranking and not request.ranking.descending else []
    is_low = any((use.measure, use.on) == (position, "value") for use in uses)
    return is_low and request.measures[position].metric == "attainment"


def measure_values(measure, request, side):
    """(the groups that have facts, a function from a group to the figure)"""
    position = request.measures.index(measure)
    names, combine = METRICS[measure.metric]
    operands = {name: base_values(name, measure.daily_average, request, side) for name in names}
    end = min(days_of(BASES[name], request, measure.daily_average)[1] for name in names)
    is_series = request.grain and (side != "total" or "@time" in request.share.within)

    def value(key):
        if is_series and key[0] and key[0] > end:
            return None
        values = [figures.get(key, BASES[name].value([])) for name, figures in operands.items()]
        if _seeks_shortfalls(request, position):
            return None if is_series and key[0] and key[0] > TODAY else combine(values[0] or 0, values[1])
        return combine(*values)

    return {key for figures in operands.values() for key in figures}, value


def expected(request):
    """Each group's figures, as {keys: [{aspect: value} for each measure]}, before any ranking."""
    names = (*(["@time"] if request.grain else []), *request.group_by)
    current = [measure_values(measure, request, "current") for measure in request.measures]
    groups = set().union(*(found for found, _value in current)) if names or request.segments else {()}
    result = {key: [{"value": value(key)} for _found, value in current] for key in groups}
    for position, measure in enumerate(request.measures):
        previous = request.comparison and measure_values(measure, request, "previous")[1]
        total = request.share and measure_values(measure, request, "total")[1]
        for key, figures in result.items():
            figure = figures[position]
            if previous:
                now, before = figure["value"], previous(key)
                change = None if None in (now, before) else now - before
                figure |= {"previous": before, "growth": ratio(change, abs(before or 0)), "change": change}
            if total:
                whole = tuple(part for name, part in zip(names, key, strict=False) if name in request.share.within)
                figure["share"] = ratio(figure["value"], total(whole))
    return {key: figures for key, figures in result.items() if all(_passes(figures, t) for t in request.thresholds)}


def _passes(figures, threshold):
    value = figures[threshold.measure][threshold.on]
    return value is not None and OPERATORS[threshold.op](value, threshold.value)
