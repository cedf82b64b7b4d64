"""Refuses requests that make no sense, whatever the definitions and the data are."""

import math
from collections.abc import Iterator, Sized

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.periods.calendar import Grain, Period
from metrics.query import TIME, Filter, MetricQuery, Ranking, Threshold

MOST_ITEMS = 20
MOST_VALUES = 1000
_DAYS_IN = {Grain.DAY: 1, Grain.WEEK: 7, Grain.MONTH: 31, Grain.QUARTER: 92, Grain.YEAR: 366}
_LONGEST_UNITS_IN_DAYS = 366 * 900


def validate(request: MetricQuery) -> None:
    _limit_size(request)
    faults = _faults_of_figures(request) if request.shape == "figures" else _faults_of_listing(request)
    for fault in (*faults, *(fault for test in filters_of(request) for fault in _faults_of_filter(test))):
        raise refuse(Code.INVALID, fault)


def filters_of(request: MetricQuery) -> tuple[Filter, ...]:
    part = request.share.part if request.share else ()
    return (*request.filters, *part, *(segment.filter for segment in request.segments))


def _limit_size(request: MetricQuery) -> None:
    filters = filters_of(request)
    lists: list[Sized] = [request.measures, request.group_by, request.segments, request.thresholds, request.filters]
    lists += [request.share.part if request.share else (), *(test.terms for test in filters)]
    if max(map(len, lists)) > MOST_ITEMS:
        message = _("A request can have at most {most} each of metrics, groups, filters and thresholds.")
        raise refuse(Code.TOO_LARGE, message.format(most=MOST_ITEMS))
    if sum(len(test.values) for test in filters) > MOST_VALUES:
        raise refuse(Code.TOO_LARGE, _("A request can name at most {most} values.").format(most=MOST_VALUES))
    if any(map(_is_endless, (request.period, request.comparison.period if request.comparison else None))):
        raise refuse(Code.TOO_LARGE, _("The period is too long."))


def _is_endless(period: Period | None) -> bool:
    return bool(period and period.unit and period.units * _DAYS_IN[period.unit] > _LONGEST_UNITS_IN_DAYS)


def _faults_of_filter(test: Filter) -> Iterator[str]:
    if not (test.values or test.terms or test.blank):
        yield _("A filter needs a value or a glossary term.")
    if (test.values or test.blank) and not test.dimension:
        yield _("A filter with values needs a dimension.")
    if test.op not in ("in", "not_in") and (test.terms or test.blank or len(test.values) != 1):
        yield _("The operator {op} takes exactly one value.").format(op=test.op)


def _faults_of_listing(request: MetricQuery) -> Iterator[str]:
    figures_only = (request.grain, request.segments, request.thresholds, request.comparison, request.share)
    if any(figures_only) or any(measure.daily_average for measure in request.measures):
        yield _("A list has no time buckets, segments, thresholds, comparisons, shares or averages.")
    if len(request.measures) > 1 or (request.shape == "details" and not request.measures):
        yield _("Rows can be listed for one metric at a time.")
    if request.shape == "values" and not request.group_by:
        yield _("Say which dimension's values to list.")
    if request.period and not request.measures:
        yield _("A period applies to a metric. Name one, or leave the period out.")
    if request.ranking:
        yield _("A list cannot be ranked. Ask for a metric by group instead.")


def _faults_of_figures(request: MetricQuery) -> Iterator[str]:
    groups = {*request.group_by, *([TIME] if request.grain else [])}
    if not request.measures:
        yield _("Say which metric to compute.")
    if len(set(request.group_by)) < len(request.group_by):
        yield _("A dimension can be grouped by only once.")
    if len({segment.label for segment in request.segments}) < len(request.segments):
        yield _("Each segment needs a label of its own.")
    if any("\0" in segment.label for segment in request.segments):
        yield _("A value cannot hold a NUL character.")
    for threshold in request.thresholds:
        yield from _faults_of_use(threshold, request)
    if request.ranking:
        yield from _faults_of_use(request.ranking, request)
    for part in (request.ranking, request.share):
        if part and not groups.issuperset(part.within):
            yield _("A ranking or share can be taken only within groups that the request has.")
    if request.ranking and not request.segments and groups == set(request.ranking.within):
        yield _("A ranking needs groups to rank.")
    if request.share and not (request.segments or request.share.part) and groups == set(request.share.within):
        yield _("A share needs a part: a group, or a filter on the part alone.")
    if comparison := request.comparison:
        if (comparison.against == "period") != (comparison.period is not None):
            yield _("A comparison takes a period of its own only when it is against another period.")
        if comparison.unit and comparison.against != "previous":
            yield _("A comparison takes a unit only when it is against the previous period.")


def _faults_of_use(use: Threshold | Ranking, request: MetricQuery) -> Iterator[str]:
    if use.measure >= len(request.measures):
        yield _("The request has no metric at position {position}.").format(position=use.measure)
    if use.on in ("growth", "change") and not request.comparison:
        yield _("Growth needs a period to compare with.")
    if use.on == "share" and not request.share:
        yield _("The request computes no share to rank or limit by.")
    if isinstance(use, Threshold) and not (abs(use.value) < 10**38 and math.isfinite(use.value)):
        yield _("A threshold must be an ordinary number.")
