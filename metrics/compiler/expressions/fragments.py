"""The pieces of SQL that owners write: each must be one expression over known columns."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.annotate_types import annotate_types

from metadata import verbatim
from metadata.catalog import Column, Engine, Kind
from metadata.language import gettext as _
from metadata.nesting import require_shallow
from metadata.problems import Code, Refusal, refuse
from metrics.compiler import nodes

FindColumn = Callable[[str, str], tuple[str, Column]]  # (qualifier or "", name) -> (dataset, column)

TYPES = {
    Kind.TEXT: exp.DType.TEXT,
    Kind.INTEGER: exp.DType.BIGINT,
    Kind.DECIMAL: exp.DType.DECIMAL,
    Kind.FLOAT: exp.DType.DOUBLE,
    Kind.BOOLEAN: exp.DType.BOOLEAN,
    Kind.DATE: exp.DType.DATE,
    Kind.DATETIME: exp.DType.DATETIME,
    Kind.INSTANT: exp.DType.TIMESTAMPTZ,
}
_KINDS = (
    dict.fromkeys(exp.DataType.TEXT_TYPES, Kind.TEXT)
    | dict.fromkeys(exp.DataType.REAL_TYPES, Kind.DECIMAL)
    | dict.fromkeys(exp.DataType.FLOAT_TYPES, Kind.FLOAT)
    | dict.fromkeys(exp.DataType.INTEGER_TYPES, Kind.INTEGER)
    | {exp.DType.TIMESTAMP: Kind.DATETIME, exp.DType.TIMESTAMPNTZ: Kind.DATETIME}
    | {data_type: kind for kind, data_type in TYPES.items()}
)
_EXPRESSIONS = (exp.Condition, exp.Filter, exp.WithinGroup, exp.AtTimeZone)
_NOT_IN_AN_EXPRESSION = (exp.Query, exp.Window, exp.Alias, exp.Placeholder, exp.Parameter, exp.Table)
_OF_ONE_ARGUMENT: dict[str, type[exp.Func]] = {
    "SUM": exp.Sum,
    "COUNT": exp.Count,
    "AVG": exp.Avg,
    "MIN": exp.Min,
    "MAX": exp.Max,
}
_MORE_AGGREGATES = {"QUANTILE_CONT", "QUANTILE_DISC", "STD", "TOTAL"}


@dataclass(frozen=True, slots=True, eq=False)
class Fragment:
    """An expression whose columns are qualified by their datasets. `tree` is shared: clone it before use."""

    tree: exp.Expr
    columns: tuple[tuple[str, Column], ...]
    kind: Kind  # OTHER where it cannot be told


def parse_expression(sql: str, engine: Engine) -> exp.Expr:
    """Calls stay as they were written, except the few whose meaning the compiler has to know."""
    try:
        tree = verbatim.parse(sql, engine)
    except Refusal:
        tree = None
    if not isinstance(tree, _EXPRESSIONS) or tree.find(*_NOT_IN_AN_EXPRESSION):
        message = _("{sql} is not a single SQL expression.").format(sql=sql)
        raise refuse(Code.PARSE_ERROR, message, _("It may hold no subquery, window, alias or parameter."))
    require_shallow(tree)
    return nodes.clone(tree, _recognised)


def _recognised(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.PercentileCont):  # DuckDB's parser makes this node by itself
        arguments = [nodes.clone(argument, _recognised) for argument in node.iter_expressions()]
        return exp.AnonymousAggFunc(this="PERCENTILE_CONT", expressions=arguments)
    if not isinstance(node, exp.Anonymous | exp.AnonymousAggFunc | exp.CombinedAggFunc):
        return None
    name, arguments = node.name.upper(), [nodes.clone(argument, _recognised) for argument in node.expressions]
    if name in _OF_ONE_ARGUMENT:
        if len(arguments) == 1 and _is_argument_of(name, arguments[0]):
            return _OF_ONE_ARGUMENT[name](this=arguments[0])
        if name in ("MIN", "MAX") and arguments:  # SQLite's LEAST and GREATEST
            return exp.Anonymous(this=name, expressions=arguments)
        raise refuse(Code.PARSE_ERROR, _("{function} takes one argument.").format(function=name))
    if name in ("COALESCE", "IFNULL") and len(arguments) > 1:
        return exp.Coalesce(this=arguments[0], expressions=arguments[1:])
    if issubclass(exp.FUNCTION_BY_NAME.get(name, exp.Func), exp.AggFunc) or name in _MORE_AGGREGATES:
        return exp.AnonymousAggFunc(this=node.name, expressions=arguments)
    return None


def _is_argument_of(function: str, node: exp.Expr) -> bool:
    if isinstance(node, exp.Distinct):
        return bool(node.expressions)
    return function == "COUNT" or not isinstance(node, exp.Star)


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
        data_type = TYPES.get(found[node.table, node.name].kind)
        return exp.Cast(this=exp.Null(), to=exp.Var(this=data_type.value)) if data_type else None

    qualified = nodes.clone(tree.unnest(), qualify)
    if isinstance(qualified, exp.Column):
        kind = found[qualified.table, qualified.name].kind
    else:
        kind = _inferred_kind(nodes.clone(qualified, stand_in), engine)
    return Fragment(qualified, tuple((dataset, column) for (dataset, _name), column in found.items()), kind)


def _inferred_kind(tree: exp.Expr, engine: Engine) -> Kind:
    """Printed and read again, the calls become the typed nodes whose results sqlglot knows."""
    try:
        data_type = annotate_types(parse_one(tree.sql(engine.dialect), engine.dialect), dialect=engine.dialect).type
    except (SqlglotError, ValueError, IndexError):
        return Kind.OTHER
    return _KINDS.get(data_type.this, Kind.OTHER) if data_type else Kind.OTHER


def is_aggregate(node: exp.Expr) -> bool:
    return isinstance(node, exp.AggFunc | exp.Filter | exp.WithinGroup)
