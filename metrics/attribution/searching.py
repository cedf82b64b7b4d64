"""Splits a change by each dimension, ranks the splits, and does the same again inside the leading group."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from metadata.problems import Code, Refusal
from metrics.attribution.factors import factor_effects
from metrics.attribution.parts import ZERO, Move, Part, parts_of_ratio, parts_of_sum
from metrics.attribution.probing import Groups, Probe, adds_up, filter_value, totals_in
from metrics.attribution.ranking import Split, ranked
from metrics.attribution.ratios import Ratio
from metrics.compiler.calculations import Calculation, Derived
from metrics.compiler.expressions.arithmetic import Nature
from metrics.figures import Choice
from metrics.query import Filter, Measure, MetricQuery

MOST_DIMENSIONS = 20


@dataclass(frozen=True, slots=True)
class Factor:
    choice: Choice
    move: Move
    effect: Fraction
    query: str


@dataclass(slots=True)
class Level:
    """The splits of the whole, or of one group."""

    splits: list[Split] = field(default_factory=list)  # best first
    overlapping: list[str] = field(default_factory=list)  # dimensions over which a ratio's sides do not add up
    unchecked: list[str] = field(default_factory=list)  # too many values, too costly, or past the budget

    @property
    def best(self) -> Split | None:
        return next(iter(self.splits), None)


@dataclass(frozen=True, slots=True)
class Attribution:
    factors: tuple[Factor, ...]
    whole: Level | None  # None where the figure does not add up in any way, as with a median
    inside: Level | None  # the first leader of the best split
    is_ratio: bool


def attribute(
    request: MetricQuery,
    total: Move,
    calculation: Calculation,
    ratio: Ratio | None,
    dimensions: Sequence[str],
    probe: Probe,
) -> Attribution:
    """`request` compares one measure, with no groups, and came to `total`. Its `group_by` may name what to split by."""
    first, request = request.group_by or dimensions, request.model_copy(update={"group_by": ()})
    factors = _factors(request, calculation, probe) if isinstance(calculation, Derived) else ()
    if not ratio and calculation.nature is Nature.OTHER:
        return Attribution(factors, None, None, False)
    if ratio:
        request = request.model_copy(update={"measures": (ratio.top, ratio.bottom)})
    search = _Search(probe, ratio, calculation.nature is Nature.ADDITIVE)
    whole = search.level(request, first, None if ratio else (total,))
    inside = None
    if (best := whole.best) and best.leaders and _has_own_change(leader := best.leaders[0], ratio):
        single = {
            name for name in first if name not in {*(split.dimension for split in whole.splits), *whole.overlapping}
        }
        others = [name for name in dimensions if name not in {best.dimension, *single}]
        if only := _only(best, leader):
            narrowed = request.model_copy(update={"filters": (*request.filters, only)})
            inside = search.level(narrowed, others, None if ratio else (leader.move,))
    return Attribution(factors, whole, inside, ratio is not None)


@dataclass(frozen=True, slots=True)
class _Search:
    probe: Probe
    ratio: Ratio | None
    is_additive: bool

    def level(self, request: MetricQuery, dimensions: Sequence[str], totals: Sequence[Move] | None) -> Level:
        level = Level(unchecked=list(dimensions[MOST_DIMENSIONS:]))
        for name in dimensions[:MOST_DIMENSIONS]:
            try:
                totals = totals or totals_in(self.probe.run(request))
                self._split(level, request, name, totals)
            except Refusal as refusal:  # one dimension that is slow or broken should not hide the others
                if refusal.problem.code in (Code.CANCELLED, Code.SOURCE_UNAVAILABLE):
                    raise
                level.unchecked.append(name)
        level.splits = ranked(level.splits, _direction(level.splits[0].change)) if level.splits else []
        return level

    def _split(self, level: Level, request: MetricQuery, name: str, totals: Sequence[Move]) -> None:
        groups = self.probe.groups(request, name, totals)
        if groups.is_cut and not self.is_additive:
            level.unchecked.append(name)
        elif len(groups.moves) < 2:
            return
        elif not self.ratio:
            if groups.is_cut:
                groups = self.probe.movers(request, name, _direction(totals[0].change), groups)
            level.splits += [_split_of_sum(name, groups, totals[0])] if len(groups.moves) > 1 else []
        elif all(totals[1]) and adds_up(list(groups.moves.values()), totals):
            level.splits.append(_split_of_ratio(name, groups, totals, self.ratio.scale))
        else:
            level.overlapping.append(name)


def _split_of_sum(name: str, groups: Groups, total: Move) -> Split:
    overlaps = not groups.is_cut and not adds_up(list(groups.moves.values()), [total])
    moves = {value: move for value, (move,) in groups.moves.items()}
    # Overlapping groups are measured against their own sum, or each would seem to have moved more than its share.
    whole = Move(*(sum((move[side] or ZERO for move in moves.values()), ZERO) for side in (0, 1)))
    parts = parts_of_sum(moves, whole if overlaps else total)
    return Split(name, total.change, tuple(parts), groups.queries, overlaps, groups.is_cut)


def _split_of_ratio(name: str, groups: Groups, totals: Sequence[Move], scale: Fraction) -> Split:
    (top, bottom), sides = totals, {value: (moves[0], moves[1]) for value, moves in groups.moves.items()}
    before, after = (scale * (top[side] or 0) / (bottom[side] or 1) for side in (0, 1))
    return Split(name, after - before, tuple(parts_of_ratio(sides, top, bottom, scale)), groups.queries)


def _factors(request: MetricQuery, formula: Derived, probe: Probe) -> tuple[Factor, ...]:
    is_daily = request.measures[0].daily_average
    measures = [
        Measure(metric=each.choice.metric.name, caliber=each.choice.caliber.name, daily_average=is_daily)
        for each in formula.operands.values()
    ]
    if len(set(measures)) < max(len(measures), 2):
        return ()
    figures = probe.run(request, measures=tuple(measures))
    moves, query = dict(zip(formula.operands, totals_in(figures), strict=True)), figures.sql
    effects = factor_effects(formula.formula, moves)
    factors = (Factor(formula.operands[name].choice, moves[name], effect, query) for name, effect in effects.items())
    return tuple(sorted(factors, key=lambda factor: -abs(factor.effect)))


def _has_own_change(leader: Part, ratio: Ratio | None) -> bool:
    """A group that moved a ratio by growing or shrinking has no change of its own to look into."""
    return not ratio or (None not in leader.move and abs(leader.mix) * 2 < abs(leader.contribution))


def _only(split: Split, part: Part) -> Filter | None:
    """The rows with NULL are named by excluding the rest, which a question can say too."""
    if part.value is not None:
        return Filter(dimension=split.dimension, values=(filter_value(part.value),))
    others = tuple(filter_value(other.value) for other in split.parts if other is not part)
    return None if split.is_cut else Filter(dimension=split.dimension, op="not_in", values=others)


def _direction(change: Fraction) -> int:
    return 1 if change > 0 else -1
