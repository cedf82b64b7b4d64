"""Phrases made of other phrases' ends: ranges, points in time, and steps back from another period."""

from dataclasses import dataclass
from datetime import date

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.periods.arithmetic import between, middle_of_first_unit, moved, run_of, unit_at
from metrics.periods.calendar import DAY, Grain, Period
from metrics.periods.phrases import Current, Impossible, Named, Phrase, Preceding, Setting

# How much a phrase says: a range's end that says less takes the rest from the other end.
_COMPLETENESS = (Grain.WEEK, Grain.MONTH, Grain.QUARTER, Grain.YEAR, None)
# "November to February" runs into the next year, but "May to April" is more likely to be a slip.
_LONGEST_WRAP = {Grain.WEEK: 7, Grain.MONTH: 16, Grain.QUARTER: 92, Grain.YEAR: 280}
_FRAMES_SEARCHED = 9  # enough to reach a 29 February or a week 53


def near(phrase: Phrase, setting: Setting, day: date, step: int = 0) -> Period:
    """The phrase in the year, month or week that holds a day, or `step` of them later."""
    unit = phrase.unsaid
    return phrase.days(setting.inside(unit_at(unit, unit.shift(day, step))) if unit else setting)


def latest_begun(phrase: Phrase, setting: Setting, day: date) -> Period:
    if isinstance(phrase, Named):
        return _latest_named(phrase, setting, day)
    # Week 1 can begin in the year before its own.
    for step in range((day + 3 * DAY).year - day.year, -_FRAMES_SEARCHED, -1):
        try:
            period = near(phrase, setting, day, step)
        except Impossible:
            continue
        if period.start <= day or not phrase.unsaid:
            return period
    raise Impossible


def _latest_named(phrase: Named, setting: Setting, day: date) -> Period:
    """An older year's dates must not stand in for dates that the owner has yet to add."""
    dates = phrase.period.dates
    begun = [year for year in dates if dates[year][0] <= day]
    if not begun:
        raise phrase.undated(day.year - (day.year in dates))
    year = max(begun)
    if year + 1 not in dates and Grain.YEAR.shift(dates[year][0], 1) <= day:
        raise phrase.undated(year + 1 if day.year in dates else day.year)
    return near(phrase, setting, date(year, 1, 1))


def _backwards(setting: Setting) -> Refusal:
    message = _('"{phrase}" ends before it starts.').format(phrase=setting.said)
    return refuse(Code.INVALID, message, _("Give the earlier date first, with its year."))


@dataclass(frozen=True)
class Edge(Phrase):
    """The first or the last day of a period."""

    of: Phrase
    last: bool = True

    @property
    def unsaid(self) -> Grain | None:
        return self.of.unsaid

    def days(self, setting: Setting) -> Period:
        period = self.of.days(setting)
        return run_of(Grain.DAY, period.whole_end if self.last else period.start)


@dataclass(frozen=True)
class Until(Phrase):
    """Everything up to a day. Its `days` are only that last day."""

    of: Phrase = Current(Grain.DAY)
    included: bool = True
    is_point: bool = False

    @property
    def unsaid(self) -> Grain | None:
        return self.of.unsaid

    def days(self, setting: Setting) -> Period:
        period = self.of.days(setting)
        return run_of(Grain.DAY, period.end if self.included else period.start - DAY)


@dataclass(frozen=True)
class Since(Phrase):
    of: Phrase
    included: bool = True

    @property
    def unsaid(self) -> Grain | None:
        return self.of.unsaid

    def days(self, setting: Setting) -> Period:
        period, today = self.of.days(setting), setting.today
        start = period.start if self.included else period.end + DAY
        if start > today:
            if self.unsaid:
                raise Impossible  # in this frame; an earlier one is tried
            raise _backwards(setting)
        named = self.of.of.days(setting) if isinstance(self.of, Edge) else period
        if named.start == start and named.whole_end >= today:  # 年初至今 is this year
            return named.model_copy(update={"end": today})
        return between(start, today)


@dataclass(frozen=True)
class Range(Phrase):
    first: Phrase
    last: Phrase

    @property
    def unsaid(self) -> Grain | None:
        return max(self.first.unsaid, self.last.unsaid, key=_COMPLETENESS.index)

    def days(self, setting: Setting) -> Period:
        first, last = self._ends(setting)
        if last.end < first.start:
            raise _backwards(setting)
        if last.end == setting.today and isinstance(self.last, Current) and not self.first.unsaid:
            return Since(self.first).days(setting)
        return between(first.start, last.end, first.unit if first.unit is last.unit else None)

    def _ends(self, setting: Setting) -> tuple[Period, Period]:
        if self.first.unsaid is self.unsaid:
            first = self.first.days(setting)
            return first, self._beside(self.last, setting, first, 1)
        last = self.last.days(setting)
        if isinstance(self.last, Current):
            return latest_begun(self.first, setting, last.end), last
        return self._beside(self.first, setting, last, -1), last

    @staticmethod
    def _beside(phrase: Phrase, setting: Setting, known: Period, direction: int) -> Period:
        """The other end: in the same year, month or week as the known one, or the next if that runs backwards."""

        def length(other: Period) -> int:
            return (other.end - known.start if direction > 0 else known.end - other.start).days

        day = middle_of_first_unit(known)
        period = near(phrase, setting, day)
        if length(period) >= 0 or not phrase.unsaid:
            return period
        wrapped = near(phrase, setting, day, direction)
        return wrapped if length(wrapped) < _LONGEST_WRAP[phrase.unsaid] else period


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

    def days(self, setting: Setting) -> Period:
        previous = setting.context.previous
        if self.unit is None:
            assert previous
            return moved(previous, previous.unit or Grain.DAY, -(previous.units if previous.unit else previous.days))
        if previous is None:
            return Current(self.unit, -1, self.count).days(setting)
        if self.count == 1 and previous.end > self.unit.shift(previous.start, 1):
            return Preceding(self.unit).days(setting)  # the day before a month is a day
        return moved(previous, self.unit, -self.count)


@dataclass(frozen=True)
class YearsAgo(Phrase):
    """Counts from today when it stands alone, and from the other period in "March against a year ago"."""

    count: int = 1

    def days(self, setting: Setting) -> Period:
        return Current(Grain.YEAR, -1, self.count).days(setting)


@dataclass(frozen=True)
class Lately(Phrase):
    def days(self, setting: Setting) -> Period:
        return run_of(Grain.DAY, setting.today - 30 * DAY, 30)


@dataclass(frozen=True)
class AllTime(Phrase):
    pass
