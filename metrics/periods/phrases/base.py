"""A phrase, and what it is read against."""

from dataclasses import dataclass
from datetime import date

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.periods.arithmetic import (
    months_from,
)
from metrics.periods.calendar import EARLIEST, Grain, Period
from metrics.periods.spans import PeriodContext


class Impossible(Exception):
    """The calendar has no such day, week or month."""


def in_words(start: date, end: date) -> str:
    if start == EARLIEST:
        return _("through {day}").format(day=end)
    return start.isoformat() if start == end else _("{start} to {end}").format(start=start, end=end)


def ambiguous(said: str, one: Period, other: Period) -> Refusal:
    message = _('"{phrase}" could mean {one} or {other}.')
    message = message.format(phrase=said, one=in_words(one.start, one.end), other=in_words(other.start, other.end))
    return refuse(Code.AMBIGUOUS, message, _("Say which dates you mean."))


@dataclass(frozen=True, slots=True)
class Setting:
    """What a phrase is read against."""

    context: PeriodContext
    said: str  # the whole phrase, for messages
    frame: Period  # stands in for what the phrase leaves unsaid: the year of a bare "March"
    reference: Period | None = None  # another period in the question, or else the one under discussion
    discussed: Period | None = None  # what a phrase that names no year may be a part of

    @property
    def today(self) -> date:
        return self.context.today

    def inside(self, frame: Period) -> "Setting":
        return Setting(self.context, self.said, frame, self.reference, self.discussed)

    def ambiguous(self, one: Period, other: Period) -> Refusal:
        return ambiguous(self.said, one, other)

    def recurring(self) -> Refusal:
        message = _('"{phrase}" comes more than once in the period that you asked about.').format(phrase=self.said)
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
class Derived(Phrase):
    """A phrase built on one other."""

    of: Phrase

    @property
    def unsaid(self) -> Grain | None:
        return self.of.unsaid
