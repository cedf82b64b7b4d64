"""How deep an owner's expression or row rule may go. The compiler and the guard walk it by recursion."""

from sqlglot import exp

from metadata.language import gettext as _
from metadata.problems import Code, refuse

MOST_LEVELS = 150


def require_shallow(tree: exp.Expr) -> None:
    """Brackets are not the only depth: `a + b + c` is parsed as `(a + b) + c`."""
    level = [tree]
    for _step in range(MOST_LEVELS):
        if not (level := [child for node in level for child in node.iter_expressions()]):
            return
    message = _("The expression is more than {limit} levels deep, counting each operator in a chain as one.")
    raise refuse(Code.TOO_LARGE, message.format(limit=MOST_LEVELS), _("Use IN for a long list of values."))
