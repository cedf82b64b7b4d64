"""Parses SQL so that printing it for the same engine gives back what was written.

sqlglot reads calls into portable nodes and prints its own idea of them, which can round, count or format in another
way. Here a call stays a name with arguments, and only calls with a syntax of their own get a node.
"""

import re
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
# DuckDB's printer moves WITHIN GROUP and IGNORE NULLS inside the call, but only for a call that it knows.
_TYPED = {
    Engine.DUCKDB: ("PERCENTILE_CONT", "PERCENTILE_DISC", "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE", "LAG", "LEAD")
}
_NAMES_NOT_OPERATORS = dict.fromkeys((Engine.MYSQL, Engine.CLICKHOUSE), (TokenType.ISNULL, TokenType.NOTNULL))
_SQL_UNITS = "YEAR|MONTH|DAY|HOUR|MINUTE|SECOND"
_UNIT = re.compile(rf"(({_SQL_UNITS}|WEEK|QUARTER|(MILLI|MICRO)SECOND)S?_?)+", re.IGNORECASE)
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
        if token.token_type in _NAMES_NOT_OPERATORS.get(engine, ()):
            token.token_type = TokenType.VAR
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


def _unclear_interval() -> Refusal:
    message = _("Databases differ on what an interval written in this way means.")
    return refuse(Code.NOT_ALLOWED, message, _("Give a whole number and one unit, as in INTERVAL '90' MINUTE."))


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

    def _parse_type(self, parse_interval: bool = True, fallback_to_identifier: bool = False) -> exp.Expr | None:
        """In DATE '2024-01-31'::text the text becomes a date first, not last."""
        starts_with_type = self._curr.token_type in self.TYPE_TOKENS
        node = super()._parse_type(parse_interval, fallback_to_identifier)
        if starts_with_type and isinstance(node, exp.Cast) and isinstance(outer := node.this, exp.Cast):
            text = outer.this
            while isinstance(text, exp.Cast):
                text = text.this
            if text.is_string:
                text.replace(exp.Cast(this=text.copy(), to=node.to))
                return outer
        return node

    def _parse_interval(
        self, require_interval: bool = True, parse_function_unit: bool = True
    ) -> exp.Add | exp.Interval | None:
        if not require_interval:  # a second part, as in INTERVAL '1' DAY '2' HOUR, would lose a minus before the first
            raise _unclear_interval()
        return super()._parse_interval(require_interval, parse_function_unit)

    def _parse_interval_span(self, this: exp.Expr, parse_function_unit: bool = True) -> exp.Interval:
        """sqlglot moves units into and out of the quotes, and spells out short ones, by no engine's rules."""
        words = this.name.split() if this.is_string else []
        if words and not re.fullmatch(r"[-+\d\s.:]+", this.name):  # the text has units of its own
            if self._is_unit_next():
                raise _unclear_interval()
            if len(words) != 2 or not words[0].isdecimal() or not _UNIT.fullmatch(words[1]):
                return exp.Interval(this=this)
        elif self._curr.text.upper() in self.dialect.VALID_INTERVAL_UNITS and not self._keeps_unit(this):
            raise _unclear_interval()
        return super()._parse_interval_span(this, parse_function_unit)

    def _is_unit_next(self) -> bool:
        return bool(_UNIT.fullmatch(self._curr.text))

    def _keeps_unit(self, size: exp.Expr) -> bool:
        return self._is_unit_next()


class _PostgreSQL(_Verbatim):
    def _keeps_unit(self, size: exp.Expr) -> bool:
        """To PostgreSQL, INTERVAL '1.5' HOUR is one hour, and INTERVAL '1' WEEK is a second that is named week."""
        if not size.is_string or self._next.text.upper() == "TO":
            return size.is_string or (size.is_number and self._is_unit_next())
        return bool(re.fullmatch(rf"[-+]?\d+ ({_SQL_UNITS})|[-+\d.]+ SECOND", f"{size.name} {self._curr.text.upper()}"))


class _MySQL(_Verbatim):
    def _negate_range(self, this: exp.Expr | None = None) -> exp.Expr | None:
        """To MySQL, the LIKE in `a NOT BETWEEN 1 AND b LIKE c` is part of the upper bound."""
        if isinstance(this, exp.Between) and self._curr.token_type in (TokenType.NOT, *self.RANGE_PARSERS):
            self.raise_error("Expected parentheses")
        return super()._negate_range(this)

    def _parse_group_concat(self) -> exp.Expr | None:
        """sqlglot joins several values into one, which changes what is distinct and what ORDER BY 1 means."""
        call = super()._parse_group_concat()
        if call and isinstance(call.this, exp.Distinct | exp.Order) and (joined := call.find(exp.Concat)):
            keys = call.this.expressions
            if isinstance(joined.parent, exp.Distinct) or any(key.this.is_int for key in keys):
                self.raise_error("Expected one value")
        return call


class _ClickHouse(_Verbatim):
    def _parse_limit(
        self, this: exp.Expr | None = None, top: bool = False, skip_limit_token: bool = False
    ) -> exp.Expr | None:
        """In LIMIT 1 BY shop LIMIT 10, the second limit holds the first."""
        limit = super()._parse_limit(this, top, skip_limit_token)
        is_by_group = isinstance(limit, exp.Limit) and limit is not this and limit.expressions
        return super()._parse_limit(limit) if is_by_group else limit

    def _parse_limit_by(self) -> list[exp.Expr] | None:
        return self._parse_csv(self._parse_assignment) if self._match_text_seq("BY") else None


class _SQLite(_Verbatim):
    def _parse_primary(self) -> exp.Expr | None:
        """In 'a' 'b', the second text is a name for the first."""
        if self._curr.token_type is TokenType.STRING:
            self._advance()
            return exp.Literal.string(self._prev.text)
        return super()._parse_primary()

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


_PARSERS = {
    Engine.SQLITE: _SQLite,
    Engine.DUCKDB: _Verbatim,
    Engine.POSTGRESQL: _PostgreSQL,
    Engine.MYSQL: _MySQL,
    Engine.CLICKHOUSE: _ClickHouse,
}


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
    if engine is Engine.MYSQL:  # a cast would round away a fraction of a second
        members["TYPE_LITERAL_PARSERS"] = base.TYPE_LITERAL_PARSERS | {
            exp.DType.TIME: lambda _parser, text, _type: exp.Anonymous(this="TIME", expressions=[text])
        }
    return type(f"Verbatim{base.__name__}", (_PARSERS[engine], base), members)
