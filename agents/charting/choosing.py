"""The chart that fits an answer, the others that it could truthfully be, and why the rest would mislead."""

from typing import NamedTuple

from agents.answers import Answer
from agents.charting.building import MOST_PANELS, build
from agents.charting.grid import Grid, Plotted, grid_of, is_cut
from agents.charting.spec import Chart, ChartKind
from metadata.language import gettext as _
from metadata.language import speaking
from metrics.reading.drawing import View

_FEWEST_FOR_A_LINE = 4  # buckets; fewer are compared more easily as bars


class Showing(NamedTuple):
    view: View
    offers: list[View]
    charts: list[Chart]  # one for each unit, so that no axis has two
    notes: list[str]  # a refusal, and what the charts leave out


def showing(answer: Answer) -> Showing:
    """As `answer.chart` asks, if that is truthful. Otherwise the chart that fits, with the reason."""
    with speaking(answer.language):
        asked, grid = answer.chart, grid_of(answer)
        if grid is None:
            is_refused = asked not in (None, View.TABLE)
            return Showing(View.TABLE, [], [], [_("This result has no figures that a chart could show.")] * is_refused)
        objections = {View(kind): _objection(kind, grid) for kind in ChartKind}
        offers = [*(view for view, objection in objections.items() if not objection), View.TABLE]
        view = asked if asked and asked in offers else _fitting(grid, offers, is_wanted=asked is not None)
        objections[View.OTHER] = _("I do not draw that kind of chart.")
        notes = [objections[asked]] if asked and objections.get(asked) else []
        if view is View.TABLE:
            return Showing(view, offers, [], notes)
        charts = build(grid, ChartKind(view))
        if len(charts) > MOST_PANELS and view is not View.FIGURE:
            charts = charts[:MOST_PANELS]
            notes.append(_("Only the first figures are drawn. The table has them all."))
        return Showing(view, offers, charts, notes)


def _fitting(grid: Grid, offers: list[View], *, is_wanted: bool) -> View:
    answer, first = grid.answer, grid.figures[0].column
    if answer.trust == "exploratory" and (first.role == "detail" or len(answer.rows) == 1) and not is_wanted:
        return View.TABLE  # a list of records, or a figure that nobody has approved and that is not set large
    liked = [View.FIGURE]
    if answer.request and answer.request.share:
        liked += [View.STACKED] if grid.is_timeline else [View.SHARE, View.STACKED]
    if grid.is_timeline and len(grid.slots) >= _FEWEST_FOR_A_LINE:
        liked.append(View.LINE)
    if is_wanted and len(answer.rows) == 1:
        liked.insert(0, View.BARS)
    return next(view for view in (*liked, View.STACKED, View.BARS, View.TABLE) if view in offers)


def _objection(kind: ChartKind, grid: Grid) -> str:
    is_one_row = len(grid.answer.rows) == 1
    match kind:
        case ChartKind.FIGURE if not is_one_row:
            return _("One figure cannot stand for several rows.")
        case ChartKind.LINE if not grid.is_timeline:
            return _(
                "A line would suggest a trend, and this result does not run over time. Ask for it by month or day."
            )
        case ChartKind.BARS if is_one_row and not _has_a_pair(grid.figures):
            return _("There is only one figure, so bars have nothing to compare. Ask for a breakdown.")
        case ChartKind.STACKED if not grid.is_split:
            return _("Stacked bars need two breakdowns, each with several groups.")
        case ChartKind.SHARE if grid.is_split or is_one_row:
            return _("A pie needs exactly one breakdown, with several groups.")
        case ChartKind.WATERFALL if grid.is_split or grid.is_timeline or is_one_row or not _compares(grid.figures):
            return _("A waterfall needs one breakdown, compared with an earlier period.")
        case ChartKind.STACKED | ChartKind.SHARE | ChartKind.WATERFALL:
            return next(filter(None, (_not_a_whole(kind, grid, figure) for figure in grid.figures)), "")
    return ""


def _has_a_pair(figures: list[Plotted]) -> bool:
    units = [figure.column.unit for figure in figures if figure.column.unit]
    return _compares(figures) or len(set(units)) < len(units)


def _compares(figures: list[Plotted]) -> bool:
    return all(figure.previous is not None for figure in figures)


def _not_a_whole(kind: ChartKind, grid: Grid, figure: Plotted) -> str:
    """Why these figures cannot be shown as the parts of a total."""
    answer, request, amounts = grid.answer, grid.answer.request, grid.amounts(figure.at)
    if is_cut(answer):
        return _("These rows are only some of the groups, so drawing them as a whole would mislead.")
    if request is None:
        return _("I cannot tell whether this query's rows add up to a whole, so I do not draw them as one.")
    if request.segments:
        return _("The groups that are compared may overlap, so drawing them as a whole would mislead.")
    if not figure.column.additive:
        message = _("{metric} does not add up across these rows, so drawing it as parts of a whole would mislead.")
        return message.format(metric=figure.column.label)
    # A sum is null where there are no facts. A formula is null as soon as one of its operands is.
    has_formula = len(answer.calibers) > len({(each.metric, each.caliber) for each in request.measures})
    earlier = grid.amounts(figure.previous) if kind is ChartKind.WATERFALL and figure.previous is not None else []
    if has_formula and None in (*amounts, *earlier):
        return _("Some groups have no figure, so the rest do not add up to the whole.")
    if kind is not ChartKind.WATERFALL and (not any(amounts) or min(filter(None, amounts)) < 0):
        return _("Figures that are negative, or all zero, cannot be drawn as parts of a whole.")
    return ""
