"""The year of a period that names none depends on the rest of the question, so it is settled before all else."""

from metrics.periods.calendar import Grain
from metrics.periods.reading import PeriodContext, PeriodSpan, find_periods
from metrics.reading.composing.draft import Draft
from metrics.reading.cover import period_context
from metrics.reading.spans import Span, any_is


def settle_years(draft: Draft) -> None:
    sentence, context = draft.sentence, draft.context
    if context.last and context.last.period and not draft.follows:
        # The spans were dated as a follow-up's, in the year under discussion.
        _date_again(draft, sentence.find("period"), period_context(draft.definitions, context.today))
    spans = sentence.find("period")
    years = [
        span for span in spans if (found := span["period"].period) and found.unit is Grain.YEAR and found.units == 1
    ]
    yearless = [span for span in spans if _is_part_of_any_year(span["period"])]
    others = [span for span in spans if span not in years]
    if len(years) == 1 and yearless and yearless == others and not years[0]["period"].relative:
        # "Q4 revenue 2024", but not "Q4 against 2024"
        nearest = min(yearless, key=lambda span: abs(span.start - years[0].start))
        if not any_is(sentence.between(years[0], nearest), "and", "or", "versus", "compare", "growth", "not", "share"):
            _date_again(draft, yearless, period_context(draft.definitions, context.today, years[0]["period"].period))
            sentence.replace(years[0], filler="")


def _is_part_of_any_year(said: PeriodSpan) -> bool:
    """A day may lack its month as well."""
    return not said.year_given and said.period is not None and said.period.unit is not Grain.DAY


def _date_again(draft: Draft, spans: list[Span], calendar: PeriodContext) -> None:
    sentence = draft.sentence
    in_place = {(found.start, found.end): found for found in find_periods(sentence.text, calendar)}
    for span in spans:
        again = in_place.get((span.start, span.end)) or next(iter(find_periods(sentence.words(span), calendar)), None)
        if again is None:
            draft.reject(span)
        sentence.replace(span, period=again)
