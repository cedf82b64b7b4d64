"""A caliber's formula: arithmetic over metrics, each written `metric` or, to fix its caliber, `metric.caliber`."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sqlglot import exp, parse
from sqlglot.errors import SqlglotError

from metadata.language import gettext as _
from metadata.nesting import require_shallow
from metadata.problems import Code, refuse

_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Paren, exp.Column, exp.Identifier)
_FUNCTIONS = (exp.Abs, exp.Coalesce, exp.Nullif)
_NUMBER = re.compile(r"[0-9]+\.?[0-9]*([eE][-+]?[0-9]+)?")  # sqlglot also takes 1e for one


@dataclass(frozen=True, slots=True)
class Operand:
    metric: str
    caliber: str | None = None

    @classmethod
    def of(cls, column: exp.Column) -> "Operand":
        return cls(column.table, column.name) if column.table else cls(column.name)


@dataclass(frozen=True, slots=True)
class Formula:
    tree: exp.Expr  # shared between callers, who must not change it
    operands: tuple[Operand, ...]


@lru_cache(maxsize=8192)
def read_formula(text: str) -> Formula:
    try:
        statements = parse(text)
    except (SqlglotError, RecursionError):
        statements = []
    tree = statements[0] if len(statements) == 1 else None
    if tree is None or not all(map(_is_allowed, tree.walk())) or not tree.find(exp.Column):
        message = _("{formula} is not a formula over metrics.").format(formula=text)
        raise refuse(Code.PARSE_ERROR, message, _("Use metrics, numbers, + - * /, ABS, COALESCE and NULLIF."))
    require_shallow(tree)
    operands = (Operand.of(column) for column in tree.find_all(exp.Column, bfs=False))
    return Formula(tree, tuple(dict.fromkeys(operands)))


def _is_allowed(node: exp.Expr) -> bool:
    if isinstance(node, exp.Column) and node.db:
        return False
    if isinstance(node, exp.Literal):
        return node.is_number and bool(_NUMBER.fullmatch(node.name))
    return isinstance(node, _ARITHMETIC + _FUNCTIONS)
