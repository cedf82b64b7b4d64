"""Registers tools, checks their arguments, and traces each call."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, get_type_hints

from django.contrib.auth.models import User
from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from agents.gateway import Gateway
from agents.outside.form import is_outside
from agents.releases.current import Published
from agents.tracing import span
from metadata.access.withholding import require_rows
from metadata.connectors import Cancel
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, did_you_mean, refuse

P = ParamSpec("P")
R = TypeVar("R")


class Scope(StrEnum):
    METADATA = "metadata"  # reads definitions and schemas, and does without rows where they are withheld
    QUERY = "query"  # reads the warehouse's rows


@dataclass(frozen=True, slots=True)
class ToolContext:
    """Whom a tool works for. It can see and do no more than they can."""

    user: User
    release: Published
    today: date | None = None
    cancel: Cancel | None = None
    gateway: Gateway | None = None  # for a search by meaning, where a model is routed


@dataclass(frozen=True)
class Tool:
    name: str
    scope: Scope
    function: Callable[..., Any]
    is_request: bool = False  # it spends the rate limit and keeps a trace by itself, so it is no step for a skill

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        _context, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid"), **fields)


_registry: dict[str, Tool] = {}
_shelves: list[Callable[[], Iterable[Tool]]] = []


def tools(*, outside: bool = False) -> Mapping[str, Tool]:
    """Our own, and if asked, those of outside servers that are picked now."""
    return {tool.name: tool for read in _shelves for tool in read()} | _registry if outside else _registry


def shelf(read: Callable[[], Iterable[Tool]]) -> Callable[[], Iterable[Tool]]:
    """Register where outside tools are read from. Any process may change them, so none is held."""
    _shelves.append(read)
    return read


def tool(
    scope: Scope, *, is_request: bool = False
) -> Callable[[Callable[Concatenate[ToolContext, P], R]], Callable[Concatenate[ToolContext, P], R]]:
    """Register a function under its own name. Code calls it directly, and others through `call_tool`."""

    def register(function: Callable[Concatenate[ToolContext, P], R]) -> Callable[Concatenate[ToolContext, P], R]:
        @wraps(function)
        def traced_call(context: ToolContext, /, *args: P.args, **kwargs: P.kwargs) -> R:
            with span(function.__name__, kind="tool"):
                return function(context, *args, **kwargs)

        if function.__name__ in _registry:
            raise ValueError(f"two tools are named {function.__name__}")
        _registry[function.__name__] = Tool(function.__name__, scope, traced_call, is_request)
        return traced_call

    return register


def call_tool(name: str, context: ToolContext, /, **arguments: object) -> Any:
    if (found := tools(outside=is_outside(name)).get(name)) is None:
        if is_outside(name):
            raise refuse(Code.NOT_FOUND, _("No outside tool named {name} is picked.").format(name=name))
        message = _("There is no tool named {name}.").format(name=name)
        raise refuse(Code.NOT_FOUND, message, did_you_mean(name, _registry))
    if found.scope is Scope.QUERY:
        require_rows()  # an outside tool's rows never pass the executor
    try:
        checked = found.arguments.model_validate(arguments)
    except ValidationError as invalid:
        problems = (
            Problem(Code.INVALID, f"{'.'.join(map(str, error['loc']))}: {error['msg']}", path=error["loc"])
            for error in invalid.errors()
        )
        raise Refusal(*problems) from None
    return found.function(context, **dict(checked))
