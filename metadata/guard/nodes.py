"""Lets through one query, made only of node types, clauses and functions that are known to be harmless."""

import re

from sqlglot import exp

from metadata.catalog import Engine
from metadata.guard import functions
from metadata.guard.query import Query
from metadata.guard.scopes import MAX_NAME_BYTES
from metadata.guard.types import OPERATIONS
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, did_you_mean, refuse

MAX_NODES = 50_000

_SYNTAX = functions.node_types("""
    Select Union Intersect Except Subquery With CTE From Join Lateral Table TableAlias Values Unnest Final
    Where PreWhere Group Cube Rollup GroupingSets Having Qualify Order Ordered WithFill Limit LimitOptions Fetch Offset
    Distinct Window WindowSpec Filter WithinGroup IgnoreNulls RespectNulls
    Alias Column Identifier Star Literal RawString ByteString National HexString Boolean Null Var Paren Tuple
    DataType DataTypeParam Interval IntervalSpan AtTimeZone Collate Bracket Slice Lambda
    And Or Xor Not Neg Pos Add Sub Mul Div IntDiv Mod DPipe
    BitwiseAnd BitwiseOr BitwiseXor BitwiseNot BitwiseLeftShift BitwiseRightShift
    EQ NEQ GT GTE LT LTE NullSafeEQ NullSafeNEQ Is In Between Like ILike Glob SimilarTo Escape Overlaps Exists Any All
    JSONPath JSONPathRoot JSONPathKey JSONPathSubscript JSONPathWildcard
""")
_ALLOWED = _SYNTAX | functions.TYPED
_WRITES = (exp.DML, exp.DDL, exp.Into, exp.Lock)

_ENDING = {"with_", "order", "limit", "offset"}
_BODY = {"expressions", "distinct", "from_", "joins", "prewhere", "where", "group", "having", "qualify", "windows"}
_SET_OPERATION = _ENDING | {"this", "expression", "distinct"}
_CLAUSES: dict[type[exp.Expr], set[str]] = {
    exp.Select: _ENDING | _BODY,
    exp.Union: _SET_OPERATION,
    exp.Intersect: _SET_OPERATION,
    exp.Except: _SET_OPERATION,
    exp.Subquery: _ENDING | {"this", "alias", "joins"},
    exp.With: {"expressions", "recursive"},
    exp.CTE: {"this", "alias", "scalar", "materialized"},
    exp.Table: {"this", "alias", "db", "joins", "ordinality"},
    exp.Join: {"this", "on", "using", "side", "kind", "method", "global_"},
    exp.Lateral: {"this", "alias", "ordinality"},
    exp.Values: {"expressions", "alias"},
    exp.Star: {"except_"},
    exp.In: {"this", "expressions", "query", "is_global"},
}
# sqlglot would imitate these where the engine lacks them, and its imitations can give other rows.
_NATIVE_TO = {
    "QUALIFY": {Engine.DUCKDB, Engine.CLICKHOUSE},
    "DISTINCT ON": {Engine.DUCKDB, Engine.CLICKHOUSE, Engine.POSTGRESQL},
    "FULL JOIN": set(Engine) - {Engine.MYSQL},
    "SEMI JOIN": {Engine.DUCKDB, Engine.CLICKHOUSE},
    "ANTI JOIN": {Engine.DUCKDB, Engine.CLICKHOUSE},
    "WITH TIES": {Engine.POSTGRESQL, Engine.CLICKHOUSE},
    "PERCENT": {Engine.DUCKDB},
    "->": {Engine.CLICKHOUSE},
}
_WORDS = re.compile(r"[\w ]+")


def require_query(query: Query) -> None:
    if not isinstance(query.tree, exp.Select | exp.SetOperation | exp.Subquery):
        if isinstance(query.tree, exp.Condition | exp.Alias):
            raise refuse(Code.PARSE_ERROR, _("This is not a SELECT statement."))
        raise _not_read_only()


def allow_known_nodes(query: Query) -> None:
    engine = query.catalog.engine
    nodes = [query.tree]
    for node in nodes:
        kind = type(node)
        if kind is exp.Identifier or kind is exp.Literal:
            if kind is exp.Identifier and query.is_free:
                _settle_spelling(node, engine)
            continue
        if kind in functions.BY_NAME:
            _allow_call(node, query)
        elif kind not in _ALLOWED:
            raise _not_read_only() if isinstance(node, _WRITES) else _not_allowed(_describe(node, engine))
        elif kind in OPERATIONS:
            query.operations.append(node)
        if kind is exp.Column or kind is exp.Table:
            query.unresolved[id(node)] = node
        if kind is not exp.Column:
            _allow_details(node, engine)
        nodes.extend(node.iter_expressions())
        if len(nodes) > MAX_NODES:
            raise refuse(Code.TOO_LARGE, _("The query has more than {count} parts.").format(count=MAX_NODES))


def _settle_spelling(name: exp.Expr, engine: Engine) -> None:
    """PostgreSQL cuts a long name and reads an unquoted one in lower case, so the guard must do the same."""
    if engine is Engine.POSTGRESQL:
        text = name.name.encode()[:MAX_NAME_BYTES]
        name.args["this"] = (text if name.args.get("quoted") else text.lower()).decode(errors="ignore")


def _allow_call(call: exp.Expr, query: Query) -> None:
    engine, name = query.catalog.engine, call.name.lower()
    if not isinstance(call.this, str) or not (functions.is_allowed(name, engine) or name in query.more_functions):
        message = _("The function {name} is unknown or not allowed.").format(name=call.name)
        raise refuse(Code.NOT_ALLOWED, message, did_you_mean(name, functions.NAMES[engine]))
    if not functions.has_modest_width(name, call.expressions, engine):
        message = _("The width in {name} must be written out and have at most four digits.")
        raise refuse(Code.NOT_ALLOWED, message.format(name=call.name))
    if name in functions.UNIT_FIRST.get(engine, ()) and len(call.expressions) == 3:
        first = call.expressions[0]
        if isinstance(first, exp.Column) and first.name.lower() in functions.UNITS:
            first.replace(exp.Var(this=first.name.upper()))
    if name != "count" and call.expressions:
        _spread_distinct(call)


def _spread_distinct(call: exp.Expr) -> None:
    """sqlglot reads STRING_AGG(DISTINCT a, ',') as one argument, and would print it as the pair (a, ',')."""
    first, *others = call.expressions
    distinct = first.this if isinstance(first, exp.Order) else first
    if isinstance(distinct, exp.Distinct) and len(distinct.expressions) > 1:
        value, *options = distinct.expressions
        if first is not distinct:
            first.set("this", options.pop())
            options.append(first)
        call.set("expressions", [exp.Distinct(expressions=[value]), *options, *others])


def _allow_details(node: exp.Expr, engine: Engine) -> None:
    if clauses := _CLAUSES.get(type(node)):
        for clause, value in node.args.items():
            if value and clause not in clauses:
                raise _not_read_only() if clause in ("into", "locks") else _not_allowed(_clause_name(node, clause))
    if (feature := _feature(node)) and engine not in _NATIVE_TO.get(feature, {engine}):
        raise refuse(Code.NOT_ALLOWED, _("This database has no {feature}.").format(feature=feature))
    match node:
        case exp.Select(expressions=[]):
            raise refuse(Code.PARSE_ERROR, _("A SELECT must name at least one column."))
        # These are printed as they stand, with no quoting of their own.
        case exp.Var() if not _WORDS.fullmatch(node.name):
            raise _not_allowed(node.name)
        case exp.JSONPathKey() if re.search(r"['\\]", node.name):
            raise _not_allowed(node.name)
        # A type from the database's own catalog can run code or look up hidden names.
        case exp.DataType() if node.this is exp.DType.USERDEFINED:
            raise _not_allowed(node.sql(engine.dialect))
        # MySQL rounds 1.5 but cuts '1.5', and sqlglot reads both as the second.
        case exp.Interval(this=exp.Literal(name=size)) if engine is Engine.MYSQL and _is_part_of_a_unit(node, size):
            raise refuse(Code.NOT_ALLOWED, _("An interval must be a whole number of its unit."))
        case exp.In(expressions=[only]) if engine is Engine.CLICKHOUSE and _is_a_name(only):
            raise refuse(Code.NOT_ALLOWED, _("ClickHouse reads IN (name) as a table."), _("Use = or a subquery."))
        case exp.Not() | exp.Is() if _could_regroup(node, engine):
            message = _("Put the condition in parentheses before using its result: {condition}")
            raise refuse(Code.AMBIGUOUS, message.format(condition=_describe(node, engine)))


def _could_regroup(test: exp.Expr, engine: Engine) -> bool:
    """`a NOT IN (1) = b` would be printed as `NOT a IN (1) = b`. Only SQLite's IS takes a computed value."""
    if isinstance(test, exp.Is):
        return isinstance(test.expression, exp.Binary) and engine is not Engine.SQLITE
    is_operand = isinstance(test.parent, exp.Binary | exp.In | exp.Between) and test.arg_key != "expressions"
    return is_operand and not isinstance(test.parent, exp.Connector)


def _is_part_of_a_unit(interval: exp.Expr, size: str) -> bool:
    return "." in size and not re.search("_|^SECOND$", interval.text("unit"))


def _is_a_name(node: exp.Expr) -> bool:
    is_wrapped = isinstance(node, exp.Paren | exp.Alias)
    return _is_a_name(node.this) if is_wrapped else isinstance(node, exp.Column | exp.Identifier)


def _feature(node: exp.Expr) -> str | None:
    match node:
        case exp.Qualify():
            return "QUALIFY"
        case exp.Distinct() if node.args.get("on"):
            return "DISTINCT ON"
        case exp.Join():
            return f"{node.kind if node.kind in ('SEMI', 'ANTI') else node.side} JOIN"
        case exp.LimitOptions():
            return "WITH TIES" if node.args.get("with_ties") else "PERCENT" if node.args.get("percent") else None
        case exp.Lambda():
            return "->"
    return None


def _clause_name(node: exp.Expr, clause: str) -> str:
    if clause in ("catalog", "field"):
        return node.sql()
    return clause.replace("_", " ").strip().upper()


def _describe(node: exp.Expr, engine: Engine) -> str:
    return type(node).__name__ if isinstance(node, exp.Command) else node.sql(engine.dialect, comments=False)[:60]


def _not_allowed(what: str) -> Refusal:
    return refuse(Code.NOT_ALLOWED, _("“{what}” is not allowed in a query.").format(what=what))


def _not_read_only() -> Refusal:
    return refuse(Code.NOT_READ_ONLY, _("Only a SELECT that neither writes nor locks can be run."))
