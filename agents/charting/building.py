"""A grid as charts of one kind. Whether that kind is truthful has been settled in `choosing`."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import reduce

from agents.charting.grid import Grid, Plotted, Slot
from agents.charting.spec import Chart, ChartKind, Series, Tone, are_crowded
from agents.replying.display import EXACT, name_period, show_period, show_unit
from metadata.language import capitalised, listed
from metadata.language import gettext as _

MOST_PANELS = 4
MOST_BARS = 20
MOST_PARTS = 8  # slices, lines or steps that can be told apart at a glance
WIDEST_RANGE = 50  # times; a smaller figure, such as an average beside a total, would lie flat on the axis


def build(grid: Grid, kind: ChartKind) -> list[Chart]:
    match kind:
        case ChartKind.FIGURE:
            return [_figure(grid, figure) for figure in grid.figures]
        case ChartKind.SHARE:
            return [_share(grid, figure) for figure in grid.figures]
        case ChartKind.WATERFALL:
            return [_waterfall(grid, figure) for figure in grid.figures]
    return [_on_axes(grid, kind, figures) for figures in _by_axis(grid)]


def _by_axis(grid: Grid) -> list[list[Plotted]]:
    panels: list[list[Plotted]] = []
    for figure in grid.figures:
        fitting = (each for each in panels if len(each) < MOST_PARTS and _can_share(grid, [*each, figure]))
        if panel := next(fitting, None):
            panel.append(figure)
        else:
            panels.append([figure])
    return panels


def _can_share(grid: Grid, figures: Sequence[Plotted]) -> bool:
    """An axis takes one unit and one order of size, and only where colour has nothing else to tell apart."""
    units = {figure.column.unit for figure in figures}
    if len(units) > 1 or "" in units or grid.is_split or any(figure.previous is not None for figure in figures):
        return False
    sizes = [max(map(abs, amounts)) for each in figures if (amounts := list(filter(None, grid.amounts(each.at))))]
    return len(grid.slots) == 1 or not sizes or max(sizes) <= min(sizes) * WIDEST_RANGE


def _chart(kind: ChartKind, figures: Sequence[Plotted], **fields: object) -> Chart:
    column, title = figures[0].column, listed(figure.column.label for figure in figures)
    if column.unit not in ("", "percent") and kind is not ChartKind.FIGURE:
        title = _("{metric} ({unit})").format(metric=title, unit=show_unit(column.unit))
    better = None if column.better is None else column.better == "higher"
    return Chart.model_validate(
        {"kind": kind, "title": title, "unit": column.unit, "higher_is_better": better} | fields
    )


def _figure(grid: Grid, figure: Plotted) -> Chart:
    labels, values = [grid.slots[0].label or _when(grid)], [grid.amount(0, figure.at)]
    if figure.previous is not None:
        earlier = grid.answer.previous_period if len(grid.figures) == 1 else None  # it spans those of all measures
        labels.append(name_period(earlier) if earlier else _("the earlier figure"))
        values.append(grid.amount(0, figure.previous))
    return _chart(ChartKind.FIGURE, [figure], labels=labels, series=[Series(name="", values=values)])


def _on_axes(grid: Grid, kind: ChartKind, figures: list[Plotted]) -> Chart:
    slots, notes = grid.slots if grid.is_timeline else grid.slots[:MOST_BARS], []
    if len(slots) < len(grid.slots):
        message = _("The first {shown} of {count} groups are drawn. The rest are in the table.")
        notes.append(message.format(shown=len(slots), count=len(grid.slots)))
    elif grid.answer.truncated:
        notes.append(_("The result was cut short, so the chart is too."))
    if grid.is_split:
        series = _parts(grid, kind, figures[0], slots)
        if len(series) < len(grid.parts) and kind is not ChartKind.STACKED:
            message = _("The largest {shown} of {count} series are drawn. The rest are in the table.")
            notes.append(message.format(shown=len(series), count=len(grid.parts)))
    else:
        series = [each for figure in figures for each in _measure(grid, figure, slots)]
    labels = [slot.label or _when(grid) for slot in slots]
    is_flat = not grid.is_timeline and (are_crowded(labels) or len(labels) == 1)
    return _chart(kind, figures, labels=labels, series=series, flat=is_flat, partial=_partial(slots), notes=notes)


def _when(grid: Grid) -> str:
    return name_period(grid.answer.period) if grid.answer.period else show_period(None)


def _partial(slots: Sequence[Slot]) -> list[int]:
    return [place for place, slot in enumerate(slots) if slot.is_partial]


def _measure(grid: Grid, figure: Plotted, slots: Sequence[Slot]) -> list[Series]:
    rows = [slot.rows.get(grid.parts[0]) for slot in slots]
    series = [_series(grid, capitalised(figure.column.label), figure.at, rows)]
    if figure.previous is not None:
        series.append(_series(grid, grid.answer.columns[figure.previous].label, figure.previous, rows, Tone.QUIET))
    return series


def _series(grid: Grid, name: str, at: int, rows: Sequence[int | None], tone: Tone | None = None) -> Series:
    return Series(name=name, values=[grid.amount(row, at) for row in rows], rows=rows, tone=tone)


def _parts(grid: Grid, kind: ChartKind, figure: Plotted, slots: Sequence[Slot]) -> list[Series]:
    """The largest first. A stack keeps the rest as one part, so that its height is still the total."""
    sizes = dict.fromkeys(grid.parts, Decimal(0))
    for slot in slots:
        for part, row in slot.rows.items():
            sizes[part] += abs(grid.amount(row, figure.at) or Decimal(0))
    parts = sorted(sizes, key=lambda part: -sizes[part])
    kept = _kept(len(parts))
    series = [_series(grid, part, figure.at, [slot.rows.get(part) for slot in slots]) for part in parts[:kept]]
    if kind is ChartKind.STACKED and (rest := parts[kept:]):
        sums = [_sum(grid.amount(slot.rows.get(part), figure.at) for part in rest) for slot in slots]
        series.append(Series(name=_others(rest), values=sums, tone=Tone.QUIET))
    return series


def _share(grid: Grid, figure: Plotted) -> Chart:
    slots = [slot for slot in grid.slots if slot.rows]
    labels, values, rows = _largest(slots, [grid.amount(_row(slot), figure.at) for slot in slots])
    series = Series(name=figure.column.label, values=values, rows=rows)
    partial = [labels.index(slot.label) for slot in slots if slot.is_partial and slot.label in labels]
    return _chart(ChartKind.SHARE, [figure], labels=labels, series=[series], partial=partial)


def _waterfall(grid: Grid, figure: Plotted) -> Chart:
    """A result leaves out a group that has no facts any more, so the first bar is not called the earlier total."""
    now, before = ([grid.amount(_row(s), at) or Decimal(0) for s in grid.slots] for at in (figure.at, figure.previous))
    labels, steps, rows = _largest(grid.slots, list(map(EXACT.subtract, now, before)))
    series = Series(name=figure.column.label, values=[_sum(before), *steps, _sum(now)], rows=[None, *rows, None])
    note = _("Only groups that have data in this period are counted. To include the others, ask why it changed.")
    labels = [_("These groups before"), *labels, _("This period")]
    return _chart(ChartKind.WATERFALL, [figure], labels=labels, series=[series], notes=[note])


def _largest(
    slots: Sequence[Slot], values: Sequence[Decimal | None]
) -> tuple[list[str], list[Decimal | None], list[int | None]]:
    """Labels, values and rows, with the smallest folded into one."""
    ranked = sorted(zip(slots, values, strict=True), key=lambda pair: -abs(pair[1] or Decimal(0)))
    kept, rest = ranked[: _kept(len(ranked))], ranked[_kept(len(ranked)) :]
    marks: list[tuple[str, Decimal | None, int | None]] = [(slot.label, value, _row(slot)) for slot, value in kept]
    if rest:
        marks.append((_others(rest), _sum(value for _slot, value in rest), None))
    return [mark[0] for mark in marks], [mark[1] for mark in marks], [mark[2] for mark in marks]


def _kept(count: int) -> int:
    """One more is shown by name, where it would be the only "other"."""
    return count if count <= MOST_PARTS + 1 else MOST_PARTS


def _row(slot: Slot) -> int:
    return next(iter(slot.rows.values()))


def _others(rest: Sequence[object]) -> str:
    return _("{count} others").format(count=len(rest))


def _sum(values: Iterable[Decimal | None]) -> Decimal | None:
    known = [value for value in values if value is not None]
    return reduce(EXACT.add, known) if known else None
