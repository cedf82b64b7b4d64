"""Plain constructors for sqlglot nodes. Unlike sqlglot's builders they neither parse nor copy their arguments."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import reduce
from typing import Any

from sqlglot import exp

from metadata.verbatim import quoted

Swap = Callable[[exp.Expr], exp.Expr | None]

COMPARISONS: dict[str, type[exp.Binary]] = {"gt": exp.GT, "gte": exp.GTE, "lt": exp.LT, "lte": exp.LTE, "eq": exp.EQ}


def clone(node: exp.Expr, swap: Swap | None = None) -> exp.Expr:
    """A copy without comments. Where `swap` gives a replacement for a node, that is used in its place."""
    if swap and (replacement := swap(node)) is not None:
        return replacement
    args: dict[str, Any] = {}
    for key, value in node.args.items():
        if isinstance(value, exp.Expr):
            args[key] = clone(value, swap)
        elif isinstance(value, list):
            args[key] = [clone(item, swap) if isinstance(item, exp.Expr) else item for item in value]
        elif value is not None:
            args[key] = value
    return type(node)(**args)


def column(table: str | None, text: str) -> exp.Column:
    return exp.Column(this=quoted(text), table=quoted(table)) if table else exp.Column(this=quoted(text))


def named(node: exp.Expr, alias: str) -> exp.Expr:
    return exp.Alias(this=node, alias=quoted(alias))


def table(text: str, alias: str | None = None) -> exp.Table:
    return exp.Table(this=quoted(text), alias=exp.TableAlias(this=quoted(alias)) if alias else None)


def number(value: int | Decimal) -> exp.Expr:
    literal = exp.Literal(
        this=f"{value:f}".lstrip("-") if isinstance(value, Decimal) else str(abs(value)), is_string=False
    )
    return exp.Neg(this=literal) if value < 0 else literal


def text(value: str) -> exp.Literal:
    return exp.Literal(this=value, is_string=True)


def day(value: date) -> exp.Expr:
    return cast(text(value.isoformat()), exp.DType.DATE)


def cast(node: exp.Expr, to: exp.DType) -> exp.Cast:
    return exp.Cast(this=node, to=exp.DataType(this=to))


def operand(node: exp.Expr) -> exp.Expr:
    """The node in a form that keeps its meaning beside any operator."""
    is_loose = isinstance(node, exp.Binary | exp.Predicate | exp.Not | exp.Neg | exp.AtTimeZone)
    return exp.Paren(this=node) if is_loose else node


def compare(left: exp.Expr, op: str, right: exp.Expr) -> exp.Expr:
    return COMPARISONS[op](this=operand(left), expression=right)


def among(node: exp.Expr, values: Sequence[exp.Expr]) -> exp.Expr:
    if len(values) == 1:
        return compare(node, "eq", values[0])
    return exp.In(this=operand(node), expressions=list(values)) if values else compare(number(1), "eq", number(0))


def is_null(node: exp.Expr) -> exp.Expr:
    return exp.Is(this=operand(node), expression=exp.Null())


def not_null(node: exp.Expr) -> exp.Expr:
    return exp.Not(this=is_null(node))


def or_zero(node: exp.Expr) -> exp.Expr:
    return exp.Coalesce(this=node, expressions=[number(0)])


def case(branches: Iterable[tuple[exp.Expr, exp.Expr]], default: exp.Expr | None = None) -> exp.Case:
    return exp.Case(ifs=[exp.If(this=test, true=value) for test, value in branches], default=default)


def all_of(tests: Iterable[exp.Expr]) -> exp.Expr:
    return _connect(exp.And, tests)


def any_of(tests: Iterable[exp.Expr]) -> exp.Expr:
    return _connect(exp.Or, tests)


def _connect(connector: type[exp.Connector], tests: Iterable[exp.Expr]) -> exp.Expr:
    parts: list[exp.Expr] = [
        exp.Paren(this=test) if isinstance(test, exp.Connector) and not isinstance(test, connector) else test
        for test in tests
    ]
    return reduce(lambda left, right: connector(this=left, expression=right), parts)


def ascending(node: exp.Expr) -> exp.Ordered:
    """NULL comes first, the one order that MySQL gives without a workaround."""
    return exp.Ordered(this=node, nulls_first=True)


def by_size(node: exp.Expr, descending: bool = True) -> exp.Ordered:
    return exp.Ordered(this=node, desc=descending or None, nulls_first=False)


def over(function: exp.Expr, partition: Iterable[exp.Expr], order: Sequence[exp.Ordered] = ()) -> exp.Window:
    ordering = exp.Order(expressions=list(order)) if order else None
    return exp.Window(this=function, partition_by=list(partition), order=ordering, over="OVER")


def count_rows() -> exp.Expr:
    return exp.Count(this=exp.Star())


def select(
    outputs: Iterable[exp.Expr],
    source: exp.Expr | None = None,
    *,
    joins: Sequence[exp.Join] = (),
    where: Sequence[exp.Expr] = (),
    groups: int = 0,
) -> exp.Select:
    """`groups` is how many of the first outputs are grouped by."""
    query = exp.Select(expressions=list(outputs))
    if source is not None:
        query.set("from_", exp.From(this=source))
    if joins:
        query.set("joins", list(joins))
    if where:
        query.set("where", exp.Where(this=all_of(where)))
    if groups:
        query.set("group", exp.Group(expressions=[number(position + 1) for position in range(groups)]))
    return query


def having(query: exp.Select, test: exp.Expr) -> exp.Select:
    query.set("having", exp.Having(this=test))
    return query


def ordered(query: exp.Select, order: Sequence[exp.Ordered], limit: int | None = None) -> exp.Select:
    if order:
        query.set("order", exp.Order(expressions=list(order)))
    if limit is not None:
        query.set("limit", exp.Limit(expression=number(limit)))
    return query


def cross_join(relation: str) -> exp.Join:
    return exp.Join(this=table(relation), kind="CROSS")


def left_join(source: exp.Expr, tests: Iterable[exp.Expr]) -> exp.Join:
    return exp.Join(this=source, side="LEFT", on=all_of(tests))


def union_all(queries: Iterable[exp.Query]) -> exp.Query:
    return reduce(lambda left, right: exp.Union(this=left, expression=right, distinct=False), queries)


class Names:
    """Hands out names that differ in any letter case and fit every engine's limit on length."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {known.casefold() for known in taken}

    def take(self, wanted: str) -> str:
        stem = candidate = wanted.encode()[:58].decode(errors="ignore")
        count = 1
        while candidate.casefold() in self._taken:
            count += 1
            candidate = f"{stem}_{count}"
        self._taken.add(candidate.casefold())
        return candidate
