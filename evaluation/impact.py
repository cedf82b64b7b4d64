"""What a change to a column, a table or a caliber would touch, and whom to tell."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, get_args

from agents.tools import Scope, ToolContext, tool
from agents.tools.lineage import sight_of
from agents.tools.reports import places_of, published_footprints
from metadata.catalog import Catalog
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.lineage.edges import EVERY, ROWS, Place
from metadata.lineage.graph import Reach, Reached
from metadata.lineage.held import graph_of
from metadata.lineage.reading import Schema, parse_script
from metadata.lineage.sight import Sight
from metadata.models import ReportMetric
from metadata.problems import Code, did_you_mean, refuse
from metrics.definitions import Definitions
from metrics.footprints import Footprint

MOST_LISTED = 200  # of each kind, the nearest first
MOST_COLUMNS = 20  # named for one table
Kind = Literal["table", "caliber", "report", "case"]
_ORDER = list(Reach)


class Affected(Frozen):
    kind: Kind
    name: str  # a caliber's is metric:caliber, and a golden case's is its id
    reach: Reach
    owner: str = ""
    layer: str = ""
    columns: tuple[str, ...] = ()  # of a table; none where its rows change, or it is restricted
    is_restricted: bool = False


class Impact(Frozen):
    subject: str
    affected: tuple[Affected, ...]
    owners: tuple[str, ...]
    left_out: int  # affected too, but past the limit of the list


@tool(Scope.METADATA)
def get_change_impact(
    context: ToolContext, source: str, table: str = "", column: str = "", caliber: str = ""
) -> Impact:
    """The tables, calibers, reports and golden cases that a change would touch, with their owners.

    Name a table, a table and a column, or a caliber as metric:caliber.
    """
    sight = sight_of(context, source)
    if bool(table) == bool(caliber) or (column and not table):
        raise refuse(Code.INVALID, _("Name either a table, with or without a column, or a caliber."))
    change = _Change(sight, published_footprints(context, sight))
    subject = change.of_data(table, column) if table else change.of_caliber(caliber)
    definitions = context.release.definitions.get(source) or Definitions(source=source)
    others = [*change.calibers(definitions), *change.reports(), *change.cases(context)]
    others.sort(key=lambda each: (_ORDER.index(each.reach), get_args(Kind).index(each.kind), each.name))
    tables, count = change.tables()
    shown, listed = list(tables), Counter[str]()
    for each in others:
        listed[each.kind] += 1
        shown += [each] if listed[each.kind] <= MOST_LISTED else []
    owners = sorted({each.owner for each in (*tables, *others) if each.owner})
    return Impact(
        subject=subject, affected=tuple(shown), owners=tuple(owners), left_out=count + len(others) - len(shown)
    )


class _Change:
    def __init__(self, sight: Sight, footprints: dict[str, Footprint]) -> None:
        self._sight, self._footprints = sight, footprints
        self._changed: Reached = {}
        self._reached: dict[Reach, Reached] = {}
        self._calibers: dict[str, Reach] = {}
        self._edited = ""  # the caliber that changes

    def of_data(self, table: str, column: str) -> str:
        table, column = self._sight.place(table, column)
        self._changed, self._reached = {table: {column}}, graph_of(self._sight.source).affected(table, column)
        for name, footprint in self._footprints.items():
            if reach := self._reach_of(footprint.columns):
                self._calibers[name] = _beyond(reach) if len(footprint.calibers) > 1 else reach
        return ".".join(filter(None, (self._sight.table_name(table), self._sight.column_name(table, column))))

    def of_caliber(self, name: str) -> str:
        if name not in self._footprints:
            known = (each for each, footprint in self._footprints.items() if self._can_read(footprint.columns))
            message = _("No published caliber is named {name}.").format(name=name)
            raise refuse(Code.NOT_FOUND, message, did_you_mean(name, known))
        self._edited = name
        above = {each: found.calibers for each, found in self._footprints.items() if name in found.calibers}
        between = above.keys() - {name}
        self._calibers = {each: Reach.INDIRECT if above[each] & between - {each} else Reach.DIRECT for each in between}
        return name

    def tables(self) -> tuple[list[Affected], int]:
        """The nearest, and how many there are in all."""
        reaches: dict[str, Reach] = {}
        for reach, reached in self._reached.items():
            reaches |= {table: reach for table in sorted(reached) if table not in reaches}
        names, found = list(reaches)[:MOST_LISTED], []
        for table, card in zip(names, self._sight.cards(names), strict=True):
            columns = {column for reached in self._reached.values() for column in reached.get(table, ())}
            named = () if ROWS in columns else (self._sight.column_name(table, each) for each in sorted(columns))
            shown = tuple(each for each in named if each != EVERY)[:MOST_COLUMNS]
            facts = card.model_dump(exclude={"is_missing"})
            found.append(Affected(kind="table", reach=reaches[table], columns=shown, **facts))
        return found, len(reaches)

    def calibers(self, definitions: Definitions) -> Iterator[Affected]:
        for metric in definitions.metrics:
            for caliber in metric.calibers:
                if reach := self._calibers.get(name := f"{metric.name}:{caliber.name}"):
                    is_open = self._can_read(self._footprints[name].columns)
                    yield Affected(
                        kind="caliber", name=name, reach=reach, owner=caliber.owner, is_restricted=not is_open
                    )

    def reports(self) -> Iterator[Affected]:
        for report in self._sight.source.reports.prefetch_related("metrics", "columns"):
            places = places_of(report)
            if reach := _nearest([self._reach_of(places), *map(self._shown_reach, report.metrics.all())]):
                is_open = self._can_read(places)
                yield Affected(
                    kind="report", name=report.name, reach=reach, owner=report.owner, is_restricted=not is_open
                )

    def cases(self, context: ToolContext) -> Iterator[Affected]:
        """Only for those who work with golden cases."""
        user, source = context.user, self._sight.source
        if not (user.has_perm("evaluation.view_goldencase") and source.is_owned_by(user)):
            return
        for key, calibers, sql in source.cases.filter(is_enabled=True).values_list("key", "calibers", "sql"):
            by_sql = self._reach_of(_read_by(sql, self._sight.catalog)) if sql and self._changed else None
            if reach := _nearest([by_sql, *map(self._reach_through, calibers)]):
                yield Affected(kind="case", name=key, reach=reach)

    def _reach_of(self, places: Iterable[Place]) -> Reach | None:
        """For something that reads these."""
        levels = [(Reach.DIRECT, self._changed), *((_beyond(reach), found) for reach, found in self._reached.items())]
        for reach, reached in levels:
            for table, column in places:
                columns = reached.get(table)
                if columns and (ROWS in columns or column in columns or column == EVERY):
                    return reach
        return None

    def _reach_through(self, caliber: str) -> Reach | None:
        """For something that shows this caliber."""
        if caliber == self._edited:
            return Reach.DIRECT
        return _beyond(self._calibers[caliber]) if caliber in self._calibers else None

    def _shown_reach(self, shown: ReportMetric) -> Reach | None:
        """A report that names no caliber is in doubt, unless it would be touched whichever it shows."""
        if shown.caliber:
            return self._reach_through(str(shown))
        reaches = [self._reach_through(name) for name in self._footprints if name.startswith(f"{shown.metric}:")]
        return _nearest(reaches) if all(reaches) or not any(reaches) else Reach.POTENTIAL

    def _can_read(self, places: Iterable[Place]) -> bool:
        return all(self._sight.can_read(*place) for place in places)


def _beyond(reach: Reach) -> Reach:
    return Reach.INDIRECT if reach is Reach.DIRECT else reach


def _nearest(reaches: Iterable[Reach | None]) -> Reach | None:
    return min(filter(None, reaches), key=_ORDER.index, default=None)


@lru_cache(maxsize=5000)
def _read_by(sql: str, catalog: Catalog) -> frozenset[Place]:
    parsed = parse_script(sql, catalog.engine.dialect, _schema(catalog), target="result")
    return frozenset((edge.from_table, edge.from_column) for edge in parsed.edges)


_schema = lru_cache(maxsize=8)(Schema.of)
