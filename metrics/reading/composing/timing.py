"""The period, and the one that it is compared with."""

from itertools import pairwise

from metadata.language import gettext as _
from metadata.problems import Refusal
from metrics.periods.arithmetic import holds
from metrics.periods.calendar import DAY, EARLIEST, Grain, Period
from metrics.periods.phrases.base import in_words
from metrics.periods.reading import PeriodSpan
from metrics.query import TIME, Comparison
from metrics.reading.composing.comparisons import compare_with
from metrics.reading.composing.draft import Draft, cannot
from metrics.reading.spans import Span, any_is
from metrics.reading.vocabulary import vocabulary

_MOST_DAYS_BY_DAY = 62  # a trend over more than this is shown by month


def read_periods(draft: Draft) -> None:
    sentence = draft.sentence
    if all(caliber.over_time for caliber in draft.aggregates()):
        # A balance is always the closing one, so "month-end" adds nothing where other words give the dates.
        closing = sentence.find("closing")
        has_dates = draft.grain or set(sentence.find("period")) - set(closing)
        sentence.use(*(word for word in closing if has_dates or not word.is_a("period")))
    spans = sentence.take("period")
    for span in spans:
        if span["period"].problem and not span["period"].relative:
            raise Refusal(span["period"].problem)
        if _recurs(draft, span["period"]):
            draft.reject(span)
    other = _compared_span(draft, spans)
    own = [span for span in spans if span is not other]
    if own:
        _set_period(draft, own)
    if other:
        compare_with(draft, other)
    is_ahead = draft.period and draft.period.start > draft.context.today
    if is_ahead and not all(caliber.whole_period for caliber in draft.aggregates()):
        raise cannot(_("That period has not begun, and I make no forecasts."))
    _read_present(draft, bool(spans))
    _read_trend(draft)
    if not draft.grain or all(caliber.to_date or caliber.trailing_days for caliber in draft.aggregates()):
        sentence.take("cumulative")
    if spans:
        sentence.take("time")


def _recurs(draft: Draft, said: PeriodSpan) -> bool:
    """In "March, each year" the period comes round in every bucket."""
    unit = said.period.unit if said.period and said.period.units == 1 and not said.year_given else None
    if unit is None or draft.grain is None or TIME not in draft.group_at.values():
        return False
    return unit.shift(draft.context.today, 1) < draft.grain.shift(draft.context.today, 1)


def _compared_span(draft: Draft, spans: list[Span]) -> Span | None:
    sentence = draft.sentence
    compares = sentence.find("versus", "growth")
    if len(spans) == 2 and not any(span["period"].open_start for span in spans):
        relative = [span for span in spans if span["period"].relative]
        if relative:
            if sentence.after(spans[0]) is spans[1] and not (compares or sentence.find("compare")):
                draft.reject(relative[-1])  # "March a year ago" is one period
            return relative[-1]
        led = any(sentence.before(span).is_a("compare") for span in spans[1:])
        return spans[1] if sentence.find("versus") or led or (compares and not sentence.find("compare")) else None
    if len(spans) != 1:
        return None
    before = sentence.before(spans[0])
    is_led = before.is_a("versus", "compare") and before in sentence.find("versus", "compare")
    if spans[0]["period"].relative:
        return spans[0] if compares or is_led else None
    is_follow_up = draft.follows and draft.period and sentence.find("versus")
    return spans[0] if is_follow_up or _is_baseline(draft, spans[0]) else None


def _is_baseline(draft: Draft, span: Span) -> bool:
    """The only period may be the earlier one: "grew from last year", "vs last month", 和去年比, 环比上月."""
    sentence, unused = draft.sentence, draft.sentence.find("versus", "compare")
    (before, after), leading = sentence.neighbours(span), sentence.leading(span)
    if before.is_a("and") and after.is_a("versus"):
        return after in unused
    if before.is_a("and") and after.is_a("gap") and sentence.starts_clause(before) and draft.period:
        return True  # 和3月差多少
    is_during = any_is(leading[:1], "in") and sentence.find("compare")
    if (
        any_is(leading[:1], "baseline")
        and not is_during
        and any(word.start < span.start for word in sentence.find("growth"))
    ):
        period = span["period"].period
        is_one_unit = bool(period and period.unit and period.units == 1)
        if is_one_unit and not draft.period and (leading[0].is_a("in") or not before.is_a("growth")):
            draft.reject(leading[0])  # "growth over last year" may be the growth during it
        return is_one_unit
    if before not in unused or any_is(leading, "in"):
        return False
    if sentence.words(before).isascii():
        return any_is([before, *leading], "against")  # not "YoY last month" or "compare last year's fees"
    if before.end < span.start:
        return False  # keywords, or 对比一下去年
    ends_there = sentence.ends_clause(span) or after.is_a("growth") or before.is_a("against")
    if not ends_there and not sentence.starts_clause(before):
        draft.reject(before)  # 各城市对比去年收入
    return ends_there


def _set_period(draft: Draft, spans: list[Span]) -> None:
    said: list[PeriodSpan] = [span["period"] for span in spans]
    if draft.comparison and draft.comparison.period:
        draft.comparison = None if "only" in draft.cues else _carried(draft, draft.comparison.period)
    if any(each.all_time for each in said):
        draft.reject(*spans[1:])
        draft.period, draft.all_time, draft.comparison = None, True, None
        return
    periods = [_days_of(draft, span) for span in spans]
    if len(spans) == 2 and (said[0].open_start or said[1].open_start):
        periods = [_overlap(draft, spans, *periods)]  # "this year up to March"
    elif said[0].open_start and len(spans) == 1:
        periods = [_cut_short(draft, said[0], periods[0])]
    elif "also" in draft.cues and draft.last.period and not draft.measure_at and not draft.filter_at:
        periods.append(draft.last.period)
    draft.period, draft.all_time = _joined(draft, spans, periods), False
    if "among" in draft.cues and draft.last.period and not holds(draft.last.period, draft.period):
        draft.reject(*spans)  # "the last 30 days", then "how much of that was in April"
    if said[0].vague:
        draft.vague_period = True
        draft.notes.append(
            _("I took “{words}” to mean the last {count} days.").format(
                words=draft.sentence.words(spans[0]), count=draft.period.days
            )
        )


def _cut_short(draft: Draft, said: PeriodSpan, new: Period) -> Period:
    old = draft.period
    if not old or new != said.days or not (kept := said.ending(old)):
        return new
    if all(caliber.over_time for caliber in draft.aggregates()) and not draft.grain:
        return new
    if new.end < old.whole_end and not draft.sentence.find("cumulative"):
        return kept
    options = [(in_words(period.start, period.end), period) for period in (kept, new)]
    return draft.choose("start", _("Which of these do you mean?"), options)


def _carried(draft: Draft, other: Period) -> Comparison:
    """After "March against February", a new period is compared in the same way, or else with the same one."""
    current = draft.period
    if current and current.unit and other.end + DAY == current.start:
        return Comparison(against="previous")
    if current and Grain.YEAR.shift(other.start, 1) == current.start:
        return Comparison(against="year")
    return Comparison(against="period", period=other)


def _days_of(draft: Draft, span: Span) -> Period:
    said: PeriodSpan = span["period"]
    if said.problem:
        raise Refusal(said.problem)
    words = draft.sentence.words(span)
    if said.period is None:
        raise cannot(_("“{words}” needs another period to count from.").format(words=words))
    if draft.follows and words.isdigit() and int(words) % 100 == 0:
        draft.reject(span)  # "over 1000", then "make it 2000"
    is_balance = all(caliber.over_time for caliber in draft.aggregates())
    if said.open_start:
        if said.within and not (is_balance and not draft.grain) and _is_meant_as_during(draft, span, said.within):
            return said.within
        if draft.sentence.find("compare") or any(measure.daily_average for measure in draft.measures):
            draft.reject(span)
        return Period(start=EARLIEST, end=said.period.end)
    if said.is_point and is_balance:
        return said.within or said.period
    if said.is_point and any(caliber.time for caliber in draft.aggregates()):
        message = _("“{words}” is a moment, and this metric is counted over a period.")
        raise cannot(message.format(words=words), _("Name the days that you want."))
    return said.period


def _is_meant_as_during(draft: Draft, span: Span, within: Period) -> bool:
    """With no start beside it, "through 2025" is during that year to some people, and up to its end to others."""
    may_be_during = vocabulary().variants_in("throughout", draft.sentence.words(span)) == {"during"}
    has_start = sum(other.is_a("period") for other in draft.sentence.spans) > 1
    if not may_be_during or has_start or within.days == 1:
        return False
    readings = ((within, True), (Period(start=EARLIEST, end=span["period"].period.end), False))
    options = [(in_words(period.start, period.end), during) for period, during in readings]
    return draft.choose("through", _("Which of these do you mean?"), options)


def _overlap(draft: Draft, spans: list[Span], first: Period, second: Period) -> Period:
    start, end = max(first.start, second.start), min(first.end, second.end)
    if end < start:
        draft.reject(*spans)
    return Period(start=start, end=end)


def _joined(draft: Draft, spans: list[Span], periods: list[Period]) -> Period:
    """Periods in a list must follow one another. They give one total, or a row each."""
    sentence, periods = draft.sentence, sorted(set(periods), key=lambda period: period.start)
    for first, second in pairwise(spans):
        if sentence.touching(first, 1).is_a("possessive") and sentence.touching(first, 2) is second:
            draft.reject(first, second)  # 上个月的上个月
    if len(periods) == 1:
        return periods[0]
    listed = all(
        word.is_transparent or word.is_a("and", "pause", "versus", "or")
        for pair in pairwise(spans)
        for word in sentence.between(*pair)
    )
    has_gaps = any(earlier.end + DAY != later.start for earlier, later in pairwise(periods))
    if has_gaps or not listed or sentence.find("compare"):
        raise cannot(_("I can take one period, several that follow one another, or two to compare."))
    unit = periods[0].unit if len({period.unit for period in periods}) == 1 else None
    rows = sentence.find("apart", "versus", "each") or "apart" in draft.cues or _are_said_apart(draft, spans)
    if rows and not draft.grain:
        if unit is None or any(period.units > 1 for period in periods):
            draft.reject(*spans)
        draft.grain = unit
    sentence.take("apart", "versus", "each")
    return Period(
        start=periods[0].start,
        end=periods[-1].end,
        unit=unit,
        units=sum(period.units for period in periods) if unit else 1,
    )


def _are_said_apart(draft: Draft, spans: list[Span]) -> bool:
    """In "May? June?" and "May, sorry, June" nobody wants the sum."""
    sentence = draft.sentence
    return not sentence.find("sums") and any(
        sentence.asks_each(*pair) or any_is(sentence.between(*pair), "filler", "asks") for pair in pairwise(spans)
    )


def _read_present(draft: Draft, has_period: bool) -> None:
    """The word "current" suits a balance. For anything that is counted over time it names no period."""
    sentence = draft.sentence
    is_balance = all(caliber.over_time or not caliber.time for caliber in draft.aggregates())
    if not is_balance and not any(condition.op == "not_in" for condition in draft.filters):
        draft.reject(*sentence.find("held"))
    for word in sentence.take("present"):
        is_first = sentence.before(word).is_a("edge", "so", "pause") and not sentence.after(word).is_a("edge")
        opens = word.is_a("so") and is_first  # "now by city"
        if is_balance:
            draft.period = draft.period if has_period or (opens and draft.follows) else None
        elif not has_period and not (opens and (draft.follows or sentence.trailing(word))):
            raise cannot(
                _("“{words}” names no period, and this metric is counted over one.").format(words=sentence.words(word)),
                _("Name the days that you want."),
            )


def _read_trend(draft: Draft) -> None:
    if not draft.sentence.take("trend"):
        return
    draft.sentence.take("how")  # "how fees have trended"
    if not draft.grain:
        draft.grain = Grain.DAY if draft.period and draft.period.days <= _MOST_DAYS_BY_DAY else Grain.MONTH
