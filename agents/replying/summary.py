"""A few sentences about a result. Each says only what the rows in hand prove."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal, localcontext
from statistics import median

from agents.replying.display import (
    EXACT,
    name_period,
    show_bucket,
    show_number,
)
from agents.replying.table import MOST_NAMES, Row, Table, show_amount
from metadata.guard.restrict import limited_note
from metadata.language import capitalised, listed, sentences
from metadata.language import gettext as _
from metrics.definitions import Definitions
from metrics.figures import Figures, Output
from metrics.periods.calendar import DAY, Grain
from metrics.query import TIME, MetricQuery
from metrics.wording import describe_filter

_MOST_SENTENCES = 3
_FEWEST_FOR_OUTLIER = 7
_OUTLIER_DEVIATIONS = 5  # median absolute deviations: about 3.4 standard ones


def summarise(request: MetricQuery, figures: Figures, definitions: Definitions, today: date) -> str:
    result = Table(request, figures, definitions, today)
    with localcontext(EXACT):
        findings = list(_findings(_as_asked(result)))
    caveats = [*_row_caveat(figures), *_time_caveat(result)]
    return sentences(map(capitalised, [*findings[: _MOST_SENTENCES - len(caveats)], *_lapsed(result), *caveats]))


def _as_asked(result: Table) -> Table:
    """Of a part's share across groups or time, the share is the figure to speak of, as it is the one that is drawn."""
    request, figures = result.request, result.figures
    is_about_amounts = request.comparison or request.ranking or request.thresholds
    if not (request.share and request.share.part) or is_about_amounts or len(figures.rows) < 2:
        return result

    def recast(column: Output) -> Output:
        if column.role == "share":
            return replace(column, role="value", unit="percent", additive=False)
        return replace(column, role="detail") if column.role == "value" else column

    return replace(result, figures=replace(figures, columns=tuple(map(recast, figures.columns))))


def _findings(result: Table) -> Iterator[str]:
    """The most important first. The first states the dates."""
    request, rows = result.request, result.figures.rows
    values = [_named_in_full(result, value) for value in result.columns("value")]
    known = [value for value in values if any(result.stored(row, value) is not None for row in rows)]
    if request.shape == "values" and rows and not request.measures:
        labels = listed(column.label for column in result.figures.columns)
        yield _("Values of {dimension} listed: {count}.").format(dimension=labels, count=show_number(len(rows)))
    elif request.shape != "figures" and rows:
        yield _("Rows listed {when}: {count}.").format(when=result.when, count=show_number(len(rows)))
    elif not rows and request.thresholds:
        yield _("Nothing meets the condition {when}.").format(when=result.when)
    elif not known and limited_note() in result.figures.notes:
        yield _("Among the rows that your access allows, there is no matching data {when}.").format(when=result.when)
    elif not known:
        yield _("There is no matching data {when}.").format(when=result.when)
    elif not result.columns("time", "dimension", "segment"):
        yield from _single_row(result, rows[0], values)
    else:
        lead = next((v for v in values if request.ranking and v.measure == request.ranking.measure), known[0])
        is_series = not result.columns("dimension", "segment") and not result.is_cut and not request.ranking
        yield from _series(result, lead) if is_series and len(rows) > 1 else _groups(result, lead)


def _named_in_full(result: Table, of: Output) -> Output:
    """Where a part's share was asked for, the figure is that part's, and would otherwise read as the whole."""
    if not (share := result.request.share) or not share.part:
        return of
    part = listed(describe_filter(condition, result.definitions) for condition in share.part)
    return replace(of, label=_("{metric} ({part})").format(metric=of.label, part=part))


def _single_row(result: Table, row: Row, values: Sequence[Output]) -> Iterator[str]:
    first = values[0]
    if len(values) == 1:
        sentence = _("{metric} came to {value} {when}.")
        yield sentence.format(metric=first.label, value=result.amount(row, first), when=result.when)
    else:
        each = (result.pair(of.label, row, of) for of in values)
        yield _("The figures {when}: {figures}.").format(when=result.when, figures=listed(each))
    yield from _about_row(result, row, first)


def _about_row(result: Table, row: Row, of: Output) -> Iterator[str]:
    """The share comes first, since it points back to the figure itself."""
    if (share := result.cell(row, of, "share")) is not None:
        whole = next(column for column in result.columns("value") if column.measure == of.measure)
        yield _("That is {share} of total {metric}.").format(share=show_number(share, "percent"), metric=whole.label)
    if result.request.comparison and (value := result.cell(row, of)) is not None:
        yield _change(result, of, value, result.cell(row, of, "previous"))


def _change(result: Table, of: Output, value: Decimal, previous: Decimal | None) -> str:
    earlier = result.figures.previous_period if result.has_one_earlier_period else None
    period = name_period(earlier) if earlier else _("the earlier period")
    if previous is None:
        return _("There is no figure for {period} to compare it with.").format(period=period)
    sentence = _("Against {previous} for {period}, {metric} {movement}.")
    movement = _movement(previous, value, of)
    return sentence.format(previous=show_amount(previous, of), period=period, metric=of.label, movement=movement)


def _movement(before: Decimal, after: Decimal, of: Output) -> str:
    if before == after:
        return _("did not change")
    size = abs(after - before)
    if of.unit == "percent":
        amount = _("{points} percentage points").format(points=show_number(size, "percent").removesuffix("%"))
    else:
        amount = show_number(size / abs(before), "percent") if before else show_amount(size, of)
    return (_("rose by {amount}") if after > before else _("fell by {amount}")).format(amount=amount)


def _total(result: Table, of: Output) -> Decimal | None:
    """A difference is null in a group that lacks one side, and the other groups then miss the whole."""
    cells = [result.cell(row, of) for row in result.figures.rows]
    is_whole = of.additive and not result.is_cut and None not in cells
    return sum(filter(None, cells), Decimal(0)) if is_whole else None


def _opening(result: Table, of: Output) -> str | None:
    """The total where there is one; otherwise a few rows in full, or what chose the rows."""
    rows, ranking = result.figures.rows, result.request.ranking
    if (total := _total(result, of)) is not None:
        sentence = _("{metric} came to {value} in total {when}.")
        return sentence.format(metric=of.label, value=show_amount(total, of), when=result.when)
    if ranking and ranking.limit and ranking.within:
        keys = result.columns("time", "dimension")
        groups = listed(key.label for key in keys if (key.dimension or TIME) in ranking.within)
        sentence = _("The table ranks by {metric} within each {dimension} {when}.")
        return sentence.format(metric=of.label, dimension=groups, when=result.when)
    if result.request.thresholds and not result.figures.truncated and not (ranking and ranking.limit):
        return _("Rows that meet the condition {when}: {count}.").format(when=result.when, count=show_number(len(rows)))
    if len(rows) <= MOST_NAMES and not result.is_cut:
        each = (result.pair(result.name(row), row, of) for row in rows)
        return _("{metric} {when}: {figures}.").format(metric=of.label, when=result.when, figures=listed(each))
    return None


def _leader_or_table(result: Table, of: Output) -> str:
    """Opens an answer that has no better first sentence."""
    leader = None if result.request.thresholds else _leader(result, of, with_dates=True)
    return leader or _("The table shows {metric} {when}.").format(metric=of.label, when=result.when)


def _groups(result: Table, of: Output) -> Iterator[str]:
    request, rows, ranking = result.request, result.figures.rows, result.request.ranking
    is_ranked = bool(ranking and ranking.limit)
    if len(rows) == 1 and not is_ranked:
        sentence = _("For {name}, {metric} came to {value} {when}.")
        value = result.amount(rows[0], of)
        yield sentence.format(name=result.name(rows[0]), metric=of.label, value=value, when=result.when)
        yield from _about_row(result, rows[0], of)
        return
    if (
        is_ranked
        and not (request.thresholds or (ranking and ranking.within))
        and (leader := _leader(result, of, with_dates=True))
    ):
        yield leader
    else:
        opening = _opening(result, of)
        yield opening or _leader_or_table(result, of)
        if (opening or request.thresholds) and (leader := _leader(result, of)):
            yield leader
    if earlier := result.figures.previous_period:
        period = name_period(earlier)
        yield _largest_change(result, of, period) or _("The comparison is with {period}.").format(period=period)


def _largest_change(result: Table, of: Output, period: str) -> str | None:
    """Of the rows in hand, since a group that has no facts any more is not among them."""
    ranking, rows = result.request.ranking, result.figures.rows
    sizes = [abs(change) for row in rows if (change := result.aspect(row, of, "change")) is not None]
    is_said = ranking and ranking.on in ("growth", "change")
    if is_said or not result.has_one_earlier_period or not 1 < len(sizes) == len(rows) or sizes.count(max(sizes)) > 1:
        return None
    row = rows[sizes.index(max(sizes))]
    before, after = show_amount(result.cell(row, of, "previous"), of), result.amount(row, of)
    sentence = _("Against {period}, the largest change shown is for {name}, from {before} to {after}.")
    return sentence.format(period=period, name=result.name(row), before=before, after=after)


def _leader(result: Table, of: Output, with_dates: bool = False) -> str | None:
    """The highest row, or the lowest if that was asked for. None where a row that is not here could beat it."""
    request, ranking = result.request, result.request.ranking
    if result.figures.truncated and (not ranking or ranking.within or request.grain):
        return None
    aspect, highest = (ranking.on, ranking.descending) if ranking else ("value", True)
    scored = [(score, row) for row in result.figures.rows if (score := result.aspect(row, of, aspect)) is not None]
    if not scored:
        return None
    best = (max if highest else min)(score for score, _row in scored)
    leaders = [row for score, row in scored if score == best]
    what = {"growth": _("{metric} growth"), "change": _("{metric} change"), "share": _("{metric} share")}
    value = show_number(best, "percent") if aspect in ("growth", "share") else show_amount(best, of)
    if aspect == "value" and len(leaders) == 1 and (share := _share(result, leaders[0], of)) is not None:
        value = _("{value} ({share} of the total)").format(value=value, share=show_number(share, "percent"))
    metric = what.get(aspect, "{metric}").format(metric=of.label)
    sentence = _leader_wording(highest, with_dates, bool(request.thresholds))
    return sentence.format(metric=metric, names=result.names(leaders), value=value, when=result.when)


def _leader_wording(highest: bool, with_dates: bool, past_threshold: bool) -> str:
    if past_threshold:
        if highest:
            return _("Of those that meet the condition, {names} had the highest {metric}, at {value}.")
        return _("Of those that meet the condition, {names} had the lowest {metric}, at {value}.")
    if with_dates:
        if highest:
            return _("{names} had the highest {metric} {when}, at {value}.")
        return _("{names} had the lowest {metric} {when}, at {value}.")
    if highest:
        return _("{names} had the highest {metric}, at {value}.")
    return _("{names} had the lowest {metric}, at {value}.")


def _share(result: Table, row: Row, of: Output) -> Decimal | None:
    """A row's part of the one total. Shares within groups, and parts of a total with losses in it, would mislead."""
    if any((result.cell(each, of, role) or 0) < 0 for each in result.figures.rows for role in ("value", "share")):
        return None
    if share := result.request.share:
        return None if share.within or share.part else result.cell(row, of, "share")
    total, value = _total(result, of), result.cell(row, of)
    return value / total if total and value is not None else None


def _series(result: Table, of: Output) -> Iterator[str]:
    opening = _opening(result, of)
    yield opening or _leader_or_table(result, of)
    points = _whole_buckets(result, of)
    if points and result.request.comparison and (previous := result.cell(points[-1][0], of, "previous")) is not None:
        row, value = points[-1]
        sentence = _("For {name} it {movement} against the earlier period, to {value}.")
        yield sentence.format(
            name=result.name(row), movement=_movement(previous, value, of), value=show_amount(value, of)
        )
    elif len(points) > 1:
        (first, start), (last, end) = points[0], points[-1]
        yield _("Between {first} ({start}) and {last} ({end}) it {movement}.").format(
            first=result.name(first),
            start=show_amount(start, of),
            last=result.name(last),
            end=show_amount(end, of),
            movement=_movement(start, end, of),
        )
    if finding := _outlier(result, of, points) or (opening and _leader(result, of)):
        yield finding


def _whole_buckets(result: Table, of: Output) -> list[tuple[Row, Decimal]]:
    """In order of time. A bucket that has only some of its days would look like a fall."""
    figures, grain = result.figures, result.request.grain or Grain.DAY
    position = figures.columns.index(result.columns("time")[0])
    first = figures.period.start if figures.period else date.min
    last = min(figures.period.end if figures.period else date.max, figures.data_through or date.max, result.today - DAY)
    dated = sorted((row for row in figures.rows if isinstance(row[position], date)), key=lambda row: row[position])
    whole = (row for row in dated if first <= row[position] <= last and grain.last_day(row[position]) <= last)
    return [(row, value) for row in whole if (value := result.cell(row, of)) is not None]


def _outlier(result: Table, of: Output, points: Sequence[tuple[Row, Decimal]]) -> str | None:
    if len(points) < _FEWEST_FOR_OUTLIER:
        return None
    usual = median(value for _row, value in points)
    spread = median(abs(value - usual) for _row, value in points)
    row, value = max(points, key=lambda point: abs(point[1] - usual))
    if abs(value - usual) <= max(_OUTLIER_DEVIATIONS * spread, abs(usual) / 4):
        return None
    sentence = _("{name} stands out at {value}, against a median of {usual}.")
    return sentence.format(name=result.name(row), value=show_amount(value, of), usual=show_amount(usual, of))


def _lapsed(result: Table) -> Iterator[str]:
    if lapsed := result.figures.lapsed:
        sentence = _("{names} had figures in the earlier period and none in this one, and so no growth to show.")
        yield sentence.format(names=result.names(lapsed))


def _row_caveat(figures: Figures) -> Iterator[str]:
    if figures.truncated:
        yield _("Only the first {count} rows are shown; there are more.").format(count=show_number(len(figures.rows)))
    elif figures.tied_at_cut:
        yield _("Others tie with the last place shown, and were left out.")


def _time_caveat(result: Table) -> Iterator[str]:
    figures, grain, today = result.figures, result.request.grain, result.today
    if figures.data_through:
        if not any(figures.data_through.isoformat() in note for note in figures.notes):
            yield _("The data only goes up to {day}.").format(day=figures.data_through)
    elif figures.choices and all(choice.caliber.whole_period for choice in figures.choices):
        return  # a target is complete before its period is
    elif figures.period and figures.period.start <= today <= figures.period.end:
        yield _("The period is not over yet, so the figures may still change.")
    elif grain and any(grain.first_day(today) in row for row in figures.rows):
        yield _("{name} is not over yet.").format(name=show_bucket(grain.first_day(today), grain))
