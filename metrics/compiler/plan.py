"""The plan that stands between a request and its SQL: which rows are aggregated how, and what the result holds."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from metrics.compiler.calculations import Calculation, Leaf
from metrics.compiler.days.windows import Window
from metrics.compiler.expressions.aggregates import Call
from metrics.compiler.expressions.fragments import Fragment
from metrics.figures import Output
from metrics.query import TIME, Filter, MetricQuery, Segment

Side = Literal["current", "previous", "total"]


class Extra(StrEnum):
    """Columns that a statement uses between its steps. No key or figure is given one of these names."""

    START = "unit_start"
    IS_CURRENT = "is_current_period"
    POSITION = "row_position"
    PLACE_WITH_TIES = "last_tied_position"  # follows the result's own columns wherever a ranking has a limit


@dataclass(frozen=True, slots=True)
class Fact:
    """A set of rows. Aggregates over the same set are computed in one pass."""

    dataset: str
    filter: Fragment | None
    time: str | None
    window: Window
    side: Side
    is_balance: bool = False
    by_day: bool = False  # each day is aggregated alone, and the days are then added up
    ranked: bool = False  # for percentiles that the engine cannot compute itself
    one_row_each: bool = False  # the stored figures must not be added to one another


@dataclass(frozen=True, slots=True)
class Cell:
    """One aggregate call over one fact, and the name of the column that holds it."""

    name: str
    fact: Fact
    call: Call


@dataclass(frozen=True, slots=True)
class Grouping:
    """Facts that are aggregated at one grain and put side by side."""

    keys: tuple[Output, ...]  # the time bucket, dimensions, then the segment
    segments: tuple[Segment, ...]
    filters: tuple[Filter, ...]
    cells: dict[tuple[Leaf, Side], tuple[Cell, ...]]  # one for each of the leaf's calls

    @property
    def facts(self) -> dict[Fact, list[Cell]]:
        facts: dict[Fact, dict[Cell, None]] = {}
        for cells in self.cells.values():
            for cell in cells:
                facts.setdefault(cell.fact, {})[cell] = None
        return {fact: list(cells) for fact, cells in facts.items()}


@dataclass(frozen=True, slots=True)
class Figure:
    """A measure, with its columns in the result."""

    calculation: Calculation
    value: Output
    previous: Output | None
    growth: Output | None
    share: Output | None

    @property
    def outputs(self) -> tuple[Output, ...]:
        return tuple(filter(None, (self.value, self.previous, self.growth, self.share)))


@dataclass(frozen=True, slots=True)
class Plan:
    request: MetricQuery
    figures: tuple[Figure, ...]
    parts: Grouping
    totals: Grouping | None  # the denominators of shares, unless they are simply the sum of the parts

    @property
    def outputs(self) -> tuple[Output, ...]:
        return (*self.parts.keys, *(output for figure in self.figures for output in figure.outputs))

    def keys_among(self, groups: tuple[str, ...]) -> tuple[Output, ...]:
        return keys_among(self.parts.keys, groups)


def keys_among(keys: tuple[Output, ...], groups: tuple[str, ...]) -> tuple[Output, ...]:
    return tuple(key for key in keys if (TIME if key.role == "time" else key.dimension) in groups)
