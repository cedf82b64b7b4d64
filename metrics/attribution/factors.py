"""A formula's change, shared out among its operands."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import combinations
from math import comb

from sqlglot import exp

from metrics.attribution.parts import ZERO, Move
from metrics.formulas import Operand

MOST_FACTORS = 8  # the work doubles with each


def factor_effects(formula: exp.Expr, moves: Mapping[Operand, Move]) -> dict[Operand, Fraction]:
    """Each operand's effect, averaged over every order in which they could have changed (its Shapley value).

    Empty where the formula has no value at some point on the way, as when it would divide by zero.
    """
    count = len(moves)
    if count > MOST_FACTORS:
        return {}
    values = {}
    for changed in (frozenset(some) for size in range(count + 1) for some in combinations(moves, size)):
        value = evaluate(formula, {name: move[name in changed] for name, move in moves.items()})
        if value is None:
            return {}
        values[changed] = value
    return {
        name: sum(
            ((values[s | {name}] - values[s]) / (count * comb(count - 1, len(s))) for s in values if name not in s),
            ZERO,
        )
        for name in moves
    }


def evaluate(node: exp.Expr, operands: Mapping[Operand, Fraction | None]) -> Fraction | None:
    """As the compiler does: in a sum or difference, an operand with no rows counts as nothing."""
    if isinstance(node, exp.Column):
        return operands[Operand.of(node)]
    if isinstance(node, exp.Literal):
        return Fraction(node.name)
    values = [evaluate(child, operands) for child in node.iter_expressions()]
    known = [value for value in values if value is not None]
    match node, values:
        case exp.Coalesce() | exp.Paren(), _:
            return next(iter(known), None)
        case exp.Nullif(), [first, second]:
            return None if first == second else first
        case exp.Add() | exp.Sub(), [first, second] if known:
            return (first or ZERO) + (second or ZERO) * (1 if isinstance(node, exp.Add) else -1)
        case exp.Neg() | exp.Abs(), [Fraction() as only]:
            return -only if isinstance(node, exp.Neg) else abs(only)
        case exp.Mul(), [Fraction() as first, Fraction() as second]:
            return first * second
        case exp.Div(), [Fraction() as first, Fraction() as second] if second:
            return first / second
    return None
