"""The SQL that aggregates one fact, alone, at a grouping's grain."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from sqlglot import exp

from metrics.compiler import nodes
from metrics.compiler.days.windows import Reading
from metrics.compiler.plan import Cell, Extra, Fact, Grouping
from metrics.compiler.sql.conditions import passes
from metrics.compiler.sql.scans import Scan, Statement
from metrics.periods.calendar import Grain
from metrics.query import Filter, Segment

Values = dict[Cell, exp.Expr]
Finish = Callable[[Values], list[exp.Expr]]

_POSITION, _COUNT = "@i", "@n"  # added to a cell's name, for its rank and the number of rows ranked


def rows_of(fact: Fact, filters: Sequence[Filter], scan: Scan) -> list[exp.Expr]:
    """The conditions that make a row one of the fact's."""
    tests = [*_in_window(fact, scan), *([scan.use(fact.filter)] if fact.filter else [])]
    return tests + [passes(test, scan) for test in filters]


def _in_window(fact: Fact, scan: Scan) -> list[exp.Expr]:
    window = fact.window
    if fact.time is None:
        return []
    clock = scan.model.clock(scan.dataset, fact.time)
    if (days := window.closing_days) is not None:
        scan.read(clock.sql)
        bounds = scan.between(fact.time, days[0], days[-1]) if days else []
        return bounds if len(days) == 1 else [*bounds, clock.on(days)]
    tests = scan.between(fact.time, window.start, window.end)
    if window.end and not window.start:  # all time, short of the days not yet loaded: rows with no date belong to it
        return [nodes.any_of([*tests, nodes.is_null(scan.use(clock.sql))])]
    return [*tests, exp.Not(this=exp.Paren(this=clock.on(window.skipped)))] if window.skipped else tests


class FactQuery:
    """Builds one SELECT: the grouping's keys, then whatever `finish` makes of the cells' aggregates."""

    def __init__(
        self, statement: Statement, grouping: Grouping, fact: Fact, segment: Segment | None, grain: Grain | None
    ) -> None:
        self._statement, self._grouping, self._fact, self._segment = statement, grouping, fact, segment
        self._keys = [key for key in grouping.keys if key.role != "segment"]
        self._grain = grain if any(key.role == "time" for key in self._keys) else None
        self._scan = Scan(statement, fact.dataset, over=fact.time if fact.is_balance else None)
        self._where = rows_of(fact, (*grouping.filters, *([segment.filter] if segment else [])), self._scan)
        self._readings = _readings(fact.window.readings, statement) if fact.window.readings else None

    def aggregated(self, cells: Sequence[Cell], finish: Finish) -> exp.Select:
        if self._fact.by_day:
            query = self._from_days(cells, finish)
        elif self._fact.ranked:
            query = self._from_ranks(cells, finish)
        else:
            values = {cell: self._scan.use(cell.call.sql) for cell in cells}
            query = self._from_rows([*self._label(), *finish(values)], grouped=True)
        if self._segment and not self._keys:  # like any group, a segment with no facts is left out
            nodes.having(query, nodes.compare(nodes.count_rows(), "gt", nodes.number(0)))
        return query

    def crowded(self) -> exp.Select:
        """One of the groups that hold more than one stored row, if there is any."""
        query = self._from_rows([nodes.count_rows()], grouped=True)
        return nodes.ordered(nodes.having(query, nodes.compare(nodes.count_rows(), "gt", nodes.number(1))), (), 1)

    def _from_rows(self, outputs: list[exp.Expr], *, grouped: bool) -> exp.Select:
        keys = [nodes.named(self._key(key.dimension), key.name) for key in self._keys]
        where = self._where + (self._in_reading(self._day) if self._readings else [])
        return self._scan.select([*keys, *outputs], where, len(keys) if grouped else 0, self._readings)

    def _from_days(self, cells: Sequence[Cell], finish: Finish) -> exp.Select:
        kept = [key for key in self._keys if key.dimension or not self._readings]
        inner = [nodes.named(self._key(key.dimension), key.name) for key in kept] + [
            nodes.named(self._day(), Extra.START)
        ]
        amounts = [nodes.named(self._scan.use(cell.call.sql), cell.name) for cell in cells]
        daily = self._scan.select([*inner, *amounts], self._where, len(inner))
        days = self._statement.add(f"{self._fact.dataset}_by_day", daily)
        keys = [
            nodes.column(days, key.name) if key in kept else nodes.named(self._key(None), key.name)
            for key in self._keys
        ]
        values: Values = {cell: exp.Sum(this=nodes.column(days, cell.name)) for cell in cells}
        return nodes.select(
            [*keys, *self._label(), *finish(values)],
            nodes.table(days),
            joins=[nodes.cross_join(self._readings)] if self._readings else [],
            where=self._in_reading(lambda: nodes.column(days, Extra.START)) if self._readings else [],
            groups=len(keys),
        )

    def _from_ranks(self, cells: Sequence[Cell], finish: Finish) -> exp.Select:
        """A percentile lies between two rows in order, and weighs each by how near it is."""
        outputs: list[exp.Expr] = []
        for cell in cells:
            value = cell.call.sql
            position = nodes.over(exp.RowNumber(), self._partition(), [nodes.by_size(self._scan.use(value))])
            count = nodes.over(exp.Count(this=self._scan.use(value)), self._partition())
            outputs.append(nodes.named(self._scan.use(value), cell.name))
            outputs += [nodes.named(position, cell.name + _POSITION), nodes.named(count, cell.name + _COUNT)]
        rows = self._statement.add(f"{self._fact.dataset}_ranked", self._from_rows(outputs, grouped=False))
        keys = [nodes.column(rows, key.name) for key in self._keys]
        values = {cell: self._weighed(rows, cell) for cell in cells}
        return nodes.select([*keys, *self._label(), *finish(values)], nodes.table(rows), groups=len(keys))

    def _weighed(self, rows: str, cell: Cell) -> exp.Expr:
        return self._scan.model.forms.fill(
            "SUM(CAST(x AS DOUBLE) * GREATEST(0, 1 - ABS(CAST(place AS DOUBLE) - 1 - from_top * (n - 1))))",
            x=nodes.column(rows, cell.name),
            place=nodes.column(rows, cell.name + _POSITION),
            n=nodes.column(rows, cell.name + _COUNT),
            from_top=nodes.number(1 - (cell.call.percentile or Decimal(0))),
        )

    def _partition(self) -> list[exp.Expr]:
        return [self._key(key.dimension) for key in self._keys]

    def _key(self, dimension: str | None) -> exp.Expr:
        if dimension:
            return self._scan.dimension(dimension)
        if self._readings:
            return nodes.column(self._readings, "bucket")
        assert self._grain
        return self._fact.window.bucket(self._day(), self._grain, self._scan.model.forms)

    def _day(self) -> exp.Expr:
        fact = self._fact
        return self._scan.day(self._scan.model.clock(fact.dataset, fact.time or ""), fact.window.start, fact.window.end)

    def _in_reading(self, day: Callable[[], exp.Expr]) -> list[exp.Expr]:
        first, last = nodes.column(self._readings, "first_day"), nodes.column(self._readings, "last_day")
        return [exp.Between(this=nodes.operand(day()), low=first, high=last)]

    def _label(self) -> list[exp.Expr]:
        return [nodes.named(nodes.text(self._segment.label), self._grouping.keys[-1].name)] if self._segment else []


def _readings(readings: Sequence[Reading], statement: Statement) -> str:
    names, rows = ("bucket", "first_day", "last_day"), [(one.bucket, one.start, one.end) for one in readings]
    if not (forms := statement.model.forms).plans_unions_slowly:
        selects = (nodes.select(map(nodes.named, map(nodes.day, row), names)) for row in rows)
        return statement.add("running_windows", nodes.union_all(selects))
    arrays = [exp.Array(expressions=[nodes.text(day.isoformat()) for day in row]) for row in rows]
    unfolded = nodes.named(exp.Explode(this=exp.Array(expressions=arrays)), "days")
    source = statement.add("running_days", nodes.select([unfolded]))
    days = (forms.fill(f"CAST(x[{place}] AS Nullable(DATE))", x=nodes.column(source, "days")) for place in (1, 2, 3))
    return statement.add("running_windows", nodes.select(map(nodes.named, days, names), nodes.table(source)))
