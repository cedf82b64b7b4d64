"""Puts separately aggregated facts side by side, and works the figures out from them.

Facts are stacked with UNION ALL and grouped again. Unlike a join, that keeps NULL groups, and needs no FULL JOIN.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial

from sqlglot import exp

from metrics.compiler import nodes
from metrics.compiler.calculations import Calculation, Derived, Leaf
from metrics.compiler.days.windows import Window
from metrics.compiler.expressions.arithmetic import Nature, divide, nature_of, with_true_division
from metrics.compiler.expressions.fragments import TYPES
from metrics.compiler.plan import Cell, Extra, Fact, Grouping, Side
from metrics.compiler.sql.facts import FactQuery, Values
from metrics.compiler.sql.scans import Statement
from metrics.compiler.sql.series import is_one_pass, select_series
from metrics.formulas import Operand
from metrics.periods.calendar import Grain

Wanted = Sequence[tuple[str, Calculation, Side]]  # the name of each column, and what goes into it


class GroupingQuery:
    def __init__(self, statement: Statement, grouping: Grouping, grain: Grain | None) -> None:
        self._statement, self._grouping, self._facts = statement, grouping, grouping.facts
        self._time = next((key for key in grouping.keys if key.role == "time"), None)
        self._grain = grain if self._time else None
        self._source = ""

    def select(self, wanted: Wanted) -> exp.Select:
        """The keys and the wanted figures, with one row for each group that has facts in the present period."""
        (fact, cells), *others = self._facts.items()
        counts_days = self._grain and any(leaf.is_daily_average for leaf, _side in self._grouping.cells)
        if not (others or counts_days or self._grouping.segments):
            query = FactQuery(self._statement, self._grouping, fact, None, self._grain)
            return query.aggregated(cells, partial(self._figures, wanted))
        if self._grain and is_one_pass(self._grouping):
            return select_series(self._statement, self._grouping, self._grain, partial(self._figures, wanted))
        return self._stacked(wanted) if self._grouping.keys else self._paired(wanted)

    def lapsed(self, wanted: Wanted) -> exp.Select:
        """The same for the groups that have facts only in the earlier period."""
        return self._stacked(wanted, in_present=False)

    def _paired(self, wanted: Wanted) -> exp.Select:
        """With no groups each fact is one row."""
        parts = list(self._parts())
        values: Values = {cell: nodes.column(name, cell.name) for name, fact in parts for cell in self._facts[fact]}
        joins = [nodes.cross_join(name) for name, _fact in parts[1:]]
        return nodes.select(self._figures(wanted, values), nodes.table(parts[0][0]), joins=joins)

    def _stacked(self, wanted: Wanted, *, in_present: bool = True) -> exp.Select:
        parts = list(self._parts())
        cells = [cell for own in self._facts.values() for cell in own]
        compares = any(fact.side == "previous" for fact in self._facts)
        branches = (self._branch(name, fact, cells, compares) for name, fact in parts)
        source = parts[0][0] if len(parts) == 1 else self._statement.add("stacked", nodes.union_all(branches))
        self._source, regroups = source, len(self._facts) > 1
        values: Values = {cell: nodes.column(source, cell.name) for cell in cells}
        if regroups:
            values = {cell: exp.Max(this=value) for cell, value in values.items()}
        keys = [nodes.column(source, key.name) for key in self._grouping.keys]
        outputs = [*keys, *self._figures(wanted, values)]
        query = nodes.select(outputs, nodes.table(source), groups=len(keys) if regroups else 0)
        if compares:
            has_facts_now = exp.Max(this=nodes.column(source, Extra.IS_CURRENT))
            nodes.having(query, nodes.compare(has_facts_now, "eq", nodes.number(int(in_present))))
        return query

    def _parts(self) -> Iterator[tuple[str, Fact]]:
        """A CTE for each fact in each segment."""
        for fact, cells in self._facts.items():
            for segment in self._grouping.segments or (None,):
                query = FactQuery(self._statement, self._grouping, fact, segment, self._grain)
                name = f"{fact.dataset}_{'figures' if fact.side == 'current' else fact.side}"
                yield self._statement.add(name, query.aggregated(cells, _each_by_name)), fact

    def _branch(self, name: str, fact: Fact, cells: list[Cell], compares: bool) -> exp.Select:
        outputs: list[exp.Expr] = [nodes.column(name, key.name) for key in self._grouping.keys]
        for cell in cells:
            outputs.append(nodes.column(name, cell.name) if cell.fact == fact else self._gap(cell))
        if compares:
            outputs.append(nodes.named(nodes.number(int(fact.side == "current")), Extra.IS_CURRENT))
        return nodes.select(outputs, nodes.table(name))

    def _gap(self, cell: Cell) -> exp.Expr:
        if not self._statement.model.forms.needs_typed_nulls:
            return nodes.named(exp.Null(), cell.name)
        kind = cell.call.sql.kind
        narrowest = exp.DType.INT if kind.is_number else TYPES.get(kind, exp.DType.INT)
        return nodes.named(nodes.cast(exp.Null(), narrowest), cell.name)

    def _figures(self, wanted: Wanted, values: Values) -> list[exp.Expr]:
        return [
            nodes.named(self._unless_unread(self._figure(calculation, side, values), calculation), name)
            for name, calculation, side in wanted
        ]

    def _figure(self, calculation: Calculation, side: Side, values: Values) -> exp.Expr:
        if isinstance(calculation, Leaf):
            return self._leaf(calculation, side, values)

        def operand(column: exp.Column) -> exp.Expr:
            return self._figure(calculation.operands[Operand.of(column)], side, values)

        formula = _with_absent_as_zero(calculation.formula, calculation)
        return _filled(with_true_division(formula, self._statement.model.forms), operand)

    def _leaf(self, leaf: Leaf, side: Side, values: Values) -> exp.Expr:
        cells = self._grouping.cells[leaf, side]

        def value(column: exp.Column) -> exp.Expr:
            cell = cells[int(column.name)]
            may_be_absent = (len(self._facts) > 1 and self._grouping.keys) or cell.fact.by_day
            found = nodes.clone(values[cell])
            return nodes.or_zero(found) if cell.call.is_count and may_be_absent else found

        figure = _filled(leaf.aggregate.arithmetic, value)
        if leaf.is_daily_average and self._grain is not Grain.DAY:
            return divide(figure, self._days(cells[0].fact.window))
        return figure

    def _unless_unread(self, figure: exp.Expr, calculation: Calculation) -> exp.Expr:
        """No rows can count as 0, but not in a bucket that lies past the days that were read for the figure."""
        is_null_anyway = isinstance(calculation, Leaf) and not any(c.is_count for c in calculation.aggregate.calls)
        if is_null_anyway or not (self._grain and self._time):
            return figure
        ends = {
            leaf: cells[0].fact.window.end or date.max
            for (leaf, side), cells in self._grouping.cells.items()
            if side != "previous"
        }
        end = min(ends[leaf] for leaf in calculation.leaves())
        if isinstance(calculation, Derived) and calculation.is_shortfall and self._source:
            end = min(end, self._statement.today)  # a month that has not begun has missed nothing
        if self._grain.first_day(max(ends.values())) <= end:
            return figure
        is_later = nodes.compare(nodes.column(self._source, self._time.name), "gt", nodes.day(end))
        return nodes.case([(is_later, exp.Null())], figure)

    def _days(self, window: Window) -> exp.Expr:
        if not (self._grain and self._time):
            return nodes.number(window.length)
        buckets: dict[int, list[exp.Expr]] = {}
        for bucket, days in window.days_by_bucket(self._grain).items():
            buckets.setdefault(days, []).append(nodes.day(bucket))
        usual = max(buckets, key=lambda days: len(buckets[days]))
        others = [
            (nodes.among(nodes.column(self._source, self._time.name), starts), nodes.number(days))
            for days, starts in buckets.items()
            if days != usual
        ]
        return nodes.case(others, nodes.number(usual)) if others else nodes.number(usual)


def _each_by_name(values: Values) -> list[exp.Expr]:
    return [nodes.named(value, cell.name) for cell, value in values.items()]


def _filled(arithmetic: exp.Expr, fill: Callable[[exp.Column], exp.Expr]) -> exp.Expr:
    def swap(node: exp.Expr) -> exp.Expr | None:
        if not isinstance(node, exp.Column):
            return None
        return nodes.operand(fill(node)) if isinstance(node.parent, exp.Binary | exp.Neg) else fill(node)

    return nodes.clone(arithmetic, swap)


def _with_absent_as_zero(formula: exp.Expr, calculation: Derived) -> exp.Expr:
    """Sales less refunds is sales where nothing was refunded. Only where neither has rows is it NULL."""

    def nature(column: exp.Column) -> Nature:
        operand = calculation.operands[Operand.of(column)]
        is_level = any(leaf.is_balance or leaf.choice.caliber.whole_period for leaf in operand.leaves())
        return Nature.OTHER if is_level else operand.nature

    def swap(node: exp.Expr) -> exp.Expr | None:
        if not isinstance(node, exp.Add | exp.Sub) or nature_of(node, nature) is Nature.OTHER:
            return None
        total = _filled(node, lambda term: nodes.or_zero(nodes.clone(term)))
        terms = node.find_all(exp.Column, bfs=False)
        return nodes.case([(nodes.any_of(nodes.not_null(nodes.clone(term)) for term in terms), total)])

    return nodes.clone(formula, swap)
