"""Phrases made of other phrases' ends, and how a phrase that leaves something unsaid is placed."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.periods.arithmetic import (
    between,
    middle_of_first_unit,
    run_of,
    so_far,
    unit_at,
)
from metrics.periods.calendar import DAY, Grain, Period
from metrics.periods.phrases.base import Derived, Impossible, Phrase, Setting
from metrics.periods.phrases.fixed import Named
from metrics.periods.phrases.relative import Current

# How much a phrase says: a range's end that says less takes the rest from the other end.
_COMPLETENESS = (Grain.WEEK, Grain.MONTH, Grain.QUARTER, Grain.YEAR, None)
# "November to February" runs into the next year, but "May to April" is more likely to be a slip.
_LONGEST_WRAP = {Grain.WEEK: 7, Grain.MONTH: 16, Grain.QUARTER: 92, Grain.YEAR: 280}
_FRAMES_SEARCHED = 9  # enough to reach a 29 February or a week 53
_TODAY = Current(Grain.DAY)


def near(phrase: Phrase, setting: Setting, day: date, step: int = 0) -> Period:
    """The phrase in the year, month or week that holds a day, or `step` of them later."""
    unit = phrase.unsaid
    return phrase.days(setting.inside(unit_at(unit, unit.shift(day, step) if step else day)) if unit else setting)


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


def nearest_to(phrase: Phrase, setting: Setting, period: Period) -> Period | None:
    """The Friday of the last 7 days; the December of a winter. A month has several Fridays, and none is picked."""
    unit, found = phrase.unsaid, []
    for step in range(_FRAMES_SEARCHED):
        if unit and unit.shift(unit.first_day(period.start), step) <= period.end:
            with suppress(Impossible):
                found.append(near(phrase, setting, period.start, step))

    def distance(other: Period) -> int:
        return max((other.start - period.end).days, (period.start - other.end).days, 0)

    if sum(not distance(each) for each in found) > 1:
        raise setting.recurring()
    return min((each for each in found if each.start <= setting.today), key=distance, default=None)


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
class Edge(Derived):
    """The first or the last day of a period."""

    last: bool = True

    def days(self, setting: Setting) -> Period:
        period = self.of.days(setting)
        return run_of(Grain.DAY, period.whole_end if self.last else period.start)


@dataclass(frozen=True)
class Until(Derived):
    """Everything up to a day. Its `days` are only that last day."""

    of: Phrase = _TODAY
    included: bool = True
    is_point: bool = False

    def days(self, setting: Setting) -> Period:
        period = self.of.days(setting)
        return run_of(Grain.DAY, so_far(period, setting.today).end if self.included else period.start - DAY)


@dataclass(frozen=True)
class Since(Derived):
    included: bool = True

    def days(self, setting: Setting) -> Period:
        period, today = self.of.days(setting), setting.today
        start = period.start if self.included else period.end + DAY
        if start > today:
            if self.unsaid:
                raise Impossible  # in this frame; an earlier one is tried
            raise _backwards(setting)
        discussed = setting.discussed
        if discussed and not self.included and discussed.start < start <= discussed.end < today:
            raise setting.ambiguous(between(start, discussed.end), between(start, today))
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
