"""Tools about the reports that show a metric or read a table, and the figures that they published."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from agents.releases.recent import Recent
from agents.tools.arguments import ColumnName, Day, InSource, MetricOrCaliber, TableName
from agents.tools.lineage import sight_of
from agents.tools.registry import Scope, ToolContext, tool
from agents.tools.schemas import metrics_in, unknown_metric
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.lineage.edges import EVERY, Place
from metadata.lineage.sight import Sight, TableCard
from metadata.models import Report, ReportMetric
from metadata.problems import Code, refuse
from metrics.footprints import Footprint, footprints

DEFAULT_DAYS = 7
MOST_DAYS = 400
_held: defaultdict[int, Recent] = defaultdict(lambda: Recent(1))  # by source


class ShownMetric(Frozen):
    metric: str
    caliber: str  # empty where the report does not say
    calculation: str


class ReportInfo(Frozen):
    """A restricted report gives only its name, its owner, its metrics' names and its tables."""

    name: str
    owner: str
    description: str
    url: str
    metrics: tuple[ShownMetric, ...]
    tables: tuple[TableCard, ...]
    columns: tuple[str, ...]
    is_restricted: bool


class DailyValues(ShownMetric):
    report: str
    owner: str
    values: dict[date, Decimal]  # the oldest first


@tool(Scope.METADATA)
def list_related_reports(
    context: ToolContext, source: InSource, metric: MetricOrCaliber = "", table: TableName = "", column: ColumnName = ""
) -> list[ReportInfo]:
    """The reports that show a metric (or metric:caliber), or read a table or column. With neither, all reports."""
    sight = sight_of(context, source)
    reports = list(sight.source.reports.prefetch_related("metrics", "columns"))
    if column and not table:
        raise refuse(Code.INVALID, _("Name the table that the column is in."))
    if metric:
        reports = [report for report in reports if any(_is(shown, metric) for shown in report.metrics.all())]
        if not reports:
            _require_published(context, sight, metric)
    if table:
        name, column = sight.place(table, column)
        reports = [
            report
            for report in reports
            if any(read == name and (not column or each in (EVERY, column)) for read, each in places_of(report))
        ]
    return [_describe(sight, report) for report in reports]


@tool(Scope.QUERY)
def get_metric_daily_value(
    context: ToolContext,
    source: InSource,
    metric: MetricOrCaliber,
    start: Annotated[Day | None, Field(description="The first day, as YYYY-MM-DD.")] = None,
    end: Annotated[Day | None, Field(description="The last day, included.")] = None,
) -> list[DailyValues]:
    """What reports published for a metric (or metric:caliber), day by day. By default, each one's last 7 days.

    These are the reports' own figures, which may be rounded or scaled. query_metrics computes the metric itself.
    """
    sight = sight_of(context, source)
    end = end or context.today
    if start and not 0 <= ((end or max(start, sight.source.today())) - start).days < MOST_DAYS:
        raise refuse(Code.INVALID, _("Ask for 1 to {count} days.").format(count=MOST_DAYS))
    uses = ReportMetric.objects.filter(report__source=sight.source, published__isnull=False).distinct()
    shown = [use for use in uses.select_related("report").order_by("report__name", "caliber") if _is(use, metric)]
    if not shown:
        _require_published(context, sight, metric)
        raise refuse(Code.NOT_FOUND, _("No report has published values for {name}.").format(name=metric))
    if not (visible := [use for use in shown if shows_values(context, sight, use)]):
        message = _("The published values of {name} cover data that you may not see.").format(name=metric)
        raise sight.policy.refusal(next((sight.table_name(t) for t, _c in places_of(shown[0].report)), ""), message)
    return [_daily(use, start, end) for use in visible]


def published_footprints(context: ToolContext, sight: Sight) -> dict[str, Footprint]:
    """By metric:caliber. They are worked out once for each release and snapshot."""
    if (definitions := context.release.definitions.get(sight.source.name)) is None:
        return {}
    catalog = sight.catalog
    return _held[sight.source.pk].get("footprints", [definitions, catalog], lambda: footprints(definitions, catalog))


def shows_values(context: ToolContext, sight: Sight, shown: ReportMetric) -> bool:
    """The viewer must see the whole of what the report reads, and of what the metric is computed from.

    Of a metric that is not published, nothing reliable says what that is.
    """
    calibers = [each for name, each in published_footprints(context, sight).items() if _is(shown, name)]
    beneath = [place for each in calibers for place in each.columns]
    return sight.shows_figures_from([*places_of(shown.report), *beneath] if beneath else [])


def places_of(report: Report) -> list[Place]:
    return [(read.table, read.column or EVERY) for read in report.columns.all()]


def _require_published(context: ToolContext, sight: Sight, metric: str) -> None:
    """Or a misspelt name would be told that no report has the metric."""
    if not any(metric in (each, each.partition(":")[0]) for each in published_footprints(context, sight)):
        raise unknown_metric(metric, metrics_in(context, sight.source))


def _is(shown: ReportMetric, name: str) -> bool:
    metric, _colon, caliber = name.partition(":")
    return shown.metric == metric and (not caliber or shown.caliber in ("", caliber))


def _daily(shown: ReportMetric, start: date | None, end: date | None) -> DailyValues:
    rows = shown.published.filter(day__range=(start or date.min, end or date.max))
    latest = list(rows.values_list("day", "value")[: None if start else DEFAULT_DAYS])
    return DailyValues(
        report=shown.report.name,
        owner=shown.report.owner,
        metric=shown.metric,
        caliber=shown.caliber,
        calculation=shown.calculation,
        values={day: Decimal(value) for day, value in reversed(latest)},
    )


def _describe(sight: Sight, report: Report) -> ReportInfo:
    places = places_of(report)
    is_open = all(sight.can_read(*place) for place in places)
    return ReportInfo(
        name=report.name,
        owner=report.owner,
        description=report.description if is_open else "",
        url=report.url if is_open else "",
        metrics=tuple(
            ShownMetric(metric=shown.metric, caliber=shown.caliber, calculation=shown.calculation if is_open else "")
            for shown in report.metrics.all()
        ),
        tables=tuple(sight.cards(table for table, _column in places)),
        columns=tuple(map(str, report.columns.all())) if is_open else (),
        is_restricted=not is_open,
    )
