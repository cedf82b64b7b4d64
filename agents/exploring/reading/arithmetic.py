"""Whether two expressions compute the same thing: each is worked out with an arbitrary number for every column."""

import operator
from collections.abc import Callable
from fractions import Fraction
from hashlib import sha256

from sqlglot import exp

from agents.exploring.layout import Layout
from agents.exploring.reading.figures import peeled
from agents.exploring.reading.flow import bare
from agents.exploring.reading.logic import constant

Counted = Callable[[exp.Expr], str]  # the table whose rows an aggregate call runs over
_OPERATORS: dict[type[exp.Expr], Callable[[Fraction, Fraction], Fraction]] = {
    exp.Add: operator.add,
    exp.Sub: operator.sub,
    exp.Mul: operator.mul,
    exp.Div: operator.truediv,
}


def value_of(node: exp.Expr, layout: Layout, counted: Counted) -> Fraction:
    """Conditions inside aggregates play no part: they are checked as conditions."""

    def value(node: exp.Expr) -> Fraction:
        if isinstance(node, exp.Paren | exp.Filter) or _keeps_the_value(node):
            return value(node.this)
        if isinstance(node, exp.Literal) and node.is_number:
            return Fraction(node.name)
        if isinstance(node, exp.Neg):
            return -value(node.this)
        if isinstance(node, exp.Column):
            return _arbitrary(node.table, node.name)
        if "blocks" in node.meta or isinstance(node, exp.Tuple):  # a subquery, or the branches of a union
            return sum((value(branch) for branch in node.expressions if not isinstance(branch, exp.Null)), Fraction())
        if type(node) in _OPERATORS and (right := value(node.expression)):
            return _OPERATORS[type(node)](value(node.this), right)
        if isinstance(node, exp.AggFunc):
            return aggregate(node)
        name = "" if isinstance(node.this, exp.Expr) else node.this
        return _arbitrary(node.key, name, *map(value, node.iter_expressions()))

    def aggregate(call: exp.Expr) -> Fraction:
        argument, is_distinct = peeled(call)[0], isinstance(call.this, exp.Distinct)
        if argument is None:
            return _arbitrary("rows", counted(call))
        if isinstance(call, exp.Count) and isinstance(column := bare(argument), exp.Column):
            return _count(column, is_distinct, layout, counted(call))
        if isinstance(call, exp.Sum) and not is_distinct and argument.find(exp.AggFunc):
            return value(argument) if is_additive(argument) else _arbitrary("sum", value(argument))
        return _arbitrary(call.key, is_distinct, value(argument), call.args.get("expression"))

    return value(node)


def is_additive(node: exp.Expr) -> bool:
    """Whether the figures of groups add up to the figure of the whole."""
    calls = list(node.find_all(exp.AggFunc))
    is_ratio = any(division.expression.find(exp.AggFunc) for division in node.find_all(exp.Div))
    adds = all(isinstance(c, exp.Sum | exp.Count | exp.CountIf) and not isinstance(c.this, exp.Distinct) for c in calls)
    return adds and not is_ratio


def _count(column: exp.Column, is_distinct: bool, layout: Layout, counted: str) -> Fraction:
    place = column.table, column.name
    table_name, name = (layout.entity(place) or place) if is_distinct else place
    table = layout.catalog.table(table_name)
    keys = layout.keys(table) if table else []
    if is_distinct:
        return _arbitrary("rows", table_name) if {name} in keys else _arbitrary("distinct", table_name, name)
    is_always_there = any(name in key for key in keys) or not (table and (c := table.column(name)) and c.nullable)
    return _arbitrary("rows", counted) if is_always_there else _arbitrary("count", *place)


def _keeps_the_value(node: exp.Expr) -> bool:
    if isinstance(node, exp.Cast):
        return not node.to.is_type(*exp.DataType.INTEGER_TYPES) or isinstance(bare(node.this), exp.Column)
    if isinstance(node, exp.Coalesce):
        return [constant(other) for other in node.expressions] in (["0"], ["0.0"])
    return isinstance(node, exp.Nullif) and constant(node.expression) in ("0", "0.0")


def _arbitrary(*name: object) -> Fraction:
    return Fraction(int(sha256(" ".join(map(str, name)).encode()).hexdigest()[:10], 16))
