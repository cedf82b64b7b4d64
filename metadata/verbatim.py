"""Parses SQL so that printing it for the same engine gives back what was written.

sqlglot reads calls into portable nodes and prints its own idea of them, which can round, count or format in another
way. Here a call stays a name with arguments, and only calls with a syntax of their own get a node.
"""

from functools import cache

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, TokenError
from sqlglot.parser import Parser
from sqlglot.tokenizer_core import Token, TokenType

from metadata.catalog import Engine
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

MAX_BYTES = 100_000
MAX_NESTING = 30
_OWN_SYNTAX = {"CAST", "TRY_CAST", "EXTRACT", "POSITION", "SUBSTRING", "TRIM", "OVERLAY"}
_MORE_SYNTAX = {Engine.MYSQL: {"GROUP_CONCAT", "CONVERT", "SUBSTR"}}
# DuckDB's printer moves WITHIN GROUP inside the call, and does that right only for a call that it knows.
_TYPED = {Engine.DUCKDB: ("PERCENTILE_CONT", "PERCENTILE_DISC")}
_OPENING = (TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE)
_CLOSING = (TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE)


def parse(sql: str, engine: Engine) -> exp.Expr:
    """One statement or expression, without its comments and hints. Each projection keeps its text in `meta`."""
    parser = _parser(engine)(dialect=dialect_of(engine))
    try:
        statements = [statement for statement in parser.parse(tokenize(sql, engine), sql) if statement]
    except ParseError as error:
        raise (too_deep() if isinstance(error.__cause__, RecursionError) else _unreadable(error)) from None
    if not statements:
        raise refuse(Code.PARSE_ERROR, _("There is no SQL to run."))
    if len(statements) > 1:
        raise refuse(Code.NOT_READ_ONLY, _("Only one statement can be run at a time."))
    return statements[0]


def tokenize(sql: str, engine: Engine) -> list[Token]:
    if len(sql.encode(errors="replace")) > MAX_BYTES:
        raise refuse(Code.TOO_LARGE, _("The SQL is longer than {size} KB.").format(size=MAX_BYTES // 1000))
    try:
        if b"\0" in sql.encode():
            raise refuse(Code.PARSE_ERROR, _("The SQL holds a NUL character."))
        tokens = Dialect.get_or_raise(engine.dialect).tokenize(sql)
    except (TokenError, UnicodeError):
        raise refuse(Code.PARSE_ERROR, _("The SQL has an unclosed quote or comment, or a broken character.")) from None
    depth = 0
    for token in tokens:
        depth += (token.token_type in _OPENING) - (token.token_type in _CLOSING)
        if depth > MAX_NESTING:
            raise too_deep()
        if engine is Engine.MYSQL and any(comment.startswith(("!", "M!")) for comment in token.comments):
            raise refuse(Code.NOT_ALLOWED, _("MySQL runs what a /*! */ comment holds, so it is not allowed."))
        token.comments = []
    return [token for token in tokens if token.token_type is not TokenType.HINT]


@cache
def dialect_of(engine: Engine) -> Dialect:
    """Our ClickHouse sessions take a bare EXCEPT or INTERSECT for DISTINCT, so an ALL must be kept."""
    dialect = Dialect.get_or_raise(engine.dialect)
    dialect.SET_OP_DISTINCT_BY_DEFAULT = dialect.SET_OP_DISTINCT_BY_DEFAULT | {exp.Except: True, exp.Intersect: True}
    return dialect


def quoted(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)


def too_deep() -> Refusal:
    return refuse(Code.TOO_LARGE, _("The SQL is nested too deeply."), _("Name its parts in a WITH clause."))


def _unreadable(error: ParseError) -> Refusal:
    place = error.errors[0] if error.errors else {}
    if not place.get("highlight"):
        return refuse(Code.PARSE_ERROR, _("The SQL cannot be read."))
    message = _("The SQL cannot be read at line {line}, column {column}, near “{text}”.")
    return refuse(
        Code.PARSE_ERROR, message.format(line=place["line"], column=place["col"], text=place["highlight"][:40])
    )


class BoundedParser(Parser):
    """For SQL from outside: it gives up in good time, and logs nothing."""

    _reread = 0

    def _retreat(self, index: int) -> None:
        # Some shapes, such as many joins without ON, make the parser go back exponentially often.
        self._reread += self._index - index
        if self._reread > 10 * len(self._tokens) + 5000:
            raise too_deep()
        super()._retreat(index)

    def _warn_unsupported(self) -> None:
        """sqlglot would log the statement, which may hold a password."""


class _Verbatim(BoundedParser):
    def _parse_projections(self) -> tuple[list[exp.Expr], list[exp.Expr] | None]:
        return self._parse_csv(self._parse_projection), None

    def _parse_projection(self) -> exp.Expr | None:
        first = self._curr
        if node := self._parse_expression():
            node.meta["written"] = self._find_sql(first, self._prev)
        return node


class _SQLite(Parser):
    def _parse_column(self) -> exp.Expr | None:
        start = self._curr.start
        column = super()._parse_column()
        if isinstance(column, exp.Column) and self.sql[start] == '"':
            column.this.meta["double_quoted"] = True
        return column

    def _parse_cast(self, strict: bool, safe: bool | None = None) -> exp.Expr:
        """SQLite takes a cast's meaning from the letters of the type's name, so DECIMAL must not become REAL."""
        this = self._parse_assignment()
        if not self._match(TokenType.ALIAS):
            self.raise_error("Expected AS")
        name = self._curr.text.upper()
        if not self._parse_types() or not name.replace(" ", "").isalnum():
            self.raise_error("Expected a type")
        return exp.Cast(this=this, to=exp.Var(this=name))


@cache
def _parser(engine: Engine) -> type[Parser]:
    base = Dialect.get_or_raise(engine.dialect).parser_class
    own = {"CAST"} if engine is Engine.SQLITE else _OWN_SYNTAX | _MORE_SYNTAX.get(engine, set())
    members = {
        "FUNCTIONS": {name: base.FUNCTIONS[name] for name in _TYPED.get(engine, ())},
        "FUNCTION_PARSERS": {name: parser for name, parser in base.FUNCTION_PARSERS.items() if name in own},
        "NO_PAREN_FUNCTION_PARSERS": {n: p for n, p in base.NO_PAREN_FUNCTION_PARSERS.items() if n in ("CASE", "ANY")},
        # Elsewhere `column -> 'key'` reads JSON, and taking it for a lambda would hide the column.
        "LAMBDAS": base.LAMBDAS if engine is Engine.CLICKHOUSE else {},
    }
    mixins = (_Verbatim, _SQLite) if engine is Engine.SQLITE else (_Verbatim,)
    return type(f"Verbatim{base.__name__}", (*mixins, base), members)
