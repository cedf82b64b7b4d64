"""Jinja with conditions, loops and a few filters. A template reads its values, and can do nothing else."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from itertools import count
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError, TemplateSyntaxError, meta, nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, refuse

MOST_SOURCE = 20_000
MOST_OUTPUT = 500_000
MOST_TURNS = 100_000  # of all loops together

# Nothing here can bind a name to something larger, so no text can be made to double and double again.
_NODES = (
    *(nodes.Output, nodes.If, nodes.For, nodes.Name, nodes.Literal, nodes.Getattr, nodes.Getitem, nodes.Slice),
    *(nodes.Filter, nodes.Test, nodes.Keyword, nodes.Pair, nodes.CondExpr, nodes.Compare, nodes.Operand),
    *(nodes.And, nodes.Or, nodes.Not, nodes.Neg),
)
_METHODS = ("items", "keys", "values")
_FILTERS = (
    *("default", "first", "last", "length", "list", "lower", "upper", "trim", "sort", "unique", "items"),
    *("map", "select", "reject", "selectattr", "rejectattr"),
)
_turns: ContextVar[Iterator[int]] = ContextVar("turns")


def fill(source: str, values: Mapping[str, object]) -> str:
    _turns.set(count())
    pieces, size = [], 0
    with _explaining():
        for piece in _compiled(source).generate(values):
            _within(size := size + len(piece))
            pieces.append(piece)
    return "".join(pieces).strip()


def names_in(source: str) -> set[str]:
    """The values that a template reads. A Refusal if it is not one that may run."""
    with _explaining():
        _compiled(source)
        return meta.find_undeclared_variables(_SANDBOX.parse(source))


@lru_cache(maxsize=256)
def _compiled(source: str) -> Template:
    if len(source) > MOST_SOURCE:
        raise refuse(Code.TOO_LARGE, _("A template holds at most {count:,} characters.").format(count=MOST_SOURCE))
    tree = _SANDBOX.parse(source)
    for node in list(tree.find_all(nodes.Node)):
        if not _is_allowed(node):
            message = _("A template may use only values, conditions, loops and simple filters.")
            raise Refusal(Problem(Code.INVALID, message, line=node.lineno))
        if isinstance(node, nodes.For):
            node.iter = nodes.Filter(node.iter, "counted", [], [], None, None, lineno=node.lineno)
    tree.set_environment(_SANDBOX)
    return _SANDBOX.from_string(tree)


def _is_allowed(node: nodes.Node) -> bool:
    match node:
        case nodes.Call(node=nodes.Getattr(attr=method), args=[], kwargs=[]):
            return method in _METHODS
        case nodes.Getattr(attr=name) if name.startswith("_"):
            return False
        case nodes.Filter(name=name):
            return name in _SANDBOX.filters
    return isinstance(node, _NODES)


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except (TemplateError, TypeError, ValueError, RecursionError, SyntaxError) as error:
        message = _("The template does not work: {reason}").format(reason=error)
        line = error.lineno if isinstance(error, TemplateSyntaxError) else None
        raise Refusal(Problem(Code.INVALID, message, line=line)) from None


def _within(size: int) -> None:
    if size > MOST_OUTPUT:
        raise refuse(Code.TOO_LARGE, _("The template gives more than {count:,} characters.").format(count=MOST_OUTPUT))


def _counted(items: Iterable[object]) -> Iterator[object]:
    for item in items:
        if next(_turns.get()) >= MOST_TURNS:
            raise refuse(Code.TOO_LARGE, _("The template loops more than {count:,} times.").format(count=MOST_TURNS))
        yield item


def _join(items: Iterable[object], separator: str = "") -> str:
    texts = [str(item) for item in items]
    _within(sum(len(text) + len(separator) for text in texts))
    return str(separator).join(texts)


def _json(value: object) -> str:
    """Jinja's own is made for HTML, and would escape Chinese and quotes."""
    _within(len(text := json.dumps(value, ensure_ascii=False, default=str)))
    return text


class _Sandbox(ImmutableSandboxedEnvironment):
    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not isinstance(getattr(function, "__self__", None), Mapping):
            raise TypeError(_("Only a mapping has items, keys and values."))
        return super().call(context, function)


_SANDBOX = _Sandbox(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, optimized=False)
_SANDBOX.globals.clear()
_SANDBOX.filters = {name: _SANDBOX.filters[name] for name in _FILTERS}
_SANDBOX.filters.update(join=_join, tojson=_json, counted=_counted)
