"""Building periods from calendar units, and moving them."""

from datetime import date
from functools import lru_cache

from metrics.periods.calendar import DAY, Grain, Period


@lru_cache(maxsize=4096)  # questions keep naming the same few periods, and building one is most of the work
def run_of(unit: Grain, start: date, count: int = 1) -> Period:
    """So many units from a first day."""
    return Period(start=start, end=unit.shift(start, count) - DAY, unit=unit, units=count)


def unit_at(unit: Grain, day: date) -> Period:
    return run_of(unit, unit.first_day(day))


def months_from(start: date, count: int) -> Period:
    """So many months, as a year or a quarter where they are one."""
    for unit, months in ((Grain.YEAR, 12), (Grain.QUARTER, 3)):
        if count == months and unit.first_day(start) == start:
            return run_of(unit, start)
    return run_of(Grain.MONTH, start, count)


def between(start: date, end: date, unit: Grain | None = None) -> Period:
    """These days: counted in `unit` if they are whole ones, or else in months if they are whole months."""
    months = (end.year - start.year) * 12 + end.month - start.month + 1
    days = (end - start).days + 1
    counts = {Grain.WEEK: days // 7, Grain.MONTH: months, Grain.QUARTER: months // 3, Grain.YEAR: months // 12}
    for each in (unit, Grain.MONTH):
        if each in counts and each.first_day(start) == start and each.last_day(end) == end:
            return run_of(each, start, counts[each])
    return Period(start=start, end=end, unit=Grain.DAY if days == 1 else None)


@lru_cache(maxsize=1024)
def finished(period: Period) -> Period:
    return period.model_copy(update={"end": period.whole_end})


def so_far(period: Period, today: date) -> Period:
    return period.model_copy(update={"end": today}) if period.start <= today < period.end else period


def moved(period: Period, unit: Grain, count: int) -> Period:
    """The same days `count` units later. Whole months stay whole."""
    start, end = unit.shift(period.start, count), unit.shift(period.end, count)
    if unit not in (Grain.DAY, Grain.WEEK) and period.start.day == 1 and (period.end + DAY).day == 1:
        end = Grain.MONTH.last_day(end)
    if period.unit is Grain.DAY:
        return run_of(Grain.DAY, start, (end - start).days + 1)
    if period.unit and period.unit.first_day(start) == start:
        return Period(start=start, end=end, unit=period.unit, units=period.units)
    return between(start, end)


def holds(whole: Period, part: Period) -> bool:
    return whole.start <= part.start and part.end <= whole.whole_end


def is_shorter(period: Period, unit: Grain, count: int = 1) -> bool:
    """Whether it takes less than so many units, once finished."""
    return period.whole_end + DAY < unit.shift(period.start, count)


def is_longer(period: Period, unit: Grain, count: int = 1) -> bool:
    return period.whole_end >= unit.shift(period.start, count)


def middle_of_first_unit(period: Period) -> date:
    """A day that tells which year or month a period starts in. A week belongs where its Thursday does."""
    return period.start + 3 * DAY if period.unit is Grain.WEEK else period.start
