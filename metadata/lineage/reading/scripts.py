"""Reads a script statement by statement, so that one which does not parse costs only itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, SqlglotError, TokenError
from sqlglot.tokenizer_core import Token, TokenType

from metadata.language import gettext as _
from metadata.lineage.edges import EVERY, ROWS, Edge, Parsed
from metadata.lineage.reading.dialects import dialect_named, made_readable, parser_of
from metadata.lineage.reading.notes import Notes
from metadata.lineage.reading.passing import Passage
from metadata.lineage.reading.placeholders import Placeholders
from metadata.lineage.reading.schema import Schema
from metadata.lineage.reading.searching import search_text, writes_a_table
from metadata.lineage.reading.statements import Write, writes_of
from metadata.problems import Code, Problem, Refusal, refuse
from metadata.verbatim import too_deep

MOST_CHARACTERS = 1_000_000
MOST_EDGES = 50_000
# Statements that start so move no data, and have more forms than any parser knows.
_CHORES = re.compile(
    "set|reset|add|analyze|msck|refresh|grant|revoke|comment|vacuum|optimize|begin|start|commit|rollback|end"
    "|show|describe|explain|uncache|pragma|install|checkpoint|invalidate|compute|declare",
    re.IGNORECASE,
)
_DECLARED = re.compile(r"declare\s+(\w+(?:\s*,\s*\w+)*)", re.IGNORECASE)
_UNEXPECTED = (SqlglotError, AssertionError, AttributeError, LookupError, TypeError, ValueError)


@dataclass(slots=True)
class _Statement:
    sql: str
    line: int
    tree: exp.Expr | None = None
    problem: Problem | None = None


def parse_script(
    sql: str, dialect: str, schema: Schema | None = None, *, target: str | None = None, end_to_end: bool = False
) -> Parsed:
    """`target` is the table that a bare query defines.

    Temporary tables never show in the edges. With `end_to_end`, nor does any column that is written and then read.
    """
    if len(sql) > MOST_CHARACTERS:
        raise too_long()
    language, placeholders = dialect_named(dialect), Placeholders(made_readable(sql))
    tokens, is_whole = _tokenize(placeholders.sql, language)
    notes = Notes(language, schema or Schema(), placeholders, tokens)
    statements = list(_statements(tokens, is_whole, notes))
    script = _Script(notes, statements, target, end_to_end)
    count = sum(script.read(at) for at in range(len(statements)))
    edges = script.passage.edges(lambda table: table not in script.temporary)
    return Parsed(tuple(edges), count, tuple(each.problem for each in statements if each.problem))


def too_long() -> Refusal:
    return refuse(Code.TOO_LARGE, _("A script can have at most {count:,} characters.").format(count=MOST_CHARACTERS))


class _Script:
    def __init__(self, notes: Notes, statements: list[_Statement], target: str | None, end_to_end: bool) -> None:
        self._notes, self._statements, self._target, self._end_to_end = notes, statements, target, end_to_end
        self.passage = Passage(notes.spend)
        self.temporary: set[str] = set()
        self._count = 0
        # Where each table is last dropped or renamed. One that the script made before that was only scaffolding.
        self._removed = {
            notes.table_name(table): at for at, each in enumerate(statements) for table in _removed(each.tree)
        }

    def read(self, at: int) -> bool:
        """Whether the statement moves data."""
        statement, moves = self._statements[at], False
        if isinstance(statement.tree, exp.Use) and statement.tree.this:
            self._notes.database = statement.tree.this.name
        try:
            for write in list(writes_of(statement.tree, self._notes, self._target)) if statement.tree else ():
                self._add(write, at)
                moves |= bool(write.deciders)
        except (Refusal, RecursionError) as error:
            statement.problem = replace(
                (error if isinstance(error, Refusal) else too_deep()).problem, line=statement.line
            )
        except _UNEXPECTED:
            statement.problem = _unknown_kind(statement.line)  # the parser accepts shapes that no engine does
        if statement.problem:
            guessed = search_text(statement.sql, statement.line, self._notes, self._target)
            self._count += len(guessed)
            self.passage.guess(guessed)
        if self._count > MOST_EDGES:
            raise refuse(Code.TOO_LARGE, _("A script can have at most {count:,} edges.").format(count=MOST_EDGES))
        return moves or statement.problem is not None

    def _add(self, write: Write, at: int) -> None:
        table, names = write.table, tuple(each.name for each in write.fields)
        if write.is_new:
            self._notes.created[table] = () if EVERY in names else names
            is_temporary = write.is_temporary or table.startswith(("#", "@")) or self._removed.get(table, -1) > at
            (self.temporary.add if is_temporary else self.temporary.discard)(table)
        edges = list(_edges(write, self._statements[at].line))
        self._count += len(edges)
        is_passed = self._end_to_end or table in self.temporary
        self.passage.add(table, edges, is_passed=is_passed, replaces=write.is_new or write.empties)


def _edges(write: Write, line: int) -> Iterator[Edge]:
    for field in write.fields:
        for table, column, steps, doubt in field.origins:
            yield Edge(table, column, write.table, field.name, steps, line, doubt)
    for table, column, steps, doubt in write.deciders.values():
        yield Edge(table, column, write.table, ROWS, steps, line, doubt)


def _removed(tree: exp.Expr | None) -> list[exp.Table]:
    if isinstance(tree, exp.Alter) and tree.find(exp.AlterRename) and isinstance(tree.this, exp.Table):
        return [tree.this]
    return list(tree.find_all(exp.Table)) if isinstance(tree, exp.Drop) else []


def _tokenize(sql: str, dialect: Dialect) -> tuple[list[Token], bool]:
    """As far as it goes: an unclosed quote spoils only what follows it."""
    tokenizer = dialect.tokenizer()
    try:
        return tokenizer.tokenize(sql), True
    except TokenError:
        return list(tokenizer.tokens), False


def _statements(tokens: list[Token], is_whole: bool, notes: Notes) -> Iterator[_Statement]:
    sql, start = notes.placeholders.sql, 0
    ends = [at for at, token in enumerate(tokens) if token.token_type is TokenType.SEMICOLON]
    for end in [*ends, len(tokens)]:
        own = tokens[start:end]
        if end == len(tokens) and not is_whole:
            offset = own[0].start if own else tokens[-1].end + 1 if tokens else 0
            line = sql.count("\n", 0, tokens[-1].end if tokens else 0) + 1
            problem = Problem(Code.PARSE_ERROR, _("A quote or a comment is not closed."), line=line)
            yield _Statement(sql[offset:], own[0].line if own else line, problem=problem)
        elif own:
            text = sql[own[0].start : tokens[end].start if end < len(tokens) else len(sql)]
            if declared := _DECLARED.match(text):
                notes.variables.update(re.findall(r"\w+", declared[1].lower()))
            if not _CHORES.fullmatch(own[0].text) or (own[0].text.lower() != "explain" and writes_a_table(text)):
                yield _parsed(_Statement(text, own[0].line), own, notes)
        start = end + 1


def _parsed(statement: _Statement, tokens: list[Token], notes: Notes) -> _Statement:
    try:
        tree = parser_of(type(notes.dialect))(dialect=notes.dialect).parse(tokens, notes.placeholders.sql)[0]
    except ParseError as error:
        place = error.errors[0] if error.errors else {}
        near = notes.placeholders.restore(place.get("highlight") or "")[:40]
        message = _("The SQL cannot be read near “{text}”.").format(text=near)
        return replace(statement, problem=Problem(Code.PARSE_ERROR, message, line=place.get("line") or statement.line))
    except (Refusal, RecursionError):
        return replace(statement, problem=replace(too_deep().problem, line=statement.line))
    except _UNEXPECTED:
        tree = None  # a function's builder met arguments that it did not expect
    is_routine = isinstance(tree, exp.Create) and tree.kind in ("PROCEDURE", "FUNCTION", "TRIGGER")
    is_opaque = is_routine or isinstance(tree, exp.Command | exp.Block | exp.Set | exp.Declare)
    if tree is None or isinstance(tree, exp.Condition | exp.Alias) or (is_opaque and writes_a_table(statement.sql)):
        return replace(statement, problem=_unknown_kind(statement.line))
    return replace(statement, tree=tree)


def _unknown_kind(line: int) -> Problem:
    return Problem(Code.PARSE_ERROR, _("Lineage cannot be read from this kind of statement."), line=line)
