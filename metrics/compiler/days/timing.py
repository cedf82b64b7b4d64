"""What a request's period means for one caliber, given how its dataset is loaded and how far its rows go."""

from dataclasses import dataclass, replace
from datetime import date

from metadata.language import capitalised
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.compiler.calculations import Leaf
from metrics.compiler.days.comparisons import earlier_window, offset_of
from metrics.compiler.days.history import History
from metrics.compiler.days.windows import Offset, Reading, Window, is_month_end
from metrics.periods.calendar import DAY, EARLIEST, MONTHS_IN, Grain, Period
from metrics.query import MetricQuery

MOST_READINGS = 400


@dataclass(frozen=True, slots=True)
class Timing:
    current: Window
    previous: Window | None = None
    shown: tuple[date, date] | None = None  # the days to tell the asker; None is all time
    shown_previous: tuple[date, date] | None = None
    data_through: date | None = None  # set where the days were cut short
    notes: tuple[str, ...] = ()


class Timer:
    """Works out one leaf's timing."""

    def __init__(self, leaf: Leaf, request: MetricQuery, history: History, today: date) -> None:
        self._leaf, self._request, self._history, self._today = leaf, request, history, today
        self._caliber = leaf.choice.caliber
        self._time = self._caliber.time or ""
        self._is_monthly = bool(leaf.clock and leaf.clock.is_monthly)
        self._unit = Grain.MONTH if self._is_monthly else Grain.DAY  # what a row's date stands for
        self._loaded = None if leaf.lag_days is None or self._caliber.whole_period else today - DAY * leaf.lag_days
        # Counting days, or setting them against other days, goes wrong if some have not happened or not been loaded.
        self._needs_full_days = bool(request.comparison or leaf.is_daily_average or leaf.is_running)
        self._notes: list[str] = []
        self._data_through: date | None = None

    def timing(self) -> Timing:
        request = self._request
        if not self._time:
            if request.period or request.grain or self._needs_full_days:
                message = _("{metric} is a current figure with no history, so it cannot be given for a period.")
                raise self._refuse(message)
            if self._loaded and self._leaf.is_copied_daily:
                self._note_lag(self._loaded)
            return Timing(Window(), notes=tuple(self._notes))
        if self._is_monthly and request.grain and request.grain not in MONTHS_IN:
            raise self._refuse(_("{metric} is kept by the month, so it cannot be split by day or week."))
        if request.period is None and not self._needs_full_days:
            if self._loaded:
                self._note_lag(self._loaded)
            current = self._closed(Window(None, self._loaded))
            return Timing(current, data_through=self._data_through, notes=tuple(self._notes))
        return self._timing_for(self._with_a_start(request.period) if request.period else self._implied_period())

    def _with_a_start(self, period: Period) -> Period:
        """A period that was given only an end starts with the data, wherever its days are counted."""
        comparison, grain = self._request.comparison, self._request.grain
        if period.start != EARLIEST or not self._needs_full_days:
            return period
        if grain or self._leaf.is_daily_average:
            period = Period(start=min(self._first_day(), period.end), end=period.end)
        if grain is None and comparison and (comparison.against == "previous" or self._leaf.is_daily_average):
            raise self._needs_a_period()
        return period

    def _timing_for(self, period: Period) -> Timing:
        comparison, grain = self._request.comparison, self._request.grain
        end = self._last_day_of(period)
        current, previous = Window(period.start, end), None
        if comparison:
            previous = self._checked(earlier_window(comparison, period, end, grain))
        shown, shown_previous = current.span, previous.span if previous else None
        if self._leaf.is_running:
            if previous and comparison:
                previous = self._running(previous, current, offset_of(comparison, period, grain))
            current = self._running(current, current, None)
            if grain is None:
                shown, shown_previous = current.span, previous.span if previous else None
        current, previous = self._closed(current), previous and self._closed(previous)
        return Timing(current, previous, shown, shown_previous, self._data_through, tuple(self._notes))

    def _implied_period(self) -> Period:
        """All time, as days that can be counted and compared."""
        grain = self._request.grain
        if grain is None and self._request.comparison:
            raise self._needs_a_period()
        if grain is None and self._leaf.is_running:
            day = min(self._today, self._loaded or self._today)
            day = min(day, self._history.last_day(self._leaf.dataset, self._time) or day)
            return Period(start=self._unit.first_day(day), end=self._unit.last_day(day), unit=self._unit)
        last = min(self._history.last_day(self._leaf.dataset, self._time) or self._today, date(8999, 12, 31))
        return Period(start=self._first_day(), end=(grain or self._unit).last_day(last))

    def _first_day(self) -> date:
        first = self._history.first_day(self._leaf.dataset, self._time) or self._today
        return self._unit.first_day(max(first, date(1001, 1, 1)))

    def _last_day_of(self, period: Period) -> date:
        if self._caliber.whole_period:
            return self._in_whole_months(period, period.whole_end)
        end = self._in_whole_months(period, period.end)
        is_unfinished = period.whole_end >= self._today
        if period.start <= self._today < end and (self._needs_full_days or self._is_monthly):
            end = self._today
        if self._loaded and end > self._loaded:
            end = self._note_lag(self._loaded)
        if self._leaf.is_daily_average or (self._needs_full_days and is_unfinished):
            last = self._history.last_day(self._leaf.dataset, self._time)
            if last and last < end and (is_unfinished or last >= period.start):
                end = self._data_through = last
                self._note(_("The data for {metric} ends on {date}, so the days are counted only that far."), last)
        if end < period.start:
            raise self._refuse(_("No day of that period has been loaded for {metric}. Its data ends on {date}."), end)
        if self._is_monthly and (end >= self._today or not is_month_end(end)):
            if self._leaf.is_daily_average:
                raise self._refuse(_("{metric} is kept by the month, so an unfinished month has no daily average."))
            if self._request.comparison:
                self._note(_("{metric} is kept by the month, so the unfinished month is set against a whole one."))
        return self._unit.last_day(end)

    def _in_whole_months(self, period: Period, end: date) -> date:
        """For rows that stand for months: an unfinished period takes in the current one, and no other cuts any."""
        if not self._is_monthly:
            return end
        runs_to_today = end == self._today and period.unit not in (Grain.DAY, Grain.WEEK)
        if period.start.day != 1 or not (is_month_end(end) or runs_to_today):
            raise self._cuts_a_month()
        return Grain.MONTH.last_day(end)

    def _checked(self, previous: Window) -> Window:
        start, end = previous.span
        other = self._request.comparison and self._request.comparison.period
        if other and not self._caliber.whole_period and end > min(self._today, self._loaded or self._today):
            raise self._refuse(_("The period to compare {metric} with is not over yet. Put the later period first."))
        if not self._is_monthly:
            return previous
        if start.day != 1 or (other and not is_month_end(other.end)):
            raise self._cuts_a_month()
        return replace(previous, end=Grain.MONTH.last_day(end))

    def _closed(self, window: Window) -> Window:
        """A balance is read on the last day that the dataset holds in the window, or in each bucket."""
        grain = self._request.grain
        if not self._leaf.is_balance or grain is Grain.DAY:
            return window
        days = self._history.closing_days(self._leaf.dataset, self._time, window, grain)
        if grain is None and days and not self._is_monthly:
            self._note(_("{metric} is the balance on {date}."), days[0])
        return replace(window, closing_days=days)

    def _running(self, window: Window, current: Window, offset: Offset | None) -> Window:
        """A running total is read as it stood on the window's last day, or on that of each bucket."""
        grain, end = self._request.grain, window.span[1]
        if grain is None:
            return Window(self._reach_back(end), end)
        buckets = current.days_by_bucket(grain)
        if len(buckets) > MOST_READINGS:
            message = _("A running total can be shown for at most {most} buckets.").format(most=MOST_READINGS)
            raise refuse(Code.TOO_LARGE, message, _("Ask for a shorter period or larger buckets."))
        readings = []
        for bucket in buckets:
            last = min(grain.last_day(bucket), current.span[1])
            if offset:
                last = min(offset.back(last, to_month_end=grain in MONTHS_IN and last == grain.last_day(last)), end)
            readings.append(Reading(bucket, self._reach_back(last), last))
        if offset:  # as in any series, a bucket with no days in the earlier period has no previous figure
            placed = window.days_by_bucket(grain)
            readings = [reading for reading in readings if reading.bucket in placed]
        return Window(self._reach_back(readings[0].end), end, readings=tuple(readings)) if readings else window

    def _reach_back(self, day: date) -> date:
        if unit := self._caliber.to_date:
            return unit.first_day(day)
        return day - DAY * ((self._caliber.trailing_days or 1) - 1)

    def _note_lag(self, loaded: date) -> date:
        self._data_through = loaded
        self._note(_("Days after {date} are not fully loaded yet, and are left out of {metric}."), loaded)
        return loaded

    def _note(self, message: str, day: date | None = None) -> None:
        self._notes.append(capitalised(message.format(metric=self._leaf.label, date=day)))

    def _needs_a_period(self) -> Refusal:
        return self._refuse(_("To compare {metric} with an earlier period, say which period."))

    def _cuts_a_month(self) -> Refusal:
        return self._refuse(_("{metric} is kept by the month, so it cannot be given for part of a month."))

    def _refuse(self, message: str, day: date | None = None) -> Refusal:
        return refuse(Code.UNANSWERABLE, capitalised(message.format(metric=self._leaf.label, date=day)))
