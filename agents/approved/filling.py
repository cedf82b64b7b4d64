"""Puts values into an approved query's SQL or request. They go in as nodes of a tree, so they stay values."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from sqlglot import exp

from agents.approved.gaps import Gap
from agents.releases.saved import Fill
from metadata.catalog import Engine
from metadata.verbatim import parse
from metrics.compiler import nodes
from metrics.definitions import Value
from metrics.periods.calendar import DAY, Grain, Period
from metrics.query import Filter, MetricQuery

PERIOD_PLACEHOLDER = re.compile(r"(period[2-9]?)_(start|end|after|day|month|year)(?:_(digits|number))?")
_UNITS = {"day": (Grain.DAY, 10), "month": (Grain.MONTH, 7), "year": (Grain.YEAR, 4)}  # and the length as ISO text
# What a test against the last day becomes against the day after, by the side that the day is on.
_PAST_THE_END: dict[tuple[type[exp.Expr], str], type[exp.Expr]] = {
    (exp.LTE, "expression"): exp.LT,
    (exp.GT, "expression"): exp.GTE,
    (exp.GTE, "this"): exp.GT,
    (exp.LT, "this"): exp.LTE,
}


class Unfit(Exception):
    """The query cannot take this value: a quarter where it has `:period_month`, or several values after `=`."""


def fill_sql(sql: str, engine: Engine, fills: Mapping[Gap, Fill], today: date) -> str:
    tree, by_placeholder = parse(sql, engine), {gap.placeholder: fill for gap, fill in fills.items()}
    for node in list(tree.find_all(exp.Placeholder)):
        if node.name.endswith("_end") and PERIOD_PLACEHOLDER.fullmatch(node.name):
            _take_in_the_last_day(node)
    for node in list(tree.find_all(exp.Placeholder)):
        said = PERIOD_PLACEHOLDER.fullmatch(node.name)
        fill = by_placeholder.get(said[1] if said else node.name)
        if said and fill and fill.period:
            node.replace(period_literal(fill.period, said[2], said[3], today))
        elif fill and fill.values:
            _put(node, fill.values)
        else:
            raise Unfit
    for current in list(tree.find_all(exp.CurrentDate)):
        current.replace(nodes.text(today.isoformat()) if engine is Engine.SQLITE else nodes.day(today))
    return tree.sql(engine.dialect, copy=False)


def fill_request(request: MetricQuery, fills: Mapping[Gap, Fill]) -> MetricQuery:
    for gap, fill in fills.items():
        request = request.model_copy(update=_changes(request, gap, fill))
    return request


def period_literal(period: Period, part: str, form: str | None, today: date) -> exp.Expr:
    unit, length = _UNITS.get(part, (None, 10))
    if unit and (period.start != unit.first_day(period.start) or not _ends_with(unit, period, today)):
        raise Unfit
    text = {"end": period.end, "after": period.end + DAY}.get(part, period.start).isoformat()[:length]
    digits = text.replace("-", "")
    return nodes.number(int(digits)) if form == "number" else nodes.text(digits if form else text)


def operand_of(node: exp.Expr) -> exp.Expr:
    """The value with what only types it: `CAST(x AS DATE)`, `date(x)`."""
    while isinstance(parent := node.parent, exp.Cast | exp.Paren) or (
        isinstance(parent, exp.Anonymous) and len(parent.expressions) == 1
    ):
        node = parent
    return node


def _ends_with(unit: Grain, period: Period, today: date) -> bool:
    last = unit.last_day(period.start)
    return period.end == last or today == period.end < last


def _take_in_the_last_day(placeholder: exp.Placeholder) -> None:
    """`at <= :period_end` would stop at that day's midnight, so it becomes `at < :period_after`."""
    operand = operand_of(placeholder)
    test = operand.parent
    if isinstance(test, exp.Between) and operand.arg_key == "high":
        bounds = [nodes.compare(test.this.copy(), "gte", test.args["low"]), nodes.compare(test.this, "lt", operand)]
        test.replace(exp.Paren(this=nodes.all_of(bounds)))
    elif test and (instead := _PAST_THE_END.get((type(test), operand.arg_key or ""))):
        test.replace(instead(this=test.this, expression=test.expression))
    else:
        return
    placeholder.set("this", placeholder.name.removesuffix("end") + "after")


def _put(placeholder: exp.Placeholder, values: tuple[Value, ...]) -> None:
    literals, parent = [_literal(value) for value in values], placeholder.parent
    if isinstance(parent, exp.Limit | exp.Offset | exp.Fetch) and not _is_count(values[0]):
        raise Unfit
    if len(literals) > 1 and not (isinstance(parent, exp.In) and placeholder.arg_key == "expressions"):
        raise Unfit
    placeholder.replace(literals if len(literals) > 1 else literals[0])


def _literal(value: Value) -> exp.Expr:
    if isinstance(value, bool):
        return exp.Boolean(this=value)
    return nodes.text(value) if isinstance(value, str) else nodes.operand(nodes.number(Decimal(str(value))))


def _is_count(value: Value) -> bool:
    return isinstance(value, int) and 0 < value < 2**31


def _changes(request: MetricQuery, gap: Gap, fill: Fill) -> dict[str, object]:
    if gap.name == "period":
        return {"period": fill.period, "all_time": False}
    if gap.name == "period2" and request.comparison and request.comparison.period:
        return {"comparison": request.comparison.but(period=fill.period)}
    if gap.sort == "dimension" and gap.name == gap.subject:
        old = [each for each in request.filters if each.dimension == gap.subject]
        if len(old) > 1 or any(each.op not in ("in", "not_in") for each in old):
            raise Unfit
        new = Filter(dimension=gap.subject, op=old[0].op if old else "in", values=fill.values)
        return {"filters": tuple(new if each in old else each for each in request.filters) + (() if old else (new,))}
    ranking = request.ranking if request.ranking and request.ranking.limit else None
    if gap.name == "number" and ranking and not request.thresholds and _is_count(fill.values[0]):
        return {"ranking": ranking.but(limit=fill.values[0])}
    if gap.name in ("number", "percent") and not ranking and len(request.thresholds) == 1:
        return {"thresholds": (request.thresholds[0].but(value=fill.values[0]),)}
    raise Unfit
