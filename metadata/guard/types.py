"""Refuses operations that the engine would carry out on the wrong type without a word.

phone = 0          matches nearly every row on MySQL
ordered_on + 1     gives 20240132 on MySQL and 2025 on SQLite
CAST(day AS DATE)  gives 2024 on SQLite
"""

import re

from sqlglot import exp

from metadata.catalog import Engine, Kind
from metadata.guard.query import Query
from metadata.language import gettext as _
from metadata.problems import Code, refuse

_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In, exp.Between)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod)
OPERATIONS = frozenset((*_COMPARISONS, *_ARITHMETIC, exp.Cast))

# The other engines count days, or refuse.
_DATES_AS_NUMBERS = (Engine.MYSQL, Engine.SQLITE)
# These convert each stored text. SQLite converts the number, and PostgreSQL and ClickHouse refuse.
_TEXT_AS_NUMBERS = (Engine.MYSQL, Engine.DUCKDB)
_KEEP_THEIR_KIND = {"min", "max", "coalesce", "ifnull", "nullif", "lag", "lead", "first_value", "last_value"}
_GIVE_DATES = {"date", "datetime", "now", "curdate", "date_add", "date_sub", "last_day", "str_to_date"}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def check_types(query: Query) -> None:
    for node in query.operations:
        if isinstance(node, _ARITHMETIC):
            _check_arithmetic(node, query)
        elif isinstance(node, exp.Cast):
            _check_cast(node, query)
        elif query.catalog.engine in _TEXT_AS_NUMBERS:
            for other in operands(node):
                _check_comparison(node.this, other, query)
                _check_comparison(other, node.this, query)


def operands(comparison: exp.Expr) -> list[exp.Expr]:
    """What the left side is compared with."""
    single = (comparison.args.get(key) for key in ("expression", "low", "high"))
    return [*comparison.expressions, *filter(None, single)]


def kind_of(node: exp.Expr, query: Query) -> Kind | None:
    """The kind of a resolved expression, where that is plain to see."""
    match node:
        case exp.Column() | exp.Subquery():
            return query.kinds.get(id(node))
        case exp.Literal():
            return Kind.TEXT if node.is_string else Kind.DECIMAL
        case exp.Paren() | exp.Alias() | exp.Neg() | exp.Window() | exp.Min() | exp.Max() | exp.Coalesce():
            return kind_of(node.this, query)
        case exp.Lag() | exp.Lead() | exp.FirstValue() | exp.LastValue() | exp.IgnoreNulls():
            return kind_of(node.this, query)
        case exp.CurrentDate() | exp.CurrentTimestamp():
            return Kind.DATE
        case exp.Cast() if isinstance(node.to, exp.DataType) and node.to.this in exp.DataType.TEMPORAL_TYPES:
            return Kind.DATE
        case exp.Add() | exp.Sub() if isinstance(node.expression, exp.Interval):
            return kind_of(node.this, query)
        case exp.Anonymous() if node.name.lower() in _KEEP_THEIR_KIND and node.expressions:
            return kind_of(node.expressions[0], query)
        case exp.Anonymous() if node.name.lower() in _GIVE_DATES:
            return Kind.DATE
    return None


def _check_arithmetic(node: exp.Expr, query: Query) -> None:
    is_shift = isinstance(node, exp.Add | exp.Sub)
    if is_shift and query.catalog.engine not in _DATES_AS_NUMBERS:
        return
    sides = (node.this, node.expression)
    if is_shift and any(isinstance(side, exp.Interval) for side in sides):
        return
    for side in sides:
        if ((kind := kind_of(side, query)) and kind.is_time) or (side.is_string and _ISO_DATE.match(side.name)):
            message = _("{value} is a date, and this database would do arithmetic on it as if it were a number.")
            advice = _("Use the database's date functions.")
            raise refuse(Code.TYPE_MISMATCH, message.format(value=_shown(side, query)), advice)


def _check_cast(node: exp.Cast, query: Query) -> None:
    """Only SQLite's casts keep the type as a word."""
    if isinstance(node.to, exp.Var) and node.to.name.startswith(("DATE", "TIME")):
        message = _("SQLite has no date type, so {value} would keep only the first number in it.")
        advice = _("Use the database's date functions.")
        raise refuse(Code.TYPE_MISMATCH, message.format(value=_shown(node, query)), advice)


def _check_comparison(text: exp.Expr, number: exp.Expr, query: Query) -> None:
    kind = kind_of(number, query)
    if kind and kind.is_number and kind_of(text, query) is Kind.TEXT and not _spells_a_number(text):
        message = _("{text} is text and {number} is a number, so comparing them could match the wrong rows.")
        advice = _("Put the number in quotes, or cast one side.")
        raise refuse(Code.TYPE_MISMATCH, message.format(text=_shown(text, query), number=_shown(number, query)), advice)


def _spells_a_number(node: exp.Expr) -> bool:
    return node.is_string and node.name.removeprefix("-").replace(".", "", 1).isdecimal()


def _shown(node: exp.Expr, query: Query) -> str:
    return node.name if isinstance(node, exp.Column) else node.sql(query.catalog.engine.dialect)[:60]
