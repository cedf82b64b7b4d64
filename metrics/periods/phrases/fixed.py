"""Phrases that name a place in the calendar: years, their parts, dates and named periods."""

from dataclasses import dataclass
from datetime import date

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.definitions import NamedPeriod, label_among
from metrics.periods.arithmetic import (
    between,
    finished,
    run_of,
    unit_at,
)
from metrics.periods.calendar import DAY, Grain, Period
from metrics.periods.phrases.base import Derived, Impossible, PartOfYear, Phrase, Setting


@dataclass(frozen=True)
class Year(Phrase):
    number: int

    def days(self, setting: Setting) -> Period:
        return run_of(Grain.YEAR, date(self.number, 1, 1))


@dataclass(frozen=True)
class YearOrAmount(Phrase):
    """The 2024 of "higher than 2024"."""

    year: Year

    def days(self, setting: Setting) -> Period:
        message = _('In "{phrase}", {number} could be a year or an amount.')
        suggestion = _('Write "the year {number}" for the year, or {number:,} for the amount.')
        number = self.year.number
        raise refuse(
            Code.AMBIGUOUS, message.format(phrase=setting.said, number=number), suggestion.format(number=number)
        )


@dataclass(frozen=True)
class FiscalYear(Phrase):
    """Named for the calendar year in which it ends."""

    year: Phrase

    def days(self, setting: Setting) -> Period:
        return setting.fiscal_unit(Grain.YEAR, self.year.days(setting).start)


@dataclass(frozen=True)
class Some(Phrase):
    """The "month" of "month end": which one is left unsaid."""

    unit: Grain

    @property
    def unsaid(self) -> Grain | None:
        return self.unit

    def days(self, setting: Setting) -> Period:
        return setting.frame


@dataclass(frozen=True)
class In(Phrase):
    """March in 2025; Monday in last week."""

    part: Phrase
    whole: Phrase

    @property
    def unsaid(self) -> Grain | None:
        return self.whole.unsaid

    def days(self, setting: Setting) -> Period:
        return self.part.days(setting.inside(finished(self.whole.days(setting))))


@dataclass(frozen=True)
class Month(PartOfYear):
    number: int

    def days(self, setting: Setting) -> Period:
        if not 1 <= self.number <= 12:
            raise Impossible
        first = setting.frame.start  # not January in a fiscal year
        return run_of(Grain.MONTH, Grain.MONTH.shift(first, (self.number - first.month) % 12))


@dataclass(frozen=True)
class Nth(Phrase):
    """`count` units of the frame from the nth on. A negative number counts from the end."""

    unit: Grain
    number: int = 1
    count: int = 1
    of: Grain = Grain.YEAR

    @property
    def unsaid(self) -> Grain | None:
        return self.of

    def days(self, setting: Setting) -> Period:
        frame = setting.frame
        if self.unit is Grain.WEEK and (self.count == 1 or frame.unit is Grain.YEAR):
            return self._week(setting)
        period = self._counted(frame)
        if period.start < frame.start or period.end > frame.end:
            raise Impossible
        if self.unit.first_day(period.start) == period.start:
            return period
        return between(period.start, period.end)

    def _counted(self, frame: Period) -> Period:
        if self.number < 0:
            return run_of(self.unit, self.unit.shift(frame.end + DAY, self.number * self.count), self.count)
        return run_of(self.unit, self.unit.shift(frame.start, self.number - 1), self.count)

    def _week(self, setting: Setting) -> Period:
        """A year's weeks are ISO weeks. For a month's, some count that way and some from its first day."""
        frame = setting.frame
        first, last = Grain.WEEK.first_day(frame.start + 3 * DAY), Grain.WEEK.last_day(frame.end - 3 * DAY)
        week = self._counted(Period(start=first, end=last))
        if week.start < first or week.end > last:
            raise Impossible
        return week if frame.unit is Grain.YEAR else setting.agreed(week, self._counted(frame))


@dataclass(frozen=True)
class Half(PartOfYear):
    number: int

    def days(self, setting: Setting) -> Period:
        frame = setting.frame
        if self.number not in (1, 2) or 31 < frame.days < 365 or frame.days < 28:
            raise Impossible
        if frame.days <= 31:
            return (DaysOfMonth(1, 15) if self.number == 1 else DaysOfMonth(16)).days(setting)
        return run_of(Grain.MONTH, Grain.MONTH.shift(frame.start, 6 * (self.number - 1)), 6)


@dataclass(frozen=True)
class DaysOfMonth(Phrase):
    first: int
    last: int | None = None  # None is the month's last day

    @property
    def unsaid(self) -> Grain | None:
        return Grain.MONTH

    def days(self, setting: Setting) -> Period:
        month = setting.frame
        return between(month.start.replace(day=self.first), month.start.replace(day=self.last or month.end.day))


@dataclass(frozen=True)
class Date(Phrase):
    month: Phrase | int
    day: int
    year: Phrase | None = None

    @property
    def _phrase(self) -> Phrase:
        month = Month(self.month) if isinstance(self.month, int) else self.month
        return In(Nth(Grain.DAY, self.day, of=Grain.MONTH), In(month, self.year) if self.year else month)

    @property
    def unsaid(self) -> Grain | None:
        return self._phrase.unsaid

    def days(self, setting: Setting) -> Period:
        return self._phrase.days(setting)


@dataclass(frozen=True)
class EitherOrder(Phrase):
    """03/04/2025: a day and a month, in whichever order can be a date."""

    one: int
    other: int
    year: Phrase | None = None

    @property
    def unsaid(self) -> Grain | None:
        return None if self.year else Grain.YEAR

    def days(self, setting: Setting) -> Period:
        month_first, day_first = Date(self.one, self.other, self.year), Date(self.other, self.one, self.year)
        if max(self.one, self.other) > 12:
            return (day_first if self.one > 12 else month_first).days(setting)
        return setting.agreed(month_first.days(setting), day_first.days(setting))


@dataclass(frozen=True)
class Around(Derived):
    """The week of 10 March."""

    unit: Grain

    def days(self, setting: Setting) -> Period:
        return unit_at(self.unit, self.of.days(setting).start)


@dataclass(frozen=True)
class Whole(Derived):
    """今年全年: all of it, not the part to date."""

    def days(self, setting: Setting) -> Period:
        return finished(self.of.days(setting))


@dataclass(frozen=True)
class Named(PartOfYear):
    period: NamedPeriod

    def days(self, setting: Setting) -> Period:
        year = setting.frame.start.year
        if year not in self.period.dates:
            raise self.undated(year)
        return between(*self.period.dates[year])

    def undated(self, year: int) -> Refusal:
        message = _("{name} has no dates for {year}.").format(name=label_among(self.period.names, ""), year=year)
        return refuse(Code.UNANSWERABLE, message, _("Give the dates, or ask a data owner to add them."))
