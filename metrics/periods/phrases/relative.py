"""Phrases that count from today, or from another period."""

from dataclasses import dataclass

from metrics.periods.arithmetic import (
    finished,
    holds,
    is_longer,
    is_shorter,
    middle_of_first_unit,
    moved,
    run_of,
    so_far,
    unit_at,
)
from metrics.periods.calendar import DAY, EARLIEST, Grain, Period
from metrics.periods.phrases.base import Derived, Impossible, Phrase, Setting
from metrics.periods.phrases.fixed import FiscalYear, In, Nth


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


class ThatOrCurrent(Current):
    """当月: the month under discussion, or else this one."""

    def days(self, setting: Setting) -> Period:
        previous = setting.context.previous
        return previous if previous and (previous.unit, previous.units) == (self.unit, 1) else super().days(setting)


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
class Lately(Phrase):
    def days(self, setting: Setting) -> Period:
        return run_of(Grain.DAY, setting.today - 30 * DAY, 30)


@dataclass(frozen=True)
class AllTime(Phrase):
    pass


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
class Preceding(Phrase):
    """The N whole units before the period under discussion, or else before today."""

    unit: Grain
    count: int = 1

    def days(self, setting: Setting) -> Period:
        day = setting.reference.start if setting.reference else setting.today
        return run_of(self.unit, self.unit.shift(self.unit.first_day(day), -self.count), self.count)


@dataclass(frozen=True)
class Opening(Phrase):
    """The first 10 days: of the period under discussion, without which it is no period."""

    unit: Grain
    count: int = 1

    def fits(self, period: Period | None) -> bool:
        return period is not None and period.start > EARLIEST and is_longer(period, self.unit, self.count)

    def days(self, setting: Setting) -> Period:
        assert setting.context.previous
        return Nth(self.unit, count=self.count).days(setting.inside(finished(setting.context.previous)))


@dataclass(frozen=True)
class FirstOrLast(Phrase):
    """前三个月: the first three of the year or of the period under discussion, or the three before."""

    unit: Grain
    count: int

    def days(self, setting: Setting) -> Period:
        preceding, opening = Preceding(self.unit, self.count).days(setting), Opening(self.unit, self.count)
        previous = setting.context.previous if setting.context.previous is setting.reference else None
        if previous and previous.start.day == 1 and 1 < previous.days < self.count and self.unit is Grain.DAY:
            raise setting.ambiguous(run_of(Grain.DAY, previous.start, self.count), preceding)  # 前10天, then 前20天
        if previous and opening.fits(previous):
            is_short = previous.units == 1 and previous.unit in (Grain.WEEK, Grain.MONTH)
            return opening.days(setting) if is_short else setting.agreed(opening.days(setting), preceding)
        if self.unit not in (Grain.MONTH, Grain.QUARTER):
            return preceding
        first = run_of(self.unit, Grain.YEAR.first_day(preceding.end), self.count)
        return preceding if first.end.year > first.start.year else setting.agreed(first, preceding)


@dataclass(frozen=True)
class OfYearOrMonth(Derived):
    """Week 2, the first half: of the year, unless one month or quarter is under discussion."""

    def days(self, setting: Setting) -> Period:
        yearly, discussed = self.of.days(setting), setting.discussed
        if discussed is None or setting.frame.unit is not Grain.YEAR or is_longer(discussed, Grain.QUARTER):
            return yearly
        whole = unit_at(Grain.MONTH, middle_of_first_unit(discussed))
        whole = finished(discussed) if is_longer(discussed, Grain.MONTH) else whole
        if holds(whole, yearly):
            return yearly
        try:
            part = self.of.days(setting.inside(whole))
        except Impossible:
            return yearly
        return setting.agreed(part, yearly) if discussed.unit in (Grain.DAY, Grain.WEEK) else part


@dataclass(frozen=True)
class InYear(Phrase):
    """去年今天, 2024年同期, 2024 YTD: a period carried into another year. With no `part`, the one under discussion."""

    year: Phrase
    part: Phrase | None = None

    def days(self, setting: Setting) -> Period:
        period = self.part.days(setting) if self.part else setting.reference or Current(Grain.YEAR).days(setting)
        if isinstance(self.part, Current) and self.part.unit is not Grain.YEAR:
            period = finished(period)
        return moved(period, Grain.YEAR, self.year.days(setting).start.year - period.start.year)


@dataclass(frozen=True)
class SamePeriod(Phrase):
    """去年同期: the period under discussion, `count` units earlier. With none, the current `part` or unit so far."""

    unit: Grain
    count: int = 1
    part: Grain | None = None

    def days(self, setting: Setting) -> Period:
        period = setting.context.previous or Current(self.part or self.unit).days(setting)
        return moved(period, self.unit, -self.count)


@dataclass(frozen=True)
class Earlier(Phrase):
    """The month before; 上期, which has no unit."""

    unit: Grain | None = None
    count: int = 1
    shifts: bool = False  # "a month earlier" never means a whole month

    def days(self, setting: Setting) -> Period:
        previous = setting.context.previous
        if self.unit is None:
            assert previous
            return moved(previous, previous.unit or Grain.DAY, -(previous.units if previous.unit else previous.days))
        if previous is None:
            return Current(self.unit, -1, self.count).days(setting)
        shifted, whole = moved(previous, self.unit, -self.count), Preceding(self.unit).days(setting)
        if self.count == 1 and previous.end > self.unit.shift(previous.start, 1):
            return whole  # the day before a month is a day
        is_a_part = previous is setting.reference and previous.unit and is_shorter(previous, self.unit)
        if is_a_part and self.count == 1 and self.unit is not Grain.YEAR and not self.shifts:
            raise setting.ambiguous(shifted, whole)  # March, then "the previous quarter"
        return shifted


@dataclass(frozen=True)
class Ago(Phrase):
    """Two months ago: that whole month. After a shorter period, the same days of it."""

    unit: Grain
    count: int = 1

    def days(self, setting: Setting) -> Period:
        whole, other = Current(self.unit, -1, self.count).days(setting), setting.reference
        is_compared = self.unit is Grain.YEAR and other is not setting.context.previous  # its `Shift` says how
        if other is None or is_compared or is_longer(other, self.unit):
            return whole
        shifted = moved(other, self.unit, -self.count)
        if not is_shorter(other, self.unit):
            if self.count > 1:
                return whole
            return shifted if other.end < other.whole_end else setting.agreed(shifted, whole)
        if other.start < self.unit.shift(setting.today, -1):
            raise setting.ambiguous(shifted, whole)  # so long ago that it may as well count from today
        return shifted
