"""Arithmetic over aggregates: what kind of figure it gives, and division that every engine does alike."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from enum import IntEnum

from sqlglot import exp

from metadata.catalog import Kind
from metrics.compiler import nodes
from metrics.compiler.engines import Forms

_FLOATS = ("DOUBLE", "FLOAT", "REAL")


class Nature(IntEnum):
    """How a figure behaves when its rows are split. A sum of figures has the greatest of their natures."""

    ADDITIVE = 1  # the parts add up to the whole
    PORTION = 2  # the parts are portions of the whole that need not add up to it, as with a distinct count
    OTHER = 3  # a ratio, an average, an extreme


def nature_of(node: exp.Expr, of_column: Callable[[exp.Column], Nature]) -> Nature:
    """A nature outlives adding, subtracting and scaling by a constant, and nothing else."""
    if isinstance(node, exp.Column):
        return of_column(node)
    if isinstance(node, exp.Paren | exp.Neg) or (isinstance(node, exp.Cast) and node.to.sql() in _FLOATS):
        return nature_of(node.this, of_column)
    if rounded := _rounded(node):
        return max(nature_of(rounded, of_column), Nature.PORTION)
    if isinstance(node, exp.Coalesce) and [other.name for other in node.expressions] == ["0"]:
        return nature_of(node.this, of_column)
    if isinstance(node, exp.Add | exp.Sub):
        return max(nature_of(node.left, of_column), nature_of(node.right, of_column))
    if isinstance(node, exp.Mul | exp.Div) and not node.right.find(exp.Column):
        return nature_of(node.left, of_column)
    if isinstance(node, exp.Mul) and not node.left.find(exp.Column):
        return nature_of(node.right, of_column)
    return Nature.OTHER


def _rounded(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.Anonymous) and node.name.upper() == "ROUND":
        return next(iter(node.expressions), None)
    return node.this if isinstance(node, exp.Cast) and node.to.sql().startswith(("DECIMAL", "NUMERIC")) else None


def kind_of(tree: exp.Expr, column_kinds: Iterable[Kind]) -> Kind:
    kinds = set(column_kinds)
    for node in tree.walk():
        if isinstance(node, exp.Div):
            kinds.add(Kind.DECIMAL if _reciprocal(node.right) else Kind.FLOAT)
        elif isinstance(node, exp.Literal) and node.is_number and not node.is_int:
            kinds.add(Kind.DECIMAL)
    return next(kind for kind in (Kind.FLOAT, Kind.DECIMAL, Kind.INTEGER, *Kind) if kind in kinds)


def divide(dividend: exp.Expr, divisor: exp.Expr) -> exp.Expr:
    """Never an integer division, and NULL for a zero divisor."""
    if not (isinstance(divisor, exp.Literal) and divisor.is_number and Decimal(divisor.name)):
        divisor = exp.Nullif(this=divisor.unnest(), expression=nodes.number(0))
    return exp.Div(this=nodes.cast(dividend.unnest(), exp.DType.DOUBLE), expression=divisor)


def with_true_division(tree: exp.Expr, forms: Forms) -> exp.Expr:
    """A copy in which each `/` is a true division. Cents divided by 100 stay an exact decimal."""

    def swap(node: exp.Expr) -> exp.Expr | None:
        if not isinstance(node, exp.Div):
            return None
        dividend = nodes.clone(node.left, swap)
        if forms.has_exact_decimals and (factor := _reciprocal(node.right)):
            return exp.Mul(this=dividend, expression=nodes.number(factor))
        return divide(dividend, nodes.clone(node.right, swap))

    return nodes.clone(tree, swap)


def _reciprocal(node: exp.Expr) -> Decimal | None:
    """One over the node, if it is a number whose reciprocal has a few decimal places and no more."""
    if not (isinstance(node, exp.Literal) and node.is_number and Decimal(node.name) > 1):
        return None
    reciprocal = 1 / Decimal(node.name)
    return reciprocal.normalize() if reciprocal == round(reciprocal, 8) else None
