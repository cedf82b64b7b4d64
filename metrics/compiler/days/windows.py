"""The days that a figure is read from, and how an earlier period's days line up with the present one's."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.compiler import nodes
from metrics.compiler.engines import Forms
from metrics.compiler.expressions.clocks import bucket
from metrics.periods.calendar import DAY, MONTHS_IN, Grain, Period

MOST_DAYS = 36_600


@dataclass(frozen=True, slots=True)
class Offset:
    """How far back the earlier period lies."""

    count: int
    unit: Grain  # days or months

    @classmethod
    def of(cls, count: int, unit: Grain) -> "Offset":
        if unit in MONTHS_IN:
            return cls(count * MONTHS_IN[unit], Grain.MONTH)
        return cls(count * (7 if unit is Grain.WEEK else 1), Grain.DAY)

    @classmethod
    def between(cls, earlier: Period, later: Period) -> "Offset":
        """In months where both begin on the same day of a month, unless they were given in weeks or days."""
        if earlier.start.day != later.start.day or later.unit in (Grain.DAY, Grain.WEEK):
            return cls((later.start - earlier.start).days, Grain.DAY)
        return cls(months_between(earlier.start, later.start), Grain.MONTH)

    def back(self, day: date, *, to_month_end: bool = False) -> date:
        """With `to_month_end`, a month's last day stays a month's last day."""
        try:
            earlier = self.unit.shift(day, -self.count)
        except (OverflowError, ValueError):
            earlier = date.min
        if not 1000 <= earlier.year <= 9000:
            raise refuse(Code.INVALID, _("The period to compare with is too far away."))
        if to_month_end and self.unit is Grain.MONTH and is_month_end(day):
            return Grain.MONTH.last_day(earlier)
        return earlier

    def forward(self, day: date) -> date:
        return self.unit.shift(day, self.count)


@dataclass(frozen=True, slots=True)
class Reading:
    """One point of a running total: its bucket, and the days that it adds up."""

    bucket: date
    start: date
    end: date


@dataclass(frozen=True, slots=True)
class Window:
    start: date | None = None
    end: date | None = None
    offset: Offset | None = None  # in a series: moves each day to its place in the present period
    skipped: tuple[date, ...] = ()  # days with no place there, such as 29 February
    closing_days: tuple[date, ...] | None = None  # for a balance: the only days that are read
    readings: tuple[Reading, ...] = ()  # for a running total's series

    @property
    def span(self) -> tuple[date, date]:
        """The first and last day, of a window that is known to have both."""
        assert self.start and self.end
        return self.start, self.end

    @property
    def length(self) -> int:
        return (self.span[1] - self.span[0]).days + 1

    def days(self) -> Iterator[date]:
        if self.length > MOST_DAYS:
            raise refuse(Code.TOO_LARGE, _("The period is too long."))
        return (self.span[0] + DAY * position for position in range(self.length))

    def days_by_bucket(self, grain: Grain) -> Counter[date]:
        placed = (self.offset.forward(day) if self.offset else day for day in self.days() if day not in self.skipped)
        return Counter(map(grain.first_day, placed))

    def bucket(self, day: exp.Expr, grain: Grain, forms: Forms) -> exp.Expr:
        if self.offset is None:
            return bucket(day, grain, forms)
        count = nodes.number(self.offset.count)
        if grain in MONTHS_IN:
            return forms.fill(forms.add_months_to_first or forms.add_months, x=bucket(day, grain, forms), n=count)
        form = forms.add_months if self.offset.unit is Grain.MONTH else forms.add_days
        return bucket(forms.fill(form, x=day, n=count), grain, forms)


def is_month_end(day: date) -> bool:
    return (day + DAY).day == 1


def months_between(earlier: date, later: date) -> int:
    return (later.year - earlier.year) * 12 + later.month - earlier.month


def whole_months(period: Period) -> int | None:
    """How many months the period is once finished, if it is whole months."""
    end = period.whole_end
    return months_between(period.start, end) + 1 if period.start.day == 1 and is_month_end(end) else None
