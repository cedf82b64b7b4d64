"""Gives dates to the phrases of one question, filling in what each leaves unsaid."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal
from metrics.periods.arithmetic import middle_of_first_unit, run_of, unit_at
from metrics.periods.calendar import DAY, EARLIEST, Grain, Period
from metrics.periods.phrases.base import Impossible, Phrase, Setting
from metrics.periods.phrases.fixed import Date, FiscalYear, In, Month, Named, Some, Year
from metrics.periods.phrases.ranges import Edge, Range, Since, Until, latest_begun, near, nearest_to
from metrics.periods.phrases.relative import Ago, AllTime, Current, Earlier, Lately, Opening, SamePeriod, Stepped
from metrics.periods.spans import PeriodContext, PeriodSpan, Shift

_LONGEST_LIST = 12  # periods that can share one year


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    said: str
    phrase: Phrase


@dataclass(frozen=True, slots=True)
class _Neighbour:
    mention: Mention
    period: Period


def date_mentions(mentions: Sequence[Mention], context: PeriodContext) -> list[PeriodSpan]:
    spans = []
    before: _Neighbour | None = None
    mentions = [m for m in mentions if not isinstance(m.phrase, Opening) or m.phrase.fits(context.previous)]
    for index, mention in enumerate(mentions):
        lender = _lender_before(mention, before) or _lender_after(
            mention, mentions[index + 1 : index + _LONGEST_LIST], context
        )
        span = _span(mention, context, before.period if before else context.previous, lender)
        if span.period and not span.relative:
            # A phrase that borrowed its year passes the lender on: 2025年3月、4月和5月.
            before = _Neighbour(lender.mention if lender and lender is before else mention, span.period)
        spans.append(span)
    return spans


def _stated(phrase: Phrase, unit: Grain) -> Phrase | None:
    """The part of a phrase that states its year, month or week: the 2025年 of 2025年3月."""
    match phrase:
        case Year() | FiscalYear():
            return phrase if unit is Grain.YEAR else None
        case Current():
            return phrase if phrase.unit is unit else None
        case Stepped():
            return phrase if phrase.part.unsaid is unit else None
        case Date() | Month() if unit is Grain.MONTH:
            return phrase
    inner = (_stated(each, unit) for each in vars(phrase).values() if isinstance(each, Phrase))
    return next(filter(None, inner), None)


def _lender_before(mention: Mention, before: _Neighbour | None) -> _Neighbour | None:
    unit = mention.phrase.unsaid
    return before if unit and before and _stated(before.mention.phrase, unit) else None


def _lender_after(mention: Mention, later: Sequence[Mention], context: PeriodContext) -> _Neighbour | None:
    """English names a shared year last, as in "Q1 and Q2 of last year". Chinese never does."""
    unit = mention.phrase.unsaid
    if unit is None:
        return None
    for other in later:
        could_end_with_it = other.said.isascii() and not other.said[:4].isdigit()
        if could_end_with_it and isinstance(other.phrase, In | Date) and _stated(other.phrase, unit):
            period = _span(other, context, None, None).period
            return _Neighbour(other, period) if period else None
        if other.phrase.unsaid is not unit:
            break
    return None


def _span(mention: Mention, context: PeriodContext, reference: Period | None, lender: _Neighbour | None) -> PeriodSpan:
    phrase = mention.phrase
    span = PeriodSpan(mention.start, mention.end, relative=_shift(phrase), all_time=isinstance(phrase, AllTime))
    if span.all_time or (phrase == Earlier() and context.previous is None):
        return span
    # The "second half" of "first half of March vs second half" is March's too.
    discussed = reference if reference and not reference.unit else None if lender else context.previous
    try:
        today = run_of(Grain.DAY, context.today)
        setting = Setting(context, mention.said, today, reference, discussed if phrase.unsaid else None)
        period = _days(phrase, setting, lender, mention)
        if isinstance(phrase, Until) and period.end < EARLIEST:  # it would end before it starts
            raise Impossible
        within = _named_by(phrase, setting, period)
    except Refusal as refusal:
        return replace(span, problem=refusal.problem)
    except (Impossible, ValueError, OverflowError):  # the last two are how dates refuse a year out of range
        problem = Problem(Code.INVALID, _('"{phrase}" is not a possible date.').format(phrase=mention.said))
        return PeriodSpan(mention.start, mention.end, problem=problem)
    return replace(
        span,
        period=period,
        within=within,
        vague=isinstance(phrase, Lately),
        is_point=isinstance(phrase, Edge) or (isinstance(phrase, Until) and phrase.is_point),
        open_start=isinstance(phrase, Until),
        year_given=phrase.unsaid is None,
    )


def _shift(phrase: Phrase) -> Shift | None:
    if isinstance(phrase, SamePeriod | Earlier):
        return Shift(phrase.unit, phrase.count)
    return Shift(Grain.YEAR, phrase.count) if isinstance(phrase, Ago) and phrase.unit is Grain.YEAR else None


def _named_by(phrase: Phrase, setting: Setting, day: Period) -> Period | None:
    """The March of "the end of March". Its balance is not that of "the start of March"."""
    if not (isinstance(phrase, Until) or (isinstance(phrase, Edge) and phrase.last)):
        return None
    is_before = isinstance(phrase, Until) and not phrase.included
    return near(_innermost(phrase), setting, day.start + DAY if is_before else day.start)


def _innermost(phrase: Phrase) -> Phrase:
    return _innermost(phrase.of) if isinstance(phrase, Edge | Until) else phrase


def _days(phrase: Phrase, setting: Setting, lender: _Neighbour | None, mention: Mention) -> Period:
    unit, context = phrase.unsaid, setting.context
    if unit is None:
        return phrase.days(setting)
    match phrase:
        case Since(of=Edge(of=Some())) | Range(first=Edge(of=Some()), last=Current()):
            return latest_begun(phrase, setting, context.today)  # 年初至今, whatever year is under discussion
    if lender and (period := _borrowed(mention, setting, lender)):
        return period
    if unit is Grain.YEAR and context.year:
        return near(phrase, setting, date(context.year, 1, 1))
    previous = context.previous
    if unit is not Grain.YEAR and previous and unit.first_day(previous.start) == unit.first_day(previous.end):
        return near(phrase, setting, previous.start)
    named = _innermost(phrase)
    may_lie_in_it = previous and previous.start > EARLIEST and not isinstance(named, Named | Some)
    if previous and may_lie_in_it and (period := nearest_to(phrase, setting, previous)):
        return period
    if named is not phrase and not isinstance(named, Some):  # in "the end of May" it is May that must have begun
        return near(phrase, setting, middle_of_first_unit(latest_begun(named, setting, context.today)))
    return latest_begun(phrase, setting, context.today)


def _borrowed(mention: Mention, setting: Setting, lender: _Neighbour) -> Period | None:
    """The phrase in its neighbour's year, month or week, unless that is plainly not meant."""
    phrase, other = mention.phrase, lender.period
    unit = phrase.unsaid or Grain.YEAR
    whole = _stated(lender.mention.phrase, unit)
    is_fiscal = isinstance(whole, FiscalYear) or (isinstance(whole, Current) and whole.fiscal)
    frame = setting.fiscal_unit(unit, other.start) if is_fiscal else unit_at(unit, middle_of_first_unit(other))
    period = phrase.days(setting.inside(frame))
    if period == other or other.start <= setting.today < period.start:  # "March against March 2025"
        return None
    is_first = mention.start < lender.mention.start
    first, second = (period, other) if is_first else (other, period)
    wraps = first.end == frame.end and second.start == frame.start and first.start > second.end
    are_its_halves = not is_first and first.start == second.end + DAY  # 去年下半年较上半年
    if unit is Grain.YEAR and wraps and not are_its_halves:
        # "December and January 2025" may well be neighbours across the new year.
        raise setting.ambiguous(period, near(phrase, setting, period.start, -1 if is_first else 1))
    return period
