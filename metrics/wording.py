"""Parts of a request in words, in the current language."""

from collections.abc import Iterator
from typing import Literal

from metadata.language import gettext as _
from metadata.language import listed
from metrics.definitions import Definitions, Dimension, Value, label_among
from metrics.periods.calendar import EARLIEST, Grain, Period
from metrics.query import TIME, Aspect, Comparison, Filter, Measure, MetricQuery, Ranking

ConstraintKind = Literal["metric", "period", "filter", "breakdown", "threshold", "ranking", "comparison", "share"]
SIGNS = {"gt": ">", "gte": "≥", "lt": "<", "lte": "≤", "eq": "="}


def describe_value(value: Value, dimension: Dimension) -> str:
    """Text stays as it is stored where it is in the current language. A code or a stub ("web") shows its name."""
    aliases = next((names for stored, names in dimension.values.items() if str(stored) == str(value)), ())
    is_code = not isinstance(value, str) or value.isdigit()
    is_stub = str(value).isascii() and str(value).islower() and label_among(aliases, "").lower().startswith(str(value))
    return label_among(aliases if is_code or is_stub else (str(value), *aliases), str(value))


def describe_filter(condition: Filter, definitions: Definitions) -> str:
    dimension = definitions.dimension.get(condition.dimension or "")
    values = [describe_value(value, dimension) for value in condition.values] if dimension else []
    values += [_("(none)")] * condition.blank
    things = listed([*(definitions.term[name].label for name in condition.terms), *values])
    if dimension is None or condition.terms:
        return _("not {values}").format(values=things) if condition.op == "not_in" else things
    wording = {
        "in": _("{dimension}: {values}"),
        "not_in": _("{dimension}: not {values}"),
        "contains": _("{dimension} contains “{values}”"),
        "not_contains": _("{dimension} does not contain “{values}”"),
    }.get(condition.op) or f"{{dimension}} {SIGNS[condition.op]} {{values}}"
    return wording.format(dimension=dimension.label, values=things)


def describe_request(request: MetricQuery, definitions: Definitions) -> str:
    return " · ".join(text for _kind, text in constraints(request, definitions))


def constraints(request: MetricQuery, definitions: Definitions) -> Iterator[tuple[ConstraintKind, str]]:
    """Everything that the request holds, one thing at a time."""
    labels = [describe_measure(measure, definitions) for measure in request.measures]
    yield from (("metric", label) for label in labels)
    if request.period:
        yield "period", describe_period(request.period)
    yield from (("filter", describe_filter(condition, definitions)) for condition in request.filters)
    if request.grain:
        yield "breakdown", describe_grain(request.grain)
    for name in request.group_by:
        yield "breakdown", _("by {dimension}").format(dimension=definitions.dimension[name].label)
    if request.segments:
        yield "breakdown", _("side by side: {values}").format(values=listed(s.label for s in request.segments))
    for threshold in request.thresholds:
        is_fraction = (
            threshold.on in ("growth", "share")
            or definitions.metric[request.measures[threshold.measure].metric].unit == "percent"
        )
        value = f"{threshold.value * 100:.10g}%" if is_fraction else f"{threshold.value:,}"
        yield "threshold", f"{_aspect(labels[threshold.measure], threshold.on)} {SIGNS[threshold.op]} {value}"
    if request.ranking:
        yield "ranking", _ranking(request.ranking, labels, definitions)
    if request.comparison:
        yield "comparison", describe_comparison(request.comparison)
    if request.share:
        part = listed(describe_filter(condition, definitions) for condition in request.share.part)
        yield "share", _("share of the total for {part}").format(part=part) if part else _("share of the total")


def describe_measure(measure: Measure, definitions: Definitions) -> str:
    metric = definitions.metric[measure.metric]
    caliber = metric.caliber(measure.caliber or "")
    label = metric.label
    if caliber:
        label = caliber.label if caliber.names else f"{metric.label} ({caliber.name})"
    return _("daily average {metric}").format(metric=label) if measure.daily_average else label


def describe_period(period: Period) -> str:
    if period.start == EARLIEST:
        return _("through {day}").format(day=period.end)
    return " – ".join(dict.fromkeys((period.start.isoformat(), period.end.isoformat())))


def describe_grain(grain: Grain) -> str:
    return {
        Grain.DAY: _("by day"),
        Grain.WEEK: _("by week"),
        Grain.MONTH: _("by month"),
        Grain.QUARTER: _("by quarter"),
        Grain.YEAR: _("by year"),
    }[grain]


def _aspect(label: str, aspect: Aspect) -> str:
    wording = {"growth": _("{metric} growth"), "change": _("{metric} change"), "share": _("{metric} share")}
    return wording.get(aspect, "{metric}").format(metric=label)


def _ranking(ranking: Ranking, labels: list[str], definitions: Definitions) -> str:
    if ranking.limit:
        wording = _("highest {count} by {metric}") if ranking.descending else _("lowest {count} by {metric}")
    else:
        wording = _("by {metric}, highest first") if ranking.descending else _("by {metric}, lowest first")
    text = wording.format(count=ranking.limit, metric=_aspect(labels[ranking.measure], ranking.on))
    groups = listed(_("period") if name == TIME else definitions.dimension[name].label for name in ranking.within)
    return _("{ranking}, within each {dimension}").format(ranking=text, dimension=groups) if groups else text


def describe_comparison(comparison: Comparison) -> str:
    if comparison.period:
        return _("against {period}").format(period=describe_period(comparison.period))
    return _("against a year earlier") if comparison.against == "year" else _("against the previous period")
