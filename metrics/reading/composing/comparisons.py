"""Comparisons: with the previous period, a year earlier, or a period that is named."""

from metadata.language import gettext as _
from metrics.periods.calendar import DAY, Grain, Period
from metrics.periods.reading import PeriodSpan
from metrics.query import Comparison
from metrics.reading.atoms import key_of
from metrics.reading.composing.draft import Draft, cannot
from metrics.reading.outcomes import Alternative
from metrics.reading.spans import Span
from metrics.reading.vocabulary import vocabulary
from metrics.wording import describe_comparison, describe_period

_PREVIOUS, _YEAR = Comparison(against="previous"), Comparison(against="year")


def compare_with(draft: Draft, span: Span) -> None:
    said: PeriodSpan = span["period"]
    words = draft.sentence.take("versus", "compare", "or")
    if said.relative and said.relative.count == 1:
        draft.comparison = one_back(said.relative.unit)
    elif said.period and said.period.unit and not draft.period and not said.is_point and _is_last(draft, said.period):
        # "Against last year", with no other period, is about this year.
        step, today = said.period.unit, draft.context.today
        draft.reject(*(word for word in words if word.senses.get("compare") not in (None, "previous", step)))
        draft.period, draft.all_time = Period(start=step.first_day(today), end=today, unit=step), False
        draft.comparison = one_back(step)
    elif said.period is None or draft.period is None or said.is_point or said.vague:
        draft.reject(span)
    elif said.relative:
        unit, count = said.relative.unit, said.relative.count
        if unit is None:
            raise draft.unread(span)
        days = {
            "start": unit.shift(draft.period.start, -count),
            "end": unit.shift(draft.period.end + DAY, -count) - DAY,
        }
        draft.comparison = Comparison(against="period", period=draft.period.model_copy(update=days))
    else:
        _compare_periods(draft, span, draft.period, said.period)


def one_back(unit: Grain | None) -> Comparison:
    return _YEAR if unit is Grain.YEAR else Comparison(against="previous", unit=unit)


def _compare_periods(draft: Draft, span: Span, first: Period, second: Period) -> None:
    """The later period is the current one, whichever was said first."""
    if second.unit and _says_last(draft, span, second):
        # "Against last year" counts from the period under discussion as often as from today.
        in_present_unit = first.start > second.end
        counted_back, that_period = one_back(second.unit), Comparison(against="period", period=second)
        if in_present_unit or first == second or _decide(draft, [counted_back, that_period]) == counted_back:
            draft.comparison = counted_back
            return
    earlier, later = sorted((first, second), key=lambda period: period.start)
    if earlier.end >= later.start:
        raise cannot(_("The two periods overlap, so one cannot be compared with the other."))
    if Grain.YEAR in (first.unit, second.unit) and first.unit is not second.unit and min(first.days, second.days) < 365:
        draft.reject(span)  # "Q1 against 2024" most likely means the first quarter of 2024
    draft.period, draft.comparison = later, Comparison(against="period", period=earlier)


def _is_last(draft: Draft, period: Period) -> bool:
    unit = period.unit or Grain.DAY
    return period.units == 1 and period.start == unit.shift(unit.first_day(draft.context.today), -1)


def _says_last(draft: Draft, span: Span, period: Period) -> bool:
    words = draft.sentence.words(span).removeprefix("the ")
    return _is_last(draft, period) and words.startswith(vocabulary().previous_marks)


def read_comparison(draft: Draft) -> None:
    sentence = draft.sentence
    if (draft.listed_apart or draft.segments) and not sentence.find("compare"):
        sentence.take("gap")  # between the rows, not between periods
    words, growth = sentence.take("compare"), sentence.take("growth")
    if len({word["compare"] for word in words}) > 1:
        raise cannot(_("I make one comparison at a time."))
    if growth and all(word["compare"] in ("previous", draft.period and draft.period.unit) for word in words):
        _across_range(draft)
    if words:
        draft.comparison = _PREVIOUS if words[0]["compare"] == "previous" else one_back(Grain(words[0]["compare"]))
        _fit_unit(draft)
    if words or growth:
        sentence.take("versus", "absolute")
    if growth and not draft.comparison:
        draft.comparison = _unstated(draft)
    if draft.comparison and not draft.period and not draft.grain:
        draft.period = _asked_period(draft, draft.comparison.unit)
    # "Compare revenue by store" wants only the rows side by side. "A vs the stores" wants something else.
    for word in sentence.find("versus") if draft.group_at else ():
        opens = sentence.before(word).is_a("edge", "pause", "so")
        if opens or sentence.ends_clause(word) or not draft.filter_at:
            sentence.use(word)


def _fit_unit(draft: Draft) -> None:
    """A step that is shorter than the period, as in "month-over-month growth in 2025", makes a series."""
    unit, period = draft.comparison.unit if draft.comparison else None, draft.period
    if unit and not draft.grain and period and unit.shift(period.start, 1) <= period.end and not draft.ranking:
        draft.grain = unit


def _unstated(draft: Draft) -> Comparison:
    """Growth with nothing to compare with. For years and for a series there is only one sensible reading."""
    period = draft.period
    if draft.grain is Grain.YEAR or (not draft.grain and period and period.unit is Grain.YEAR and period.units == 1):
        return _YEAR
    if "why" in draft.cues:
        draft.notes.append(_("You named nothing to compare with, so I took the period just before."))
        return _PREVIOUS
    return _decide(draft, [_PREVIOUS, _YEAR])


def _across_range(draft: Draft) -> None:
    """In "growth from 2024 to 2025" the range's two halves are compared with each other."""
    period, said = draft.period, [span for span in draft.sentence.spans if span.is_a("period")]
    if not (period and period.unit and period.units == 2 and len(said) == 1) or draft.grain:
        return
    words = key_of(draft.sentence.words(said[0])).split(" ")
    if not any(vocabulary().words.get(word, {}).keys() & {"between", "to"} for word in words):
        return
    draft.period = Period(start=period.unit.shift(period.start, 1), end=period.end, unit=period.unit)
    draft.comparison = _PREVIOUS


def _decide(draft: Draft, options: list[Comparison]) -> Comparison:
    alternatives = [
        Alternative(
            label=describe_comparison(option),
            decision=str(index),
            names=vocabulary().spellings("compare", option.against),
        )
        for index, option in enumerate(options)
    ]
    return options[int(draft.context.decide("comparison", _("What should it be compared with?"), alternatives))]


def _asked_period(draft: Draft, unit: Grain | None) -> Period:
    today, unit = draft.context.today, unit or Grain.MONTH
    start = unit.first_day(today)
    options = [
        Period(start=start, end=today, unit=unit),
        Period(start=unit.shift(start, -1), end=start - DAY, unit=unit),
    ]
    if draft.comparison == _YEAR:
        options.append(Period(start=Grain.YEAR.first_day(today), end=today, unit=Grain.YEAR))
    alternatives = [
        Alternative(label=describe_period(option), decision=str(index)) for index, option in enumerate(options)
    ]
    return options[int(draft.context.decide("period", _("Which period should be compared?"), alternatives))]
