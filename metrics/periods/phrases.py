"""What phrases that name days mean, whatever their language. The grammar builds these values."""

from dataclasses import dataclass
from datetime import date

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.definitions import NamedPeriod, label_among
from metrics.periods.arithmetic import between, finished, months_from, moved, run_of, so_far, unit_at
from metrics.periods.calendar import DAY, Grain, Period
from metrics.periods.spans import PeriodContext


class Impossible(Exception):
    """The calendar has no such day, week or month."""


@dataclass(frozen=True, slots=True)
class Setting:
    """What a phrase is read against."""

    context: PeriodContext
    said: str  # the whole phrase, for messages
    frame: Period  # stands in for what the phrase leaves unsaid: the year of a bare "March"
    reference: Period | None = None  # another period in the question, or else the one under discussion

    @property
    def today(self) -> date:
        return self.context.today

    def inside(self, frame: Period) -> "Setting":
        return Setting(self.context, self.said, frame, self.reference)

    def ambiguous(self, one: Period, other: Period) -> Refusal:
        message = _('"{phrase}" could mean {one} or {other}.')
        message = message.format(phrase=self.said, one=_written(one), other=_written(other))
        return refuse(Code.AMBIGUOUS, message, _("Say which dates you mean."))

    def agreed(self, one: Period, other: Period) -> Period:
        """The period that two readings give, if they give the same days."""
        if (one.start, one.end) != (other.start, other.end):
            raise self.ambiguous(one, other)
        return one

    def fiscal_unit(self, unit: Grain, day: date) -> Period:
        """The fiscal year or quarter that holds a day."""
        first_month = self.context.fiscal_year_start
        if first_month is None:
            message = _('"{phrase}" needs a fiscal year, and none is defined for this data.').format(phrase=self.said)
            raise refuse(Code.UNANSWERABLE, message, _("Give calendar dates instead."))
        months = 12 if unit is Grain.YEAR else 3
        return months_from(Grain.MONTH.shift(day.replace(day=1), -((day.month - first_month) % months)), months)


def _written(period: Period) -> str:
    if period.days == 1:
        return period.start.isoformat()
    return _("{start} to {end}").format(start=period.start, end=period.end)


class Phrase:
    @property
    def unsaid(self) -> Grain | None:
        """The unit that must come from elsewhere: the year for "March", the week for "Monday"."""
        return None

    def days(self, setting: Setting) -> Period:
        raise NotImplementedError


class PartOfYear(Phrase):
    @property
    def unsaid(self) -> Grain | None:
        return Grain.YEAR


@dataclass(frozen=True)
class Year(Phrase):
    number: int

    def days(self, setting: Setting) -> Period:
        return run_of(Grain.YEAR, date(self.number, 1, 1))


@dataclass(frozen=True)
class FiscalYear(Phrase):
    """Named for the calendar year in which it ends."""

    year: Phrase

    def days(self, setting: Setting) -> Period:
        return setting.fiscal_unit(Grain.YEAR, self.year.days(setting).start)


@dataclass(frozen=True)
class Current(Phrase):
    """This week, last month, three days ago: the unit `count` steps from today's, in the direction of `offset`."""

    unit: Grain
    offset: int = 0
    count: int = 1
    fiscal: bool = False

    def days(self, setting: Setting) -> Period:
        day = self.unit.shift(setting.today, self.offset * self.count)
        return so_far(setting.fiscal_unit(self.unit, day) if self.fiscal else unit_at(self.unit, day), setting.today)


@dataclass(frozen=True)
class Recent(Phrase):
    """The last N whole units. A single week, month or year is that long a time, ending yesterday."""

    unit: Grain
    count: int = 1
    with_today: bool = False

    def days(self, setting: Setting) -> Period:
        end = setting.today + DAY if self.with_today else setting.today
        if self.count == 1:
            start = self.unit.shift(end, -1)
            return run_of(Grain.DAY, start, (end - start).days)
        first = self.unit.shift(self.unit.first_day(setting.today), self.with_today - self.count)
        return so_far(run_of(self.unit, first, self.count), setting.today)


@dataclass(frozen=True)
class Coming(Phrase):
    unit: Grain
    count: int = 1

    def days(self, setting: Setting) -> Period:
        return run_of(self.unit, self.unit.last_day(setting.today) + DAY, self.count)


@dataclass(frozen=True)
class Preceding(Phrase):
    """The N whole units before the period under discussion, or else before today."""

    unit: Grain
    count: int = 1

    def days(self, setting: Setting) -> Period:
        day = setting.reference.start if setting.reference else setting.today
        return run_of(self.unit, self.unit.shift(self.unit.first_day(day), -self.count), self.count)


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
        if self.unit is Grain.WEEK and self.count == 1:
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
class InFiscalYear(Phrase):
    """Fiscal Q1, of a year or else the latest that has begun."""

    part: Phrase
    whole: Phrase | None = None

    def days(self, setting: Setting) -> Period:
        if self.whole:
            return In(self.part, FiscalYear(self.whole)).days(setting)
        this, last = (In(self.part, Current(Grain.YEAR, offset, fiscal=True)).days(setting) for offset in (0, -1))
        return this if this.start <= setting.today else last


@dataclass(frozen=True)
class Stepped(Phrase):
    """上周一: a part of the week or year that is `offset` from today's."""

    part: Phrase
    offset: int

    def days(self, setting: Setting) -> Period:
        return In(self.part, Current(self.part.unsaid or Grain.YEAR, self.offset)).days(setting)


@dataclass(frozen=True)
class Neighbouring(Phrase):
    """Last Friday, next March: the nearest one to some people, that of last week or next year to others."""

    part: Phrase
    offset: int

    def days(self, setting: Setting) -> Period:
        this, other = (Stepped(self.part, offset).days(setting) for offset in (0, self.offset))
        is_nearer = this.end < setting.today if self.offset < 0 else this.start > setting.today
        return setting.agreed(this, other) if is_nearer else other


@dataclass(frozen=True)
class FirstOrLast(Phrase):
    """前三个月: the first three of the year, or the three before this one."""

    unit: Grain
    count: int

    def days(self, setting: Setting) -> Period:
        preceding = Preceding(self.unit, self.count).days(setting)
        first = run_of(self.unit, Grain.YEAR.first_day(preceding.end), self.count)
        return preceding if first.end.year > first.start.year else setting.agreed(first, preceding)


@dataclass(frozen=True)
class Around(Phrase):
    """The week of 10 March."""

    unit: Grain
    of: Phrase

    @property
    def unsaid(self) -> Grain | None:
        return self.of.unsaid

    def days(self, setting: Setting) -> Period:
        return unit_at(self.unit, self.of.days(setting).start)


@dataclass(frozen=True)
class Whole(Phrase):
    """今年全年: all of it, not the part to date."""

    of: Phrase

    @property
    def unsaid(self) -> Grain | None:
        return self.of.unsaid

    def days(self, setting: Setting) -> Period:
        return finished(self.of.days(setting))


@dataclass(frozen=True)
class InYear(Phrase):
    """去年今天, 2024年同期, 2024 YTD: a period carried into another year. With no `part`, the one under discussion."""

    year: Phrase
    part: Phrase | None = None

    def days(self, setting: Setting) -> Period:
        if self.part:
            period = self.part.days(setting)
        else:
            period = setting.reference or Current(Grain.YEAR).days(setting)
        if isinstance(self.part, Current) and self.part.unit is not Grain.YEAR:
            period = finished(period)
        return moved(period, Grain.YEAR, self.year.days(setting).start.year - period.start.year)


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
