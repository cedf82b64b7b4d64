"""The pieces of SQL that owners write: each must be one expression over known columns."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp, parse
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.annotate_types import annotate_types

from metadata.catalog import Column, Engine, Kind
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.compiler import nodes

FindColumn = Callable[[str, str], tuple[str, Column]]  # (qualifier or "", name) -> (dataset, column)

TYPES = {
    Kind.TEXT: exp.DType.TEXT,
    Kind.INTEGER: exp.DType.BIGINT,
    Kind.DECIMAL: exp.DType.DECIMAL,
    Kind.FLOAT: exp.DType.DOUBLE,
    Kind.BOOLEAN: exp.DType.BOOLEAN,
    Kind.DATE: exp.DType.DATE,
    Kind.DATETIME: exp.DType.TIMESTAMP,
    Kind.INSTANT: exp.DType.TIMESTAMPTZ,
}
_KINDS = (
    dict.fromkeys(exp.DataType.TEXT_TYPES, Kind.TEXT)
    | dict.fromkeys(exp.DataType.REAL_TYPES, Kind.DECIMAL)
    | dict.fromkeys(exp.DataType.FLOAT_TYPES, Kind.FLOAT)
    | dict.fromkeys(exp.DataType.INTEGER_TYPES, Kind.INTEGER)
    | {exp.DType.DATETIME: Kind.DATETIME, exp.DType.TIMESTAMPNTZ: Kind.DATETIME}
    | {data_type: kind for kind, data_type in TYPES.items()}
)
_NOT_AN_EXPRESSION = (exp.Query, exp.Window, exp.Alias, exp.Placeholder, exp.Parameter, exp.Table, exp.Command)


@dataclass(frozen=True, slots=True, eq=False)
class Fragment:
    """An expression whose columns are qualified by their datasets. `tree` is shared: clone it before use."""

    tree: exp.Expr
    columns: tuple[tuple[str, Column], ...]
    kind: Kind  # OTHER where it cannot be told


def parse_expression(sql: str, engine: Engine) -> exp.Expr:
    try:
        statements = parse(sql, dialect=engine.dialect)
    except (SqlglotError, RecursionError):
        statements = []
    tree = statements[0] if len(statements) == 1 else None
    if not isinstance(tree, exp.Condition | exp.Filter | exp.WithinGroup | exp.AtTimeZone) or tree.find(
        *_NOT_AN_EXPRESSION
    ):
        message = _("{sql} is not a single SQL expression.").format(sql=sql)
        raise refuse(Code.PARSE_ERROR, message, _("It may hold no subquery, window, alias or parameter."))
    return tree


def resolve(tree: exp.Expr, find_column: FindColumn, engine: Engine) -> Fragment:
    found: dict[tuple[str, str], Column] = {}

    def qualify(node: exp.Expr) -> exp.Expr | None:
        if not isinstance(node, exp.Column):
            return None
        dataset, column = find_column(".".join(part.name for part in node.parts[:-1]), node.name)
        found[dataset, column.name] = column
        return nodes.column(dataset, column.name)

    def stand_in(node: exp.Expr) -> exp.Expr | None:
        if not isinstance(node, exp.Column):
            return None
        return nodes.cast(exp.Null(), TYPES.get(found[node.table, node.name].kind, exp.DType.UNKNOWN))

    qualified = nodes.clone(tree.unnest(), qualify)
    if isinstance(qualified, exp.Column):
        kind = found[qualified.table, qualified.name].kind
    else:
        data_type = annotate_types(nodes.clone(qualified, stand_in), dialect=engine.dialect).type
        kind = _KINDS.get(data_type.this, Kind.OTHER) if data_type else Kind.OTHER
    return Fragment(qualified, tuple((dataset, column) for (dataset, _name), column in found.items()), kind)


def is_aggregate(node: exp.Expr) -> bool:
    if isinstance(node, exp.Max | exp.Min) and node.expressions:
        return False  # SQLite's spelling of GREATEST and LEAST
    return isinstance(node, exp.AggFunc | exp.Filter | exp.WithinGroup)
