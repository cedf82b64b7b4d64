"""The earlier period of a comparison."""

from datetime import date

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.compiler.days.windows import Offset, Window, is_month_end, whole_months
from metrics.periods.calendar import MONTHS_IN, Grain, Period
from metrics.query import Comparison


def earlier_window(comparison: Comparison, period: Period, end: date, grain: Grain | None) -> Window:
    """The days to set against those of `period` through `end`, which is before its own end if it is unfinished."""
    offset = offset_of(comparison, period, grain)
    is_finished = end >= period.whole_end
    if other := comparison.period:
        start, last = other.start, other.end
        if grain or (not is_finished and _are_alike(other, period)):
            last = min(last, offset.back(end, to_month_end=_closes_bucket(end, grain) or is_finished))
    else:
        is_whole = is_finished and period.start.day == 1 and period.unit not in (Grain.DAY, Grain.WEEK)
        start, last = offset.back(period.start), offset.back(end, to_month_end=is_whole or _closes_bucket(end, grain))
    if grain is None:
        return Window(start, last)
    return Window(start, last, offset, _without_a_place(Window(start, last), offset, grain))


def offset_of(comparison: Comparison, period: Period, grain: Grain | None) -> Offset:
    if comparison.period:
        offset = Offset.between(comparison.period, period)
    elif comparison.against == "year":
        offset = Offset.of(1, Grain.YEAR)
    elif unit := comparison.unit or grain:
        offset = Offset.of(1, unit)
        if grain is None and offset.back(period.end) >= period.start:
            message = _("The period is longer than the step back, so the two periods would overlap.")
            raise refuse(Code.UNANSWERABLE, message, _("Compare with the period before, or ask for a series."))
    else:
        offset = _length_of(period)
    if grain and not _moves_whole_buckets(offset, grain):
        message = _("The buckets of the two periods do not line up, so they cannot be compared one by one.")
        raise refuse(Code.UNANSWERABLE, message)
    return offset


def _length_of(period: Period) -> Offset:
    if period.unit and period.unit.shift(period.start, period.units) > period.end:
        return Offset.of(period.units, period.unit)
    months = whole_months(period)
    return Offset(months, Grain.MONTH) if months else Offset(period.days, Grain.DAY)


def _moves_whole_buckets(offset: Offset, grain: Grain) -> bool:
    if grain in MONTHS_IN:
        return offset.unit is Grain.MONTH and offset.count % MONTHS_IN[grain] == 0
    return grain is Grain.DAY or offset.unit is Grain.MONTH or abs(offset.count) >= 7


def _are_alike(one: Period, other: Period) -> bool:
    """Whether they are as long as each other once finished, so that their days correspond."""
    if months := whole_months(one):
        return months == whole_months(other)
    return one.whole_end - one.start == other.whole_end - other.start


def _closes_bucket(end: date, grain: Grain | None) -> bool:
    return grain is not None and grain in MONTHS_IN and is_month_end(end) and grain.last_day(end) == end


def _without_a_place(window: Window, offset: Offset, grain: Grain) -> tuple[date, ...]:
    """In a daily series 29 to 31 January have no day in February, and must not pile up on the 28th."""
    if grain is not Grain.DAY or offset.unit is not Grain.MONTH:
        return ()
    return tuple(day for day in window.days() if day.day > 28 and offset.forward(day).day != day.day)
