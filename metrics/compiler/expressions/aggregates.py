"""A caliber's aggregate, taken apart into single aggregate calls and the arithmetic around them.

    SUM(paid) / COUNT(*)    ->    "0" / "1", with the calls SUM(paid) and COUNT(*)

The calls run where the rows are, and the arithmetic once the facts have been put side by side. That way a count is 0,
and a sum NULL, in a group that only another fact has.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from sqlglot import exp

from metadata.catalog import Column, Kind
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.compiler import nodes
from metrics.compiler.engines import Forms
from metrics.compiler.expressions.arithmetic import Nature, kind_of, nature_of, with_true_division
from metrics.compiler.expressions.fragments import Fragment, is_aggregate

Resolve = Callable[[exp.Expr], Fragment]


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """One aggregate function, written for the engine."""

    sql: Fragment
    nature: Nature
    is_count: bool = False
    percentile: Decimal | None = None  # set where the engine has no such function: `sql` is then its argument


@dataclass(frozen=True, slots=True, eq=False)
class Aggregate:
    arithmetic: exp.Expr  # each column is named for a position in `calls`
    calls: tuple[Call, ...]
    nature: Nature
    kind: Kind


def read_aggregate(tree: exp.Expr, resolve: Resolve, forms: Forms) -> Aggregate:
    calls: list[Call] = []

    def take_call(node: exp.Expr) -> exp.Expr | None:
        if isinstance(node, exp.Column):
            message = _("The column {column} is outside any aggregate function.").format(column=node.name)
            raise refuse(Code.INVALID, message, _("Put it inside one, such as SUM or COUNT."))
        if not is_aggregate(node):
            return None
        calls.append(_call(node, resolve, forms))
        return nodes.column(None, str(len(calls) - 1))

    arithmetic = nodes.clone(tree, take_call)
    if not calls:
        raise refuse(Code.INVALID, _("An aggregate needs an aggregate function, such as SUM or COUNT."))
    nature = nature_of(arithmetic, lambda column: calls[int(column.name)].nature)
    kind = kind_of(arithmetic, (call.sql.kind for call in calls))
    return Aggregate(with_true_division(arithmetic, forms), tuple(calls), nature, kind)


def _call(written: exp.Expr, resolve: Resolve, forms: Forms) -> Call:
    node = _in_standard_form(with_true_division(written, forms))
    if any(is_aggregate(inner) for inner in node.walk() if inner is not node):
        raise refuse(Code.INVALID, _("One aggregate function cannot be inside another."))
    if isinstance(node, exp.PercentileCont):
        return _percentile(node, resolve, forms)
    whole = resolve(node)
    is_distinct = isinstance(node.this, exp.Distinct)
    if isinstance(node, exp.Count) or _function_name(node).startswith(("uniq", "approx_count_distinct")):
        nature = Nature.ADDITIVE if isinstance(node, exp.Count) and not is_distinct else Nature.PORTION
        return Call(Fragment(whole.tree, whole.columns, Kind.INTEGER), nature, is_count=True)
    if is_distinct or not isinstance(node, exp.Sum | exp.Avg | exp.Min | exp.Max):
        return Call(whole, Nature.OTHER)
    argument = resolve(node.this)
    if isinstance(node, exp.Min | exp.Max):
        return Call(Fragment(whole.tree, whole.columns, argument.kind), Nature.OTHER)
    value = _widened(_numeric(argument)) if forms.sums_narrowly else nodes.clone(_numeric(argument).tree)
    if isinstance(node, exp.Avg):
        return Call(Fragment(forms.fill(forms.average, x=value), whole.columns, Kind.FLOAT), Nature.OTHER)
    kind = argument.kind if argument.kind.is_number else Kind.DECIMAL
    return Call(Fragment(exp.Sum(this=value), whole.columns, kind), Nature.ADDITIVE)


def _in_standard_form(node: exp.Expr) -> exp.Expr:
    """One spelling for each thing: a condition is a CASE in the argument, a percentile is PERCENTILE_CONT(x, p)."""
    if isinstance(node, exp.Filter):
        return _only_where(_in_standard_form(node.this), node.expression.this)
    if isinstance(node, exp.WithinGroup):
        (order, *more), function = node.expression.expressions, node.this
        if (
            _function_name(function) != "percentile_cont"
            or len(function.expressions) != 1
            or more
            or order.args.get("desc")
        ):
            raise refuse(Code.INVALID, _("Write a percentile as PERCENTILE_CONT(column, 0.9), or use MEDIAN(column)."))
        return exp.PercentileCont(this=order.this, expression=function.expressions[0])
    match _function_name(node), node.expressions:
        case "count_if" | "countif", [condition]:
            return _only_where(nodes.count_rows(), condition)
        case "sumif", [value, condition]:
            return _only_where(exp.Sum(this=value), condition)
        case "median", [value]:
            return exp.PercentileCont(this=value, expression=nodes.number(Decimal("0.5")))
        case "percentile_cont" | "quantile_cont", [value, fraction]:
            return exp.PercentileCont(this=value, expression=fraction)
    return node


def _only_where(call: exp.Expr, condition: exp.Expr) -> exp.Expr:
    first = call.this if isinstance(call.this, exp.Expr) else next(iter(call.expressions), None)
    if first is None:
        raise refuse(Code.PARSE_ERROR, _("{function} takes one argument.").format(function=call.name))
    argument = first.expressions[0] if isinstance(first, exp.Distinct) else first
    value = nodes.number(1) if isinstance(argument, exp.Star) else nodes.clone(argument)
    argument.replace(nodes.case([(condition, value)]))
    return call


def _percentile(node: exp.PercentileCont, resolve: Resolve, forms: Forms) -> Call:
    fraction = node.expression
    if not (isinstance(fraction, exp.Literal) and fraction.is_number and Decimal(fraction.name) <= 1):
        raise refuse(Code.INVALID, _("A percentile needs a fraction from 0 to 1, as in PERCENTILE_CONT(column, 0.9)."))
    argument = _numeric(resolve(node.this))
    if forms.percentile is None:
        return Call(Fragment(argument.tree, argument.columns, Kind.FLOAT), Nature.OTHER, False, Decimal(fraction.name))
    tree = forms.fill(forms.percentile, x=argument.tree, fraction=fraction)
    return Call(Fragment(tree, argument.columns, Kind.FLOAT), Nature.OTHER)


def _function_name(node: exp.Expr) -> str:
    return node.name.lower() if isinstance(node, exp.AnonymousAggFunc) else ""


def _numeric(argument: Fragment) -> Fragment:
    if argument.kind is Kind.TEXT or argument.kind.is_time:
        message = _("{sql} is not a number, so it cannot be added up.").format(sql=argument.tree.sql())
        raise refuse(Code.TYPE_MISMATCH, message, _("If it holds numbers as text, CAST it."))
    return argument


def _widened(argument: Fragment) -> exp.Expr:
    """ClickHouse wraps a sum of 64-bit integers around, and a product of 64-bit decimals overflows.

    PostgreSQL adds single-precision numbers in single precision, which keeps about seven digits.
    """
    columns = {(dataset, column.name): column for dataset, column in argument.columns}

    def swap(node: exp.Expr) -> exp.Expr | None:
        if not isinstance(node, exp.Column) or node.find_ancestor(exp.Predicate):
            return None
        wider = _wider_type(columns[node.table, node.name], node.find_ancestor(exp.Mul) is not None)
        return exp.Cast(this=nodes.clone(node), to=wider) if wider else None

    return nodes.clone(argument.tree, swap)


def _wider_type(column: Column, is_factor: bool) -> exp.DataType | None:
    if column.native_type == "real":
        return exp.DataType(this=exp.DType.DOUBLE)
    if "Int64" in column.native_type:
        return exp.DataType(this=exp.DType.INT128)
    if is_factor and (decimal := re.search(r"Decimal\(\d+, *(\d+)\)", column.native_type)):
        return exp.DataType.build(f"DECIMAL(38, {decimal[1]})")
    return None
