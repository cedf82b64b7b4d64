"""Finds the numerator and the denominator of a ratio, so that each can be asked for by group."""

from dataclasses import dataclass
from fractions import Fraction

from sqlglot import exp

from metadata import verbatim
from metadata.catalog import Engine
from metrics.compiler.calculations import Calculation, Derived
from metrics.compiler.expressions.arithmetic import Nature
from metrics.definitions import Definitions, Metric
from metrics.formulas import Operand, read_formula
from metrics.query import Measure

_SIDES = ("@numerator", "@denominator")


@dataclass(frozen=True, slots=True)
class Ratio:
    definitions: Definitions  # with a metric for each side, where the published ones have none
    top: Measure
    bottom: Measure
    scale: Fraction


def ratio_of(calculation: Calculation, definitions: Definitions, engine: Engine) -> Ratio | None:
    """For `a / b`, `100 * (a - b) / c`, `SUM(a) / COUNT(*)` and `AVG(a)`."""
    caliber, is_formula = calculation.choice.caliber, isinstance(calculation, Derived)
    tree = read_formula(caliber.formula).tree if caliber.formula else verbatim.parse(caliber.aggregate or "", engine)
    if not (calculation.nature is Nature.OTHER and caliber.additive and (found := _sides(tree))):
        return None
    *sides, scale = found
    operands = [Operand.of(side) for side in sides if is_formula and isinstance(side, exp.Column)]
    if len(operands) == len(sides):
        top, bottom = (Measure(metric=operand.metric, caliber=operand.caliber) for operand in operands)
        return Ratio(definitions, top, bottom, scale) if top != bottom else None
    written = [{"formula": s.sql()} if is_formula else {"aggregate": s.sql(engine.dialect)} for s in sides]
    label = calculation.choice.metric.names
    added = [
        Metric(name=name, names=label, calibers=(caliber.model_copy(update=change),))
        for name, change in zip(_SIDES, written, strict=True)
    ]
    widened = definitions.replacing(metrics=(*definitions.metrics, *added))
    return Ratio(widened, Measure(metric=_SIDES[0]), Measure(metric=_SIDES[1]), scale)


def _sides(tree: exp.Expr) -> tuple[exp.Expr, exp.Expr, Fraction] | None:
    node = tree.unnest()
    if isinstance(node, exp.Mul):
        for factor, other in ((node.left, node.right), (node.right, node.left)):
            if factor.is_number and (found := _sides(other)):
                return found[0], found[1], found[2] * Fraction(factor.sql())
    if isinstance(node, exp.Div) and not node.right.is_number and not node.left.is_number:
        bottom = node.right.unnest()
        return node.left.unnest(), _unguarded(bottom), Fraction(1)
    if isinstance(node, exp.Anonymous) and node.name.lower() == "avg" and len(node.expressions) == 1:
        top, bottom = (exp.Anonymous(this=name, expressions=[node.expressions[0].copy()]) for name in ("SUM", "COUNT"))
        return top, bottom, Fraction(1)
    return None


def _unguarded(node: exp.Expr) -> exp.Expr:
    """NULLIF(x, 0) is x."""
    is_nullif = isinstance(node, exp.Nullif) or (isinstance(node, exp.Anonymous) and node.name.lower() == "nullif")
    arguments = list(node.iter_expressions())
    return arguments[0].unnest() if is_nullif and arguments[-1].name == "0" else node
