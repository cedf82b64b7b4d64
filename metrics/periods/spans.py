"""What the period grammar is told, and what it finds."""

from dataclasses import dataclass
from datetime import date

from metadata.problems import Problem
from metrics.definitions import NamedPeriod
from metrics.periods.arithmetic import between
from metrics.periods.calendar import EARLIEST, Grain, Period


@dataclass(frozen=True, slots=True)
class PeriodContext:
    today: date
    year: int | None = None  # the year under discussion, in a follow-up
    previous: Period | None = None  # the period under discussion, in a follow-up
    fiscal_year_start: int | None = None  # a month
    named: tuple[NamedPeriod, ...] = ()


@dataclass(frozen=True, slots=True)
class Shift:
    """How far before some other period: 去年同期 is one year."""

    unit: Grain | None  # None is that period's own length, as in 上期
    count: int = 1


@dataclass(frozen=True, slots=True)
class PeriodSpan:
    """A phrase that names days. It has a `problem`, or is `all_time`, or has a `period`, a `relative` or both.

    Beside `relative`, `period` is what the phrase means when the question names no other period. It is None only for
    "the previous period" with none under discussion, and where that meaning is a `problem`.
    """

    start: int
    end: int
    period: Period | None = None
    problem: Problem | None = None
    relative: Shift | None = None
    vague: bool = False  # 最近: `period` is a default that the answer must state
    is_point: bool = False  # 月底, as of X: `period` is one day, the date of a balance
    within: Period | None = None  # for a point or an open start, the period that was named: March, in "end of March"
    open_start: bool = False  # 截至X, before X: all days through `period`, which is only the last of them
    all_time: bool = False
    year_given: bool = True  # False where the year was inferred

    @property
    def days(self) -> Period | None:
        """The days to count, or those at whose end a balance is taken."""
        if self.period and self.open_start:
            return Period(start=EARLIEST, end=self.period.end)
        return (self.within if self.is_point else None) or self.period

    def ending(self, previous: Period | None) -> Period | None:
        """After "this month", "through yesterday" keeps the month's start."""
        if self.open_start and self.period and previous and EARLIEST < previous.start <= self.period.end:
            return between(previous.start, self.period.end)
        return None
