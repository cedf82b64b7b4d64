"""From a request for figures to its plan."""

from collections.abc import Iterable, Mapping

from metadata.catalog import Kind
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.compiler.calculations import Calculation, Calculations, Leaf
from metrics.compiler.days.timing import Timing
from metrics.compiler.expressions.aggregates import Call
from metrics.compiler.expressions.arithmetic import Nature
from metrics.compiler.model import SemanticModel
from metrics.compiler.nodes import Names
from metrics.compiler.outputs import dimension_output, figure_outputs, time_output
from metrics.compiler.plan import Cell, Extra, Fact, Figure, Grouping, Plan, Side, keys_among
from metrics.figures import Output
from metrics.query import TIME, MetricQuery, Share

MOST_PASSES = 100


def plan_figures(
    request: MetricQuery, calculations: Calculations, timings: Mapping[Leaf, Timing], model: SemanticModel
) -> Plan:
    names = Names(Extra)
    keys = _keys(request, calculations.leaves[0], model, names)
    figures = tuple(
        Figure(calculation, *figure_outputs(calculation, position, request, _has_share(calculation, request), names))
        for position, calculation in enumerate(calculations.measures)
    )
    _check_shares(request, figures)
    _check_numbers(request, figures)
    sides: tuple[Side, ...] = ("current", "previous") if request.comparison else ("current",)
    cell_names = Names([*Extra, *(key.name for key in keys)])
    filters = request.filters + (request.share.part if request.share else ())
    parts = Grouping(keys, request.segments, filters, _cells(calculations.leaves, sides, timings, cell_names))
    totals = None
    shared = [figure.calculation for figure in figures if figure.share]
    if request.share and not _parts_make_the_total(request, request.share, shared):
        leaves = (leaf for calculation in shared for leaf in calculation.leaves())
        cells = _cells(leaves, ("total",), timings, cell_names)
        totals = Grouping(keys_among(keys, request.share.within), (), request.filters, cells)
    if len(parts.facts) * max(len(request.segments), 1) > MOST_PASSES:
        message = _("This request would read the data more than {most} times.").format(most=MOST_PASSES)
        raise refuse(Code.TOO_LARGE, message, _("Ask for fewer metrics or segments."))
    return Plan(request, figures, parts, totals)


def _keys(request: MetricQuery, leaf: Leaf, model: SemanticModel, names: Names) -> tuple[Output, ...]:
    keys = [time_output(request.grain, names)] if request.grain else []
    keys += [dimension_output(name, leaf.dataset, model, names) for name in request.group_by]
    if request.segments:
        keys.append(Output(names.take("segment"), _("Group"), "segment", Kind.TEXT))
    return tuple(keys)


def _has_share(calculation: Calculation, request: MetricQuery) -> bool:
    if request.share is None or calculation.nature is Nature.OTHER:
        return False
    is_across_time = request.grain and TIME not in request.share.within
    return not is_across_time or all(leaf.adds_over_time for leaf in calculation.leaves())


def _check_shares(request: MetricQuery, figures: tuple[Figure, ...]) -> None:
    """A ratio may stand beside figures that have shares, as long as nothing depends on a share of it."""
    if request.share is None:
        return
    needed = [use.measure for use in (*request.thresholds, request.ranking) if use and use.on == "share"]
    if not any(figure.share for figure in figures):
        needed.append(0)
    for figure in (figures[position] for position in needed):
        if not figure.share:
            message = _("The figures of {metric} are not parts of a total, so they have no shares.")
            raise refuse(Code.UNANSWERABLE, message.format(metric=figure.value.label))


def _check_numbers(request: MetricQuery, figures: tuple[Figure, ...]) -> None:
    """A figure may be a date or a text, such as the latest of them, which some engines would take for a number."""
    for figure in figures if request.comparison else (figures[limit.measure] for limit in request.thresholds):
        if figure.value.kind.is_time or figure.value.kind is Kind.TEXT:
            message = _("{metric} is not a number, so it has no growth and cannot be held against one.")
            raise refuse(Code.UNANSWERABLE, message.format(metric=figure.value.label))


def _parts_make_the_total(request: MetricQuery, share: Share, shared: list[Calculation]) -> bool:
    """A difference of two sums can be null in a group that has only one of them, and would miss that one."""
    return not (share.part or request.segments) and all(
        known.nature is Nature.ADDITIVE and sum(len(leaf.aggregate.calls) for leaf in known.leaves()) == 1
        for known in shared
    )


def _cells(
    leaves: Iterable[Leaf], sides: tuple[Side, ...], timings: Mapping[Leaf, Timing], names: Names
) -> dict[tuple[Leaf, Side], tuple[Cell, ...]]:
    known: dict[tuple[Fact, Call], Cell] = {}

    def cell(leaf: Leaf, side: Side, call: Call) -> Cell:
        fact = _fact(leaf, side, call, timings[leaf])
        if (fact, call) not in known:
            metric = leaf.choice.metric.name
            known[fact, call] = Cell(names.take(metric if side == "current" else f"{metric}_{side}"), fact, call)
        return known[fact, call]

    leaves = list(leaves)
    return {
        (leaf, side): tuple(cell(leaf, side, call) for call in leaf.aggregate.calls)
        for side in sides
        for leaf in leaves
    }


def _fact(leaf: Leaf, side: Side, call: Call, timing: Timing) -> Fact:
    window = timing.previous if side == "previous" and timing.previous else timing.current
    # A distinct count's daily average is the mean of each day's count. A running sum is cheaper from daily sums.
    is_daily_distinct = leaf.is_daily_average and call.nature is Nature.PORTION
    is_running_sum = bool(window.readings) and call.nature is Nature.ADDITIVE and leaf.choice.caliber.additive
    return Fact(
        leaf.dataset,
        leaf.filter,
        leaf.choice.caliber.time,
        window,
        side,
        is_balance=leaf.is_balance,
        by_day=is_daily_distinct or is_running_sum,
        ranked=call.percentile is not None,
        one_row_each=not leaf.choice.caliber.additive,
    )
