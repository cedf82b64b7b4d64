"""How each measure is worked out, once calibers have been chosen: a tree of formulas with aggregates as its leaves."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from sqlglot import exp

from metadata.catalog import Kind
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, refuse
from metrics.calibers import Asker, choose
from metrics.compiler.expressions.aggregates import Aggregate
from metrics.compiler.expressions.arithmetic import Nature, kind_of, nature_of
from metrics.compiler.expressions.clocks import Clock
from metrics.compiler.expressions.fragments import Fragment
from metrics.compiler.model import SemanticModel
from metrics.compiler.nodes import or_zero
from metrics.figures import Choice
from metrics.formulas import Operand, read_formula
from metrics.query import Measure, MetricQuery, Ranking, Threshold

MOST_NESTING = 10
MOST_TERMS = 5000


@dataclass(frozen=True, slots=True, eq=False)
class Leaf:
    choice: Choice
    dataset: str
    aggregate: Aggregate
    filter: Fragment | None
    clock: Clock | None
    is_daily_average: bool
    lag_days: int | None
    is_copied_daily: bool

    @property
    def label(self) -> str:
        return self.choice.metric.label

    @property
    def nature(self) -> Nature:
        return self.aggregate.nature if self.choice.caliber.additive else Nature.OTHER

    @property
    def kind(self) -> Kind:
        return Kind.FLOAT if self.is_daily_average else self.aggregate.kind

    @property
    def is_balance(self) -> bool:
        return self.choice.caliber.over_time is not None

    @property
    def is_running(self) -> bool:
        return bool(self.choice.caliber.to_date or self.choice.caliber.trailing_days)

    @property
    def adds_over_time(self) -> bool:
        return not (self.is_balance or self.is_running or self.is_daily_average)

    @property
    def fragments(self) -> list[Fragment]:
        others = (self.filter, self.clock.sql if self.clock else None)
        return [*(call.sql for call in self.aggregate.calls), *filter(None, others)]

    def leaves(self) -> Iterator["Leaf"]:
        yield self


@dataclass(frozen=True, slots=True, eq=False)
class Derived:
    choice: Choice
    formula: exp.Expr
    operands: dict[Operand, "Calculation"]
    terms: int  # roughly how many aggregates its SQL will name
    is_shortfall: bool = False  # a rate of attainment that is 0, not NULL, where there is only a target

    @property
    def nature(self) -> Nature:
        return nature_of(self.formula, lambda column: self.operands[Operand.of(column)].nature)

    @property
    def kind(self) -> Kind:
        return kind_of(self.formula, (operand.kind for operand in self.operands.values()))

    def leaves(self) -> Iterator[Leaf]:
        for operand in self.operands.values():
            yield from operand.leaves()


Calculation = Leaf | Derived


class Calculations:
    """The calculations of one request. A caliber that several measures use is one leaf."""

    def __init__(self, request: MetricQuery, model: SemanticModel, asker: Asker, today: date) -> None:
        self._request, self._model, self._asker, self._today = request, model, asker, today
        self._known: dict[tuple[str, str, bool], Calculation] = {}
        self.measures = tuple(map(self._measure, request.measures))
        self.leaves = tuple(known for known in self._known.values() if isinstance(known, Leaf))

    @property
    def choices(self) -> tuple[Choice, ...]:
        """For the measures first, then for their operands."""
        choices: dict[tuple[str, str], Choice] = {}
        for calculation in (*self.measures, *self._known.values()):
            choices.setdefault((calculation.choice.metric.name, calculation.choice.caliber.name), calculation.choice)
        return tuple(choices.values())

    def count_shortfalls(self, limits_rows: Callable[[str], bool]) -> None:
        """A search for low attainment must find the group that has a target and nothing towards it."""
        request = self._request
        uses: list[Threshold | Ranking] = [limit for limit in request.thresholds if limit.op in ("lt", "lte")]
        uses += [request.ranking] if request.ranking and not request.ranking.descending else []
        low = {use.measure for use in uses if use.on == "value"}
        self.measures = tuple(
            _as_shortfall(each, limits_rows) if position in low else each for position, each in enumerate(self.measures)
        )

    def _measure(self, measure: Measure) -> Calculation:
        calculation = self._resolve(Operand(measure.metric, measure.caliber), measure.daily_average, ())
        is_flow = not any(leaf.is_balance or leaf.is_running for leaf in calculation.leaves())
        if measure.daily_average and not (is_flow and calculation.nature is not Nature.OTHER):
            message = _("{metric} is not a total that builds up day by day, so it has no daily average.")
            raise refuse(Code.UNANSWERABLE, message.format(metric=calculation.choice.metric.label))
        return calculation

    def _resolve(self, operand: Operand, daily: bool, above: tuple[tuple[str, str], ...]) -> Calculation:
        metric = self._model.metric(operand.metric)
        named = operand.caliber or self._request.calibers.get(metric.name)
        choice = choose(metric, named, self._asker, self._today)
        step = (metric.name, choice.caliber.name)
        if step in above:
            message = _("The formula of {metric} depends on itself.").format(metric=metric.label)
            raise refuse(Code.BROKEN_DEFINITION, message)
        if (*step, daily) not in self._known:
            self._known[*step, daily] = self._calculation(choice, daily, (*above, step))
        return self._known[*step, daily]

    def _calculation(self, choice: Choice, daily: bool, above: tuple[tuple[str, str], ...]) -> Calculation:
        if choice.caliber.formula is None:
            return leaf_of(choice, self._model, daily)
        formula = read_formula(choice.caliber.formula)
        if len(above) <= MOST_NESTING:
            operands = {name: self._resolve(name, daily, above) for name in formula.operands}
            used = (operands[Operand.of(column)] for column in formula.tree.find_all(exp.Column))
            terms = 2 * sum(operand.terms if isinstance(operand, Derived) else 1 for operand in used)
            if terms <= MOST_TERMS:
                return Derived(choice, formula.tree, operands, terms)
        message = _("The formula of {metric} is nested too deeply to be worked out.")
        raise refuse(Code.TOO_LARGE, message.format(metric=self._model.metric(above[0][0]).label))


def _as_shortfall(rate: Calculation, limits_rows: Callable[[str], bool]) -> Calculation:
    if not (isinstance(rate, Derived) and isinstance(rate.formula, exp.Div)):
        return rate
    left, right = rate.formula.left, rate.formula.right
    if not (isinstance(left, exp.Column) and isinstance(right, exp.Column)):
        return rate
    actual, target = rate.operands[Operand.of(left)], rate.operands[Operand.of(right)]
    is_target = all(leaf.choice.caliber.whole_period for leaf in target.leaves())
    is_flow = actual.nature is not Nature.OTHER and all(leaf.adds_over_time for leaf in actual.leaves())
    # Who sees every target but only some of the facts cannot tell a group with none from one that is hidden.
    sees_part, sees_part_of_target = (
        any(limits_rows(leaf.dataset) for leaf in side.leaves()) for side in (actual, target)
    )
    if not (is_target and is_flow) or (sees_part and not sees_part_of_target):
        return rate
    formula = rate.formula.copy()
    formula.set("this", or_zero(left.copy()))
    return replace(rate, formula=formula, is_shortfall=True)


def leaf_of(choice: Choice, model: SemanticModel, is_daily_average: bool = False) -> Leaf:
    caliber, dataset = choice.caliber, choice.caliber.dataset or ""
    try:
        aggregate = model.aggregate(dataset, caliber.aggregate or "")
        condition = model.expression(dataset, caliber.filter) if caliber.filter else None
        clock = model.clock(dataset, caliber.time) if caliber.time else None
    except Refusal as refusal:
        message = _("The caliber {caliber} of {metric} needs repair by its owner. {cause}").format(
            caliber=caliber.label, metric=choice.metric.label, cause=refusal.problem.message
        )
        raise Refusal(Problem(Code.BROKEN_DEFINITION, message, refusal.problem.suggestion)) from refusal
    kept = model.definitions.dataset[dataset]
    return Leaf(choice, dataset, aggregate, condition, clock, is_daily_average, kept.lag_days, bool(kept.snapshot))
