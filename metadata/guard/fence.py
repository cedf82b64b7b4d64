"""Keeps the engine from trying a user's expressions on rows that a rule hides.

An optimiser may run `CAST(note AS INT) > 0` before the rule, and then quote a hidden note in its error. No engine
moves a condition past a LIMIT. Comparisons that cannot fail are copied inside it, so that indexes and partitions prune.
"""

from sqlglot import exp

from metadata.catalog import Column
from metadata.existence import column_of
from metadata.guard.query import Read
from metadata.guard.types import operands

_MORE_THAN_ANY_TABLE_HOLDS = 10**15
_COMPARISONS = (exp.EQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.In, exp.Between)


def fence(permitted: exp.Select, read: Read, place: exp.Expr) -> None:
    for condition in _conditions_on(place):
        column = condition.this
        if isinstance(condition, _COMPARISONS) and isinstance(column, exp.Column):
            stored = read.table.column(column.name) if column.table == read.node.alias_or_name else None
            if stored and stored.name in read.computed and _cannot_fail(condition, stored):
                inner = condition.copy()
                inner.set("this", column_of(read.table, stored.name))
                permitted.where(inner, copy=False)
    permitted.set("limit", exp.Limit(expression=exp.Literal.number(_MORE_THAN_ANY_TABLE_HOLDS)))


def _conditions_on(place: exp.Expr) -> list[exp.Expr]:
    """The conditions of the WHERE above, if dropping a row early cannot make another row match in its stead."""
    select = place.parent.parent if isinstance(place.parent, exp.From | exp.Join) else None
    if not isinstance(select, exp.Select) or not (where := select.args.get("where")) or place.alias_column_names:
        return []
    if any(join.method or join.kind not in ("", "INNER", "OUTER", "CROSS") for join in select.args.get("joins") or ()):
        return []
    return list(where.this.flatten()) if isinstance(where.this, exp.And) else [where.this]


def _cannot_fail(comparison: exp.Expr, column: Column) -> bool:
    """Whether it is the constants that would be converted, not the stored values."""
    values = operands(comparison)
    return bool(values) and all(value.is_string or (value.is_int and column.kind.is_number) for value in values)
