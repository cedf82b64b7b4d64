"""A period as it was worded, so that "last month" moves on and "March 2026" does not.

A request holds only dates. The wording is found again in the conversation's questions: it is the latest phrase that,
on the day when it was said, meant exactly those dates.
"""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.definitions import Definitions
from metrics.periods.arithmetic import holds, moved
from metrics.periods.calendar import EARLIEST, Grain, Period
from metrics.periods.reading import PeriodContext, PeriodSpan, find_periods
from metrics.reading.cover import period_context
from metrics.text import normalise

_LONG_AFTER = timedelta(days=800)  # by when every unit of the calendar has turned
_ENDING = " ending"  # the way of "through yesterday", where it keeps the start of the period before


class Said(NamedTuple):
    question: str
    day: date
    under_discussion: Period | None  # the period of the turn before


class Wording(Frozen):
    period: Period  # what it meant when it was said
    text: str = ""  # without it the dates are fixed
    way: str = ""  # which of the text's `_meanings` was meant
    phrase: str = ""  # that part of the text, to show
    after: "Wording | None" = None  # what "the month before" counts from

    def on(self, today: date, definitions: Definitions) -> Period:
        if not self.text:  # a month that was kept while it ran still fills up
            return self.period.but(end=max(self.period.end, min(self.period.whole_end, today)))
        previous = self.after.on(today, definitions) if self.after else None
        if period := _meant(self.text, self.way, period_context(definitions, today, previous)):
            return period
        raise refuse(Code.UNANSWERABLE, _("“{words}” names no dates today.").format(words=self.phrase))

    def moves(self, today: date, definitions: Definitions) -> bool:
        if self.after:
            return self.after.moves(today, definitions)
        later = _meant(self.text, self.way, period_context(definitions, today + _LONG_AFTER)) or self.period
        return later.start != self.period.start or later.end > self.period.whole_end


def wording_of(
    period: Period, conversation: Sequence[Said], definitions: Definitions, beside: Wording | None = None
) -> Wording:
    """`beside` is the answer's own period, where this is the one that it is compared with."""
    for at, said in reversed(list(enumerate(conversation))):
        text = normalise(said.question)
        other = beside.period if beside else said.under_discussion
        for previous in dict.fromkeys([None, other]):
            spans = find_periods(text, period_context(definitions, said.day, previous))
            for way, used, meant in _meanings(spans, previous):
                if (meant.start, meant.end) != (period.start, period.end):
                    continue
                if not previous and other and _counts_from(other, text, way, meant, said.day, definitions):
                    continue  # it counts from the other period, even where counting from today gives the same days
                if not any(span.year_given for span in used):
                    return Wording(period=period)  # "March" is that March
                wording = Wording(
                    period=period,
                    text=text[spans[0].start : spans[-1].end],
                    way=way,
                    phrase=text[used[0].start : used[-1].end],
                    after=previous and (beside or wording_of(previous, conversation[:at], definitions)),
                )
                if way.endswith(_ENDING):  # its start and its end move together, or not at all
                    end = Wording(period=used[0].period or period, text=wording.text, way=way.removesuffix(_ENDING))
                    if not (wording.moves(said.day, definitions) and end.moves(said.day, definitions)):
                        return Wording(period=period)
                return wording
    return Wording(period=period)


def _counts_from(other: Period, text: str, way: str, period: Period, day: date, definitions: Definitions) -> bool:
    """Whether the words give these days after `other`, and would give different ones after another period."""
    if other.start == EARLIEST:
        return False
    here, elsewhere = (
        _meant(text, way, period_context(definitions, day, previous))
        for previous in (other, moved(other, Grain.YEAR, -1))
    )
    return here is not None and (here.start, here.end) == (period.start, period.end) and elsewhere != here


def _meant(text: str, way: str, context: PeriodContext) -> Period | None:
    meanings = _meanings(find_periods(text, context), context.previous)
    return next((period for name, _spans, period in meanings if name == way), None)


def _meanings(
    spans: Sequence[PeriodSpan], previous: Period | None
) -> Iterator[tuple[str, Sequence[PeriodSpan], Period]]:
    """Each period that the reader can make of these phrases, under a name that does not depend on the day."""
    for at, span in enumerate(spans):
        if not (period := span.period):
            continue
        yield f"{at}", [span], period
        if span.within:
            yield f"{at} within", [span], span.within
        if span.open_start:
            yield f"{at} through", [span], Period(start=EARLIEST, end=period.end)
        if previous and (kept := span.ending(previous)) and holds(previous, kept):
            yield f"{at}{_ENDING}", [span], kept
        if period.unit and period.units == 2 and (second := period.unit.shift(period.start, 1)) <= period.end:
            yield f"{at} second", [span], Period(start=second, end=period.end, unit=period.unit)
    periods = [span.period for span in spans if span.period]
    if len(periods) > 1:
        unit = periods[0].unit if len({period.unit for period in periods}) == 1 else None
        start, end = min(period.start for period in periods), max(period.end for period in periods)
        yield "all", spans, Period(start=start, end=end, unit=unit, units=sum(p.units for p in periods) if unit else 1)
