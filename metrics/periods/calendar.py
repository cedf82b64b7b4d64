"""Periods of whole days, and the calendar units that they are made of."""

from datetime import date, timedelta
from enum import StrEnum
from typing import Self

from dateutil.relativedelta import relativedelta
from pydantic import Field, model_validator

from metadata.frozen import Frozen

DAY = timedelta(days=1)
EARLIEST = date(1900, 1, 1)  # the start of a period that is given only an end


class Grain(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"

    def first_day(self, day: date) -> date:
        """The first day of the unit that holds `day`. Weeks start on Monday."""
        if self is Grain.DAY:
            return day
        if self is Grain.WEEK:
            return day - timedelta(days=day.weekday())
        return day.replace(month=day.month - (day.month - 1) % MONTHS_IN[self], day=1)

    def last_day(self, day: date) -> date:
        return self.shift(self.first_day(day), 1) - DAY

    def shift(self, day: date, units: int) -> date:
        """The same day `units` later, or the month's last day where it has no such day."""
        if self in MONTHS_IN:
            return day + relativedelta(months=units * MONTHS_IN[self])
        return day + timedelta(days=units * (7 if self is Grain.WEEK else 1))


MONTHS_IN = {Grain.MONTH: 1, Grain.QUARTER: 3, Grain.YEAR: 12}


class Period(Frozen):
    """Whole days in the source's time zone, both ends included."""

    start: date = Field(ge=date(1000, 1, 1))
    end: date = Field(le=date(9000, 12, 31))
    unit: Grain | None = Field(None, description="The calendar unit that the period was given in, if any.")
    units: int = Field(1, ge=1, description="How many of them it spans once finished: 6 months for a half-year.")

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.end < self.start:
            raise ValueError("the period ends before it starts")
        return self

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1

    @property
    def whole_end(self) -> date:
        """The last day once it is finished: 31 December for "this year"."""
        return max(self.end, self.unit.shift(self.start, self.units) - DAY) if self.unit else self.end
