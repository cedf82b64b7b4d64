"""A metric's calibers, and what lies beneath them, as one person may see it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from agents.explaining.form import Statement, owner_name, warning
from agents.source_view import SourceView, no_definitions
from agents.tools import ToolContext
from agents.tools.lineage import sight_of
from agents.tools.reports import ReportInfo, published_footprints
from agents.tools.schemas import unknown_metric
from metadata.language import gettext as _
from metadata.lineage.edges import ROWS
from metadata.lineage.sight import TableCard
from metadata.lineage.tracing import MOST_LEVELS, Link, trace
from metrics.calibers import choose, in_force
from metrics.definitions import Caliber, Level, Metric
from metrics.footprints import Footprint
from metrics.query import Measure
from metrics.wording import describe_measure


@dataclass(frozen=True, slots=True)
class Studied:
    metric: Metric
    caliber: Caliber
    label: str
    footprint: Footprint

    @property
    def id(self) -> str:
        return f"{self.metric.name}:{self.caliber.name}"

    @property
    def measure(self) -> Measure:
        return Measure(metric=self.metric.name, caliber=self.caliber.name)


class Study:
    """Of the named caliber, or else of all that are in force, the highest first."""

    def __init__(self, context: ToolContext, source: str, metric: str, caliber: str = "") -> None:
        self.context, self.sight = context, sight_of(context, source)
        definitions = context.release.definitions.get(source) or no_definitions(source)
        self.view = SourceView(context.user, self.sight.source, definitions, context.today)
        if metric not in definitions.metric:
            raise unknown_metric(metric, self.view.metrics)
        self.metric, self._footprints = definitions.metric[metric], published_footprints(context, self.sight)
        current = sorted(in_force(self.metric, self.view.today), key=lambda each: list(Level).index(each.level))
        if caliber or not current:  # choosing refuses one that is unknown or has expired
            current = [choose(self.metric, caliber or None, self.view.asker, self.view.today).caliber]
        self.all = [self._studied(f"{metric}:{each.name}") for each in current]
        self.open = [each for each in self.all if self.is_open(each)]
        self._links: dict[str, list[Link]] = {}

    def is_open(self, studied: Studied) -> bool:
        return self.sight.shows_sql_on(studied.footprint.columns)

    def beneath(self, studied: Studied) -> list[Studied]:
        """Itself, then the calibers under its formula."""
        return [studied, *map(self._studied, sorted(studied.footprint.calibers - {studied.id}))]

    @cached_property
    def parts(self) -> list[Studied]:
        return list({part.id: part for each in self.open for part in self.beneath(each)}.values())

    @cached_property
    def tables(self) -> list[str]:
        return sorted({table for each in self.all for table in each.footprint.tables})

    def links_into(self, studied: Studied) -> Iterator[Link]:
        """All that fills the columns which it reads, and that decides which rows their tables have."""
        for table in sorted(studied.footprint.tables):
            wanted = {(table, column) for read, column in studied.footprint.columns if read == table} | {(table, ROWS)}
            for link in self._upstream(table):  # nearest first
                target = (link.to_table.lower(), link.to_column.lower())
                if target in wanted or (target[1] == "*" and (target[0], ROWS) in wanted):
                    wanted |= {(link.from_table.lower(), column) for column in (link.from_column.lower(), ROWS)}
                    yield link

    def _upstream(self, table: str) -> list[Link]:
        if table not in self._links:
            is_known = self.sight.catalog.table(table)
            self._links[table] = list(trace(self.sight, table, up=MOST_LEVELS, down=0).upstream) if is_known else []
        return self._links[table]

    def _studied(self, name: str) -> Studied:
        metric = self.view.definitions.metric[name.partition(":")[0]]
        caliber = next(each for each in metric.calibers if name == f"{metric.name}:{each.name}")
        measure = Measure(metric=metric.name, caliber=caliber.name if len(metric.calibers) > 1 else None)
        return Studied(metric, caliber, describe_measure(measure, self.view.definitions), self._footprints[name])


def about_table(card: TableCard) -> Statement:
    values = {"table": card.name, "owner": owner_name(card.owner), "layer": card.layer.upper()}
    if card.is_restricted:
        return warning(_("The table {table} is restricted for you. Its owner is {owner}.").format(**values))
    if card.is_missing:
        return warning(_("The table {table} is not in the source's latest schema.").format(**values))
    wording = _("The table {table} is in the {layer} layer. Its owner is {owner}.")
    return Statement(text=(wording if card.layer else _("The owner of the table {table} is {owner}.")).format(**values))


def place_name(table: str, column: str) -> str:
    return f"{table}.{column}" if column else table


def about_report(report: ReportInfo, code: str = "") -> Statement:
    text = _("The report {report} shows it. Its owner is {owner}.")
    return Statement(text=text.format(report=report.name, owner=owner_name(report.owner)), code=code)
