"""What conditions let through, found by trying the values at and beside each constant that they name.

However a filter is spelt, `OR 1 = 1`, a NOT, a longer list or a range that ends early shows in what gets through.
Anything that cannot be evaluated is an unknown of its own, which equals only the same expression.
"""

import math
import operator
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal, InvalidOperation
from itertools import product
from typing import Any

from sqlglot import exp

from agents.exploring.reading.flow import bare, conjuncts
from metadata.catalog import Kind

Row = dict[int, Any]  # the value of each test's unknown, by the test's `id`
Truth = tuple[float, float]  # the least and the most that it can be: 0 is false, 0.5 NULL and 1 true
COMPARISONS: dict[type[exp.Expr], Callable[[Any, Any], bool]] = {
    exp.EQ: operator.eq,
    exp.NEQ: operator.ne,
    exp.GT: operator.gt,
    exp.GTE: operator.ge,
    exp.LT: operator.lt,
    exp.LTE: operator.le,
}
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_AS_DAY = (exp.Date, exp.TsOrDsToDate, exp.DateStrToDate)
_MOST_ROWS = 20_000
_UNKNOWN = object()


def implies(conditions: Sequence[exp.Expr], required: exp.Expr) -> bool:
    """Whether every row that passes the conditions meets `required`."""
    for part in conjuncts(required):
        relevant, rows = _trial(conditions, part)
        if rows is None or any(_truth(part, row)[0] < 1 and _passes(relevant, row) for row in rows):
            return False
    return True


def admits(conditions: Sequence[exp.Expr], wanted: exp.Expr, given: Sequence[exp.Expr] = ()) -> bool:
    """Whether the conditions shut out none of the rows that are `wanted`, beyond those that `given` shuts out."""
    relevant, rows = _trial(conditions, wanted, given)
    return rows is not None and all(_passes(relevant, row) for row in rows if _passes([wanted, *given], row))


def can_meet(conditions: Sequence[exp.Expr], wanted: exp.Expr) -> bool:
    relevant, rows = _trial(conditions, wanted)
    return rows is None or any(_passes([wanted, *relevant], row) for row in rows)


def shuts_out_null(conditions: Sequence[exp.Expr], column: exp.Expr) -> bool:
    return implies(conditions, exp.Not(this=exp.Is(this=column.copy(), expression=exp.Null())))


def key_of(node: exp.Expr) -> Hashable:
    """The same for two expressions that differ only in parentheses and quotes."""
    node = bare(node)
    if isinstance(node, exp.Identifier | exp.Literal):
        return node.name
    name = node.name.casefold() if isinstance(node, exp.Anonymous) else node.key
    flags = (node.args.get("negate"), node.this if isinstance(node, exp.DataType | exp.Var | exp.Boolean) else None)
    children = sorted(node.iter_expressions(), key=lambda child: child.arg_key or "")
    return name, *map(str, filter(None, flags)), *map(key_of, children)


def constant(node: exp.Expr) -> str | None:
    """A literal's text, seen through signs and casts."""
    node = bare(node)
    if isinstance(node, exp.Neg):
        return f"-{inner}" if (inner := constant(node.this)) else None
    if isinstance(node, (exp.Cast, *_AS_DAY)) and not node.args.get("zone") and not node.expressions:
        return constant(node.this)
    if isinstance(node, exp.Boolean):
        return str(int(node.this))
    return node.name if isinstance(node, exp.Literal) else None


def number_in(node: exp.Expr) -> Decimal | None:
    number = _typed(constant(node) or "", Kind.FLOAT)
    return number if isinstance(number, Decimal) else None


def atoms(condition: exp.Expr) -> Iterator[exp.Expr]:
    """The tests that AND, OR and NOT connect."""
    node = bare(condition)
    if isinstance(node, exp.And | exp.Or | exp.Not):
        for side in node.iter_expressions():
            yield from atoms(side)
    else:
        yield node


def against_constants(atom: exp.Expr) -> tuple[exp.Expr, list[str]] | None:
    """What a comparison tests, and the constants that it is compared with."""
    if isinstance(atom, exp.Is) and isinstance(atom.expression, exp.Null):
        return bare(atom.this), []
    if isinstance(atom, exp.Column):
        return atom, ["0"]
    if not isinstance(atom, (*COMPARISONS, exp.In, exp.Between)):
        return None
    sides = list(atom.iter_expressions())
    subjects = [bare(side) for side in sides if constant(side) is None]
    return (subjects[0], [text for s in sides if (text := constant(s)) is not None]) if len(subjects) == 1 else None


def _unknown_of(atom: exp.Expr) -> tuple[Hashable, list[Any]]:
    """The unknown that a test depends on, and the values worth trying for it."""
    if found := against_constants(atom):
        subject = _within(found[0])
        kind = subject.meta.get("kind", Kind.OTHER)
        values = [_typed(text, kind) for text in found[1]]
        if kind is not Kind.INSTANT and _UNKNOWN not in values:
            return key_of(subject), [near for value in values for near in _around(value, kind)] or [""]
    return key_of(atom), [True, False]


def _within(subject: exp.Expr) -> exp.Expr:
    """The column inside DATE(column) or COALESCE(column, constant), whose values we can follow."""
    inner = bare(subject.this) if isinstance(subject.this, exp.Expr) else subject
    is_day = isinstance(subject, _AS_DAY) or (isinstance(subject, exp.Cast) and subject.is_type("date"))
    if (
        is_day
        and inner.meta.get("kind") in (Kind.DATE, Kind.DATETIME)
        and len(list(subject.find_all(exp.Literal))) == 0
    ):
        return inner
    is_filled = isinstance(subject, exp.Coalesce) and len(subject.expressions) == 1
    return inner if is_filled and constant(subject.expressions[0]) is not None else subject


def _typed(text: str, kind: Kind) -> Any:
    # SQLite compares a date with a longer text letter by letter, so there the two are not the same moment.
    if kind is Kind.DATETIME or (kind is Kind.DATE and ISO_DAY.fullmatch(text)):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text)
            return moment if ISO_DAY.match(text) and not moment.tzinfo and 1 < moment.year < 9999 else _UNKNOWN
    if kind.is_time:
        return _UNKNOWN
    with suppress(InvalidOperation):
        if kind is not Kind.TEXT and Decimal(text).is_finite():
            return Decimal(text)
    return text


def _around(value: Any, kind: Kind) -> list[Any]:
    if isinstance(value, str):
        return [value, f"{value} 23:59:59.5", ""]  # the second sorts just after it, even as a day
    if isinstance(value, datetime):
        steps = [timedelta(days=1), *[timedelta(seconds=0.5)] * (kind is Kind.DATETIME)]
        return [value, *(value + sign * step for step in steps for sign in (1, -1))]
    if kind is Kind.BOOLEAN:
        return [Decimal(0), Decimal(1)]
    step = 1 if kind is Kind.INTEGER and value == int(value) else Decimal("0.0001")
    return [value, value + step, value - step]


def _trial(
    conditions: Sequence[exp.Expr], about: exp.Expr, given: Sequence[exp.Expr] = ()
) -> tuple[list[exp.Expr], Iterable[Row] | None]:
    """The conditions that bear on the unknowns in `about`, and rows to try; None where there are too many."""
    unknowns = {id(atom): _unknown_of(atom) for each in (about, *conditions, *given) for atom in atoms(each)}
    values: dict[Hashable, set[Any]] = {unknowns[id(atom)][0]: {None} for atom in atoms(about)}
    relevant = [each for each in conditions if any(unknowns[id(atom)][0] in values for atom in atoms(each))]
    for key, worth_trying in unknowns.values():
        values.get(key, set()).update(worth_trying)
    if math.prod(map(len, values.values())) > _MOST_ROWS:
        return relevant, None
    places = {atom: list(values).index(key) for atom, (key, _values) in unknowns.items() if key in values}
    return relevant, ({atom: row[place] for atom, place in places.items()} for row in product(*values.values()))


def _passes(conditions: Sequence[exp.Expr], row: Row) -> bool:
    return all(_truth(condition, row)[1] == 1 for condition in conditions)


def _truth(condition: exp.Expr, row: Row) -> Truth:
    node = bare(condition)
    if isinstance(node, exp.And | exp.Or):
        pick, left, right = min if isinstance(node, exp.And) else max, _truth(node.this, row), _truth(node.right, row)
        return pick(left[0], right[0]), pick(left[1], right[1])
    if isinstance(node, exp.Not):
        least, most = _truth(node.this, row)
        return 1 - most, 1 - least
    if id(node) not in row:
        return 0, 1
    outcome = value if isinstance(value := row[id(node)], bool) else _outcome(node, value)
    return (0.5, 0.5) if outcome is None else (float(outcome), float(outcome))


def _outcome(atom: exp.Expr, value: Any) -> bool | None:
    if (found := against_constants(atom)) is None:
        return None
    subject, inner = found[0], _within(found[0])
    kind = inner.meta.get("kind", Kind.OTHER)
    if subject is not inner and isinstance(subject, exp.Coalesce):
        value = _typed(constant(subject.expressions[0]) or "", kind) if value is None else value
    elif subject is not inner and isinstance(value, datetime):
        value = datetime(value.year, value.month, value.day)
    if isinstance(atom, exp.Is):
        return (value is None) != bool(atom.args.get("negate"))
    others = [_typed(text, kind) for text in found[1]]
    if value is None:
        return None
    if isinstance(atom, exp.Column | exp.In):
        return (value in others) == isinstance(atom, exp.In)
    if any(type(other) is not type(value) for other in others):
        return isinstance(atom, exp.NEQ)
    if isinstance(atom, exp.Between):
        return bool(others[0] <= value <= others[-1])
    sides = (value, others[0]) if bare(atom.this) is subject else (others[0], value)
    return COMPARISONS[type(atom)](*sides)
