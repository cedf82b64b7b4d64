"""The dialects that lineage reads, and the few forms of them that sqlglot does not."""

import re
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
# Each gives the same lineage on the same lines.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"(^|;)[ \t]*+REPLACE(?=\s+INTO\b)", r"\1INSERT"),  # MySQL
        (r"\) ?IF NOT EXISTS\b(?=\s+(?:SELECT|WITH)\b)", ")"),  # Hive, after a partition
        (r"^GO[ \t]*+$", ";"),  # T-SQL
    )
]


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
    for pattern, replacement in _REWRITES:
        sql = pattern.sub(replacement, sql)
    return sql


@cache
def parser_of(dialect: type[Dialect]) -> type[Parser]:
    base, members = dialect.parser_class, {}
    if dialect is Ansi:
        # Engines order a function's arguments differently, so a call stays a name with arguments.
        known = (name for name, kind in exp.FUNCTION_BY_NAME.items() if issubclass(kind, exp.AggFunc | exp.RowNumber))
        members["FUNCTIONS"] = {name: base.FUNCTIONS[name] for name in known}
    return type(f"Bounded{dialect.__name__}", (BoundedParser, base), members)
