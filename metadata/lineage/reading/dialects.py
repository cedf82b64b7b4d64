"""The dialects that lineage reads, and the few forms of them that sqlglot does not."""

import re
from collections.abc import Callable
from functools import cache

from sqlglot import Dialect, exp
from sqlglot.dialects import DIALECT_MODULE_NAMES
from sqlglot.parser import Parser
from sqlglot.tokens import Tokenizer as BaseTokenizer

from metadata.language import gettext as _
from metadata.problems import Code, did_you_mean, refuse
from metadata.verbatim import BoundedParser

DIALECTS = ("ansi", *sorted(DIALECT_MODULE_NAMES))
_OTHER_NAMES = {"postgresql": "postgres", "sparksql": "spark", "mariadb": "mysql"}
_START = r"(^|;)[ \t]*"
# Each gives the same lineage on the same lines.
_REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    rf"{_START}REPLACE(?=\s+INTO\b)": r"\1INSERT",  # MySQL
    rf"{_START}RENAME TABLE\b([^;]+)": lambda found: found[1] + ";".join(map(_as_alter, found[2].split(","))),
    rf"{_START}EXCHANGE TABLES( +\S+ +)AND\b": r"\1ALTER TABLE\2SWAP WITH",  # ClickHouse
    r"\) ?IF NOT EXISTS\b(?=\s+(?:SELECT|WITH)\b)": ")",  # Hive, after a partition
    r"`\(([\w|]+)\)\?\+\.\+`": lambda found: f"* EXCEPT ({found[1].replace('|', ', ')})",  # Hive's `(a|b)?+.+`
    r"\bLIFECYCLE +\d+": "",  # MaxCompute
    r"\bWITH (?:NO )?DATA(?=\s*(?:;|\Z))": "",  # PostgreSQL
    r"^\\[a-z]+(?: .*)?$": "",  # psql's own commands
    r"([=,(<>] ?):'(\w+)'": r"\1:\2",  # psql's quoted variables
    r"(;[ \t]*\n+)/[ \t]*$": r"\1",  # SQL*Plus
    r"^GO[ \t]*$": ";",  # T-SQL
    r"\b(DELETE|UPDATE) +TOP *\([@\w ]+\)(?: +PERCENT\b)?": r"\1",
    r"\bDECLARE( +@\w+\s+)TABLE\b": r"CREATE TABLE\1",
}


class Ansi(Dialect):
    """SQL for an engine that is not named, so it takes what the common ones take."""

    IDENTIFIERS_CAN_START_WITH_DIGIT = True

    class Tokenizer(BaseTokenizer):
        IDENTIFIERS = ['"', "`"]


def dialect_named(name: str) -> Dialect:
    name = _OTHER_NAMES.get(name.lower(), name.lower())
    if name not in DIALECTS:
        message = _("There is no SQL dialect named {name}.").format(name=name[:50])
        raise refuse(Code.INVALID, message, did_you_mean(name, DIALECTS))
    return Ansi() if name == "ansi" else Dialect.get_or_raise(name)


def made_readable(sql: str) -> str:
    for pattern, replacement in _REWRITES.items():
        sql = re.sub(pattern, replacement, sql, flags=re.IGNORECASE | re.MULTILINE)
    return sql


def _as_alter(renaming: str) -> str:
    return "ALTER TABLE " + re.sub(r"(?i)(?<=\s)TO\b", "RENAME TO", renaming)


@cache
def parser_of(dialect: type[Dialect]) -> type[Parser]:
    base, members = dialect.parser_class, {}
    if dialect is Ansi:
        # Engines order a function's arguments differently, so a call stays a name with arguments.
        known = (name for name, kind in exp.FUNCTION_BY_NAME.items() if issubclass(kind, exp.AggFunc | exp.RowNumber))
        members["FUNCTIONS"] = {name: base.FUNCTIONS[name] for name in known}
    return type(f"Bounded{dialect.__name__}", (BoundedParser, base), members)
