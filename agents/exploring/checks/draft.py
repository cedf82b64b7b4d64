"""A model's query while it is being checked, and what a check can say about it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from sqlglot import exp

from agents.exploring.expectations import Expectations, Total
from agents.exploring.layout import Layout, Place
from agents.exploring.reading.arithmetic import value_of
from agents.exploring.reading.figures import Figure, figures_of
from agents.exploring.reading.flow import Flow
from agents.exploring.reading.grain import Spread, spreads
from agents.exploring.reading.logic import atoms
from agents.exploring.state import WordReading
from metadata.problems import Code, Problem


@dataclass(frozen=True, slots=True)
class Probe:
    """A question for the data: the problem stands if the query gives a row or, with `wants_a_row`, none."""

    query: exp.Select
    problem: Problem
    wants_a_row: bool = False
    needs_proof: bool = True  # the problem also stands if the source cannot tell in time


Findings = Iterator[Problem | Probe]


def fault(check: str, message: str, fix: str) -> Problem:
    """The asker may be shown the message. The fix is for the model alone, and so stays in English."""
    return Problem(Code.INVALID, message, fix, path=(check,))


@dataclass(frozen=True)
class Draft:
    flow: Flow
    layout: Layout
    expected: Expectations
    readings: tuple[WordReading, ...] = ()

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_of(self.flow)

    @cached_property
    def spreads(self) -> dict[int, list[Spread]]:
        return {block.id: spreads(block, self.layout) for block in self.flow.blocks.values()}

    @cached_property
    def tests(self) -> list[exp.Expr]:
        """Every single test by which rows or groups are chosen."""
        conditions = [test.condition for block in self.flow.blocks.values() for test in block.tests]
        conditions += (c for figure in self.figures for c in (*figure.own_conditions, *figure.block.having))
        return list(dict.fromkeys(atom for condition in conditions for atom in atoms(condition)))

    @cached_property
    def places(self) -> set[Place]:
        return {place for expression in self.flow.expressions for place in places_in(expression)}

    @cached_property
    def explained(self) -> set[Place]:
        """The columns that the model says stand for words of the question."""
        uses = (use for reading in (*self.readings, *self.expected.kept) for use in reading.uses)
        return {place for use in uses for place in self.places if names(use, *place)}

    def value(self, node: exp.Expr) -> Fraction:
        return value_of(node, self.layout, self._counted)

    @cached_property
    def matches(self) -> dict[Total, list[Figure]]:
        """The figures that compute each total, whatever their conditions."""
        return {total: self._matching(total) for total in self.expected.totals}

    def _matching(self, total: Total) -> list[Figure]:
        value = self.value(total.call)
        over = [f for f in self.figures if any(u.table and u.table.full_name == total.table for u in f.block.units)]
        found = [figure for figure in over if figure.call and self.value(figure.call) == value]
        return found or [figure for figure in over if total.may_be_a_noun and not figure.call]

    def _counted(self, call: exp.Expr) -> str:
        if "table" in call.meta:
            return str(call.meta["table"])
        found = self.spreads.get(call.meta.get("block", -1))
        return found[0].home.table.full_name if found and found[0].home.table else ""


def places_in(node: exp.Expr) -> set[Place]:
    return {(column.table, column.name) for column in node.find_all(exp.Column)}


def names(use: str, table: str, column: str = "") -> bool:
    """Whether the model's `use` is this table or column, with or without what qualifies it."""
    written = use.replace('"', "").replace("`", "").casefold()
    return f".{table}{'.' * bool(column)}{column}".casefold().endswith(f".{written}")
