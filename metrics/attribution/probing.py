"""The queries of one attribution, within a budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.attribution.parts import ZERO, Move
from metrics.definitions import Value
from metrics.figures import Figures
from metrics.query import Filter, MetricQuery, Ranking

Run = Callable[[MetricQuery], Figures]
MOST_QUERIES = 48
MOST_MOVERS = 200  # read of a dimension that has more values than one result holds


@dataclass(frozen=True, slots=True)
class Groups:
    moves: dict[Any, tuple[Move, ...]]  # by stored value, one for each measure
    queries: tuple[str, ...]
    is_cut: bool


class Probe:
    def __init__(self, run: Run) -> None:
        self._run, self._left = run, MOST_QUERIES

    def run(self, request: MetricQuery, **changes: object) -> Figures:
        if not self._left:
            raise refuse(Code.TOO_LARGE, _("One explanation runs at most {count} queries.").format(count=MOST_QUERIES))
        self._left -= 1
        return self._run(request.model_copy(update=changes))

    def groups(self, request: MetricQuery, dimension: str, totals: Sequence[Move]) -> Groups:
        """A comparison leaves out the groups that have no rows any more, so where some are missing they are fetched."""
        figures = self.run(request, group_by=(dimension,))
        moves = {row[0]: _moves(figures, row) for row in figures.rows}
        if figures.truncated or adds_up(list(moves.values()), totals):
            return Groups(moves, (figures.sql,), figures.truncated)
        gone = self._before(request, dimension, figures)
        return Groups(gone.moves | moves, (figures.sql, *gone.queries), gone.is_cut)

    def movers(self, request: MetricQuery, dimension: str, direction: int, largest: Groups) -> Groups:
        """A group that is new has no change to be ranked by, so those come from among the `largest`."""
        ranking = Ranking(on="change", descending=direction > 0, limit=MOST_MOVERS)
        figures = self.run(request, group_by=(dimension,), ranking=ranking)
        new = [(value, moves) for value, moves in largest.moves.items() if moves[0].before is None][:MOST_MOVERS]
        moves = dict(new) | {row[0]: _moves(figures, row) for row in figures.rows}
        queries = (figures.sql, *(largest.queries if new else ()))
        if not (lapsed := [row[0] for row in figures.lapsed]):
            return Groups(moves, queries, True)
        values = tuple(filter_value(value) for value in lapsed if value is not None)
        only = Filter(dimension=dimension, values=values, blank=None in lapsed)
        gone = self._before(request.model_copy(update={"filters": (*request.filters, only)}), dimension, figures)
        return Groups(gone.moves | moves, (*queries, *gone.queries), True)

    def _before(self, request: MetricQuery, dimension: str, compared: Figures) -> Groups:
        """The groups of the earlier period, as if each had gone."""
        earlier = self.run(request, group_by=(dimension,), period=compared.previous_period, comparison=None)
        moves = {row[0]: tuple(Move(exact(cell), None) for cell in row[1:]) for row in earlier.rows}
        return Groups(moves, (earlier.sql,), earlier.truncated)


def filter_value(stored: object) -> Value:
    return stored if isinstance(stored, Value) else str(stored)


def totals_in(figures: Figures) -> tuple[Move, ...]:
    """For each measure of a comparison that has no groups."""
    return _moves(figures, figures.rows[0] if figures.rows else [None] * len(figures.columns))


def adds_up(groups: Sequence[Sequence[Move]], totals: Sequence[Move]) -> bool:
    """In both periods, within the noise of an engine's floats."""
    for at, total in enumerate(totals):
        for side, whole in enumerate(total):
            figures = [group[at][side] or ZERO for group in groups]
            if abs(sum(figures, ZERO) - (whole or ZERO)) * 10**11 > sum(map(abs, figures), ZERO):
                return False
    return True


def exact(cell: object) -> Fraction | None:
    number = None if cell is None else Decimal(str(cell))
    return Fraction(number) if number is not None and number.is_finite() else None


def _moves(figures: Figures, row: Sequence[Any]) -> tuple[Move, ...]:
    def cells(role: str) -> list[Fraction | None]:
        return [exact(cell) for cell, column in zip(row, figures.columns, strict=True) if column.role == role]

    return tuple(map(Move, cells("previous"), cells("value")))
