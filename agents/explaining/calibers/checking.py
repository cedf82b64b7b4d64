"""Works a metric out again, and sets it against what reports published."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fnmatch import fnmatchcase
from itertools import combinations
from typing import Annotated

from pydantic import Field

from agents.explaining.calibers.further import read_further
from agents.explaining.calibers.study import Studied, Study
from agents.explaining.form import Section, Statement, warning
from agents.replying.display import as_decimal, show_number, show_period
from agents.tools import Scope, ToolContext, tool
from agents.tools.reports import DailyValues, get_metric_daily_value
from metadata.connectors import Cancel
from metadata.connectors.stopping import time_limit
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Refusal, refuse
from metrics.calibers import highest
from metrics.inspecting import dry_run_request
from metrics.periods.calendar import DAY, Grain, Period
from metrics.query import MetricQuery
from metrics.querying import context_for

Days = Annotated[int, Field(ge=1, le=92)]
Seconds = Annotated[float, Field(gt=0, le=300)]
_ROUNDING = Decimal("0.005")  # the most, as a share of a figure, that a report's rounding may explain
_MOST_DAYS_NAMED = 3
# Faults of one caliber, which need not stop the check of the others.
_ITS_OWN = (Code.UNANSWERABLE, Code.AMBIGUOUS, Code.BROKEN_DEFINITION)


@tool(Scope.QUERY)
def check_caliber(
    context: ToolContext,
    source: str,
    metric: str,
    caliber: str = "",
    days: Days = 7,
    seconds: Seconds = 10,
    skip: str = "",
) -> Section:
    """Recompute each caliber over the last days, and compare it with published values.

    `skip` lists tables and metric:caliber names that are never queried, with `*` for any letters.
    """
    study = Study(context, source, metric, caliber)
    if not study.open:
        raise refuse(
            Code.PERM_DENIED, _("{name} reads data that you have no access to.").format(name=study.metric.label)
        )
    statements: list[Statement] = []
    published, absence = _published(study)
    with time_limit(seconds, context.cancel) as cancel:
        for each in study.open:
            try:
                if not is_skipped(each, skip):
                    statements += _check(study, each, published, days, cancel)
                else:
                    statements.append(
                        warning(_("{caliber} is on the skip list, and was not checked.").format(caliber=each.label))
                    )
            except Refusal as refusal:
                if refusal.problem.code not in _ITS_OWN:
                    raise
                text = _("{caliber} was not checked. {reason}").format(
                    caliber=each.label, reason=refusal.problem.message
                )
                statements.append(warning(text))
    if absence or not any(_shows(values, each, study) for values in published for each in study.open):
        statements.append(warning(absence or _("No report has published values to compare it with.")))
    doubts = [statement.text for statement in statements if statement.is_warning]
    return Section.of(_("SQL check"), [*statements, *_differences(study.open)], doubts=doubts)


@tool(Scope.METADATA)
def report_unchecked(context: ToolContext, reason: str) -> Section:
    """Stands in for the SQL check, and says why there was none."""
    text = _("The figures were not checked. {reason}").format(reason=reason)
    return Section.of(_("SQL check"), [warning(text)], doubts=[text])


def is_skipped(studied: Studied, skip: str) -> bool:
    names = [*studied.footprint.tables, *studied.footprint.calibers, studied.metric.name]
    return any(fnmatchcase(name.lower(), word) for word in skip.lower().replace(",", " ").split() for name in names)


def affordable(study: Study, request: MetricQuery, cancel: Cancel) -> MetricQuery:
    """Dry-runs the request, and halves its days until the engine's estimate is within the source's limit."""
    view = study.view
    context = context_for(view.source, view.user, view.asker, view.today, cancel)
    while True:
        try:
            dry_run_request(request, view.definitions, view.source, view.user, context)
            return request
        except Refusal as refusal:
            period = request.period
            if refusal.problem.code is not Code.TOO_EXPENSIVE or period is None or period.days == 1:
                raise
            shorter = Period(start=period.end - (period.days // 2 - 1) * DAY, end=period.end)
            request = request.but(period=shorter)


def recent(study: Study, each: Studied, days: int, published: Sequence[DailyValues] = ()) -> MetricQuery:
    """The last days that were published, or else those through yesterday. Monthly rows take their whole month."""
    view = study.view
    times = [
        view.definitions.dimension.get(part.caliber.time or "") for part in study.beneath(each) if part.caliber.dataset
    ]
    end = max((day for values in published for day in values.values), default=view.today - DAY)
    period = Period(start=end - (days - 1) * DAY, end=end)
    if any(time and time.is_monthly for time in times):
        end = view.today.replace(day=1) - DAY
        period = Period(start=end.replace(day=1), end=end, unit=Grain.MONTH)
    return MetricQuery(measures=(each.measure,), period=period if all(times) else None)


def _published(study: Study) -> tuple[list[DailyValues], str]:
    """The values, or why the asker may not have them."""
    try:
        return get_metric_daily_value(study.context, study.view.name, study.metric.name), ""
    except Refusal as refusal:
        return [], "" if refusal.problem.code is Code.NOT_FOUND else str(refusal)


def _shows(values: DailyValues, each: Studied, study: Study) -> bool:
    """A report that names no caliber is taken to show the highest."""
    return bool(values.values) and (values.caliber or highest(study.metric.calibers)[0].name) == each.caliber.name


def _check(study: Study, each: Studied, published: list[DailyValues], days: int, cancel: Cancel) -> Iterator[Statement]:
    wanted = recent(study, each, days, published)
    request = affordable(study, wanted, cancel)
    if request != wanted:
        text = _("The check of {caliber} would cost too much, so it was narrowed to {period}.")
        yield Statement(text=text.format(caliber=each.label, period=show_period(request.period)))
    figures = study.view.run(request, cancel)
    value = figures.rows[0][0] if figures.rows else None
    shown = _("no data") if value is None else show_number(value, each.metric.unit, kind=figures.columns[0].kind)
    text = _("{caliber}, {period}: {value}.").format(
        caliber=each.label, period=show_period(figures.period), value=shown
    )
    yield Statement(text=text, queries=(figures.sql,))
    yield from (Statement(text=note) for note in figures.notes)
    reports = [values for values in published if _shows(values, each, study)]
    if reports and figures.period:
        series = study.view.run(request.but(grain=Grain.DAY), cancel)
        ours = {str(row[0]): as_decimal(row[1]) for row in series.rows}
        yield from (_compared(each, report, ours, figures.period, series.sql) for report in reports)


def _compared(
    each: Studied, report: DailyValues, ours: dict[str, Decimal | None], period: Period, sql: str
) -> Statement:
    theirs = {str(day): value for day, value in report.values.items() if period.start <= day <= period.end}
    differing = [day for day, value in theirs.items() if not _agree(ours.get(day) or Decimal(0), value)]
    values = {"caliber": each.label, "report": report.report, "count": len(theirs), "differing": len(differing)}
    if not theirs:
        return warning(_("The report {report} has published nothing for these days.").format(**values))
    if not differing:
        text = _("{caliber} agrees with the report {report} on all {count} days.")
        return Statement(text=text.format(**values), queries=(sql,))
    if report.calculation:
        return _compared_further(values, report.calculation, ours, theirs, sql)
    days = _some_days(differing, ours, theirs, each.metric.unit)
    text = _("{caliber} differs from the report {report} on {differing} of {count} days: {days}.")
    return warning(text.format(days=days, **values), queries=[sql])


def _compared_further(
    values: Mapping[str, object],
    calculation: str,
    ours: dict[str, Decimal | None],
    theirs: dict[str, Decimal],
    sql: str,
) -> Statement:
    """For a report whose values are not the figure itself."""
    if (further := read_further(calculation)) is None:
        text = _("{caliber} cannot be compared with the report {report}, which calculates further:")
        return warning(text.format(**values), code=calculation, queries=[sql])
    worked = {day: further.of(ours.get(day) or Decimal(0)) for day in theirs}
    differing = [
        day
        for day, value in theirs.items()
        if abs(worked[day] - value) > further.slack and not _agree(worked[day], value)
    ]
    if not differing:
        text = _("{caliber} agrees with the report {report} on all {count} days, after its further calculation:")
        return Statement(text=text.format(**values), code=calculation, queries=(sql,))
    text = _(
        "{caliber} differs from the report {report} on {differing} of {count} days, after its calculation: {days}."
    )
    days = _some_days(differing, worked, theirs, "")
    return warning(text.format(**{**values, "differing": len(differing)}, days=days), code=calculation, queries=[sql])


def _some_days(days: list[str], ours: Mapping[str, Decimal | None], theirs: Mapping[str, Decimal], unit: str) -> str:
    return listed(
        _("{day} is {ours} here and {theirs} there").format(
            day=day, ours=show_number(ours.get(day), unit), theirs=show_number(theirs[day], unit)
        )
        for day in days[-_MOST_DAYS_NAMED:]
    )


def _agree(ours: Decimal, theirs: Decimal) -> bool:
    last_place = Decimal(1).scaleb(int(theirs.as_tuple().exponent))
    return abs(ours - theirs) <= max(min(last_place / 2, abs(ours) * _ROUNDING), abs(ours) * Decimal("1e-9"))


def _differences(calibers: Sequence[Studied]) -> Iterator[Statement]:
    aspects = {
        "formula": _("formula"),
        "dataset": _("dataset"),
        "aggregate": _("aggregate"),
        "filter": _("filter"),
        "time": _("time dimension"),
        "over_time": _("treatment over time"),
        "to_date": _("running total"),
        "trailing_days": _("running total"),
    }
    for one, other in list(combinations(calibers, 2))[: len(calibers) - 1]:  # each against the first
        for field, aspect in aspects.items():
            if (first := getattr(one.caliber, field)) != (second := getattr(other.caliber, field)):
                text = _("{one} and {other} differ in their {aspect}:").format(
                    one=one.label, other=other.label, aspect=aspect
                )
                yield Statement(text=text, code=f"{first or '–'} ≠ {second or '–'}")
