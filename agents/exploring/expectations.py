"""What code knows that the SQL has to hold, before any is written."""

from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from agents.dispatching.recognition import Recognition
from agents.exploring.state import WordReading
from metrics.compiler.days.windows import Window
from metrics.figures import Choice
from metrics.periods.calendar import Period
from metrics.query import MetricQuery


@dataclass(frozen=True, eq=False)
class Total:
    """One aggregate call of a caliber. Its expressions, like all here, are over stored tables."""

    choice: Choice
    table: str
    call: exp.Expr
    filters: tuple[exp.Expr, ...]
    may_be_a_noun: bool = False  # "orders" also names the rows themselves


@dataclass(frozen=True, eq=False)
class Formula:
    """How a figure that was asked for is computed from its totals."""

    choice: Choice
    expression: exp.Expr  # each aggregate call has its table in `meta["table"]`


@dataclass(frozen=True, eq=False)
class Member:
    words: str
    options: tuple[exp.Expr, ...]  # any one of these conditions says it
    window: Window | None = None  # for a period: its days, which another time column could be held to as well


@dataclass(frozen=True, eq=False)
class Demand:
    """Rows have to be those of one of the members, such as two regions or two months."""

    members: tuple[Member, ...]
    total: Total | None = None  # set where it binds only that total: each caliber has its own time column

    @property
    def is_period(self) -> bool:
        return self.members[0].window is not None


@dataclass(frozen=True, eq=False)
class Split:
    """A breakdown that the result has to show."""

    label: str
    options: tuple[exp.Expr, ...]


@dataclass(frozen=True, eq=False)
class Expectations:
    recognition: Recognition
    in_force: MetricQuery
    today: date
    choices: tuple[Choice, ...] = ()
    formulas: tuple[Formula, ...] = ()
    totals: tuple[Total, ...] = ()
    demands: tuple[Demand, ...] = ()
    splits: tuple[Split, ...] = ()
    mentioned: frozenset[tuple[str, str]] = frozenset()  # the columns of the dimensions that the question names
    periods: tuple[Period, ...] = ()  # as the answer states them
    is_compared: bool = False
    kept: tuple[WordReading, ...] = ()  # from the turn that this one follows
    earlier_numbers: frozenset[str] = frozenset()  # in that turn's SQL, such as its LIMIT
    notes: tuple[str, ...] = ()

    @property
    def conditions(self) -> list[exp.Expr]:
        options = (option for demand in self.demands for member in demand.members for option in member.options)
        return [*options, *(condition for total in self.totals for condition in total.filters)]

    @property
    def columns(self) -> list[tuple[str, str]]:
        """Every (table, column) that is called for, those of the calibers first."""
        splits = (split.options[0] for split in self.splits)
        nodes = (*(total.call for total in self.totals), *self.conditions, *splits)
        return list(dict.fromkeys((c.table, c.name) for node in nodes for c in node.find_all(exp.Column)))

    @property
    def tables(self) -> list[str]:
        return list(dict.fromkeys([*(total.table for total in self.totals), *(table for table, _c in self.columns)]))
