"""Registers tools, checks their arguments, and traces each call."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, get_type_hints

from django.contrib.auth.models import User
from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from agents.gateway import Gateway
from agents.releases import Published
from agents.tracing import span
from metadata.connectors import Cancel
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, did_you_mean, refuse

P = ParamSpec("P")
R = TypeVar("R")


class Scope(StrEnum):
    METADATA = "metadata"  # reads definitions and schemas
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


def tools() -> Mapping[str, Tool]:
    return _registry


def tool(
    scope: Scope,
) -> Callable[[Callable[Concatenate[ToolContext, P], R]], Callable[Concatenate[ToolContext, P], R]]:
    """Register a function under its own name. Code calls it directly, and others through `call_tool`."""

    def register(function: Callable[Concatenate[ToolContext, P], R]) -> Callable[Concatenate[ToolContext, P], R]:
        @wraps(function)
        def traced_call(context: ToolContext, /, *args: P.args, **kwargs: P.kwargs) -> R:
            with span(function.__name__, kind="tool"):
                return function(context, *args, **kwargs)

        if function.__name__ in _registry:
            raise ValueError(f"two tools are named {function.__name__}")
        _registry[function.__name__] = Tool(function.__name__, scope, traced_call)
        return traced_call

    return register


def call_tool(name: str, context: ToolContext, /, **arguments: object) -> Any:
    if name not in _registry:
        message = _("There is no tool named {name}.").format(name=name)
        raise refuse(Code.NOT_FOUND, message, did_you_mean(name, _registry))
    try:
        checked = _registry[name].arguments.model_validate(arguments)
    except ValidationError as invalid:
        problems = (
            Problem(Code.INVALID, f"{'.'.join(map(str, error['loc']))}: {error['msg']}", path=error["loc"])
            for error in invalid.errors()
        )
        raise Refusal(*problems) from None
    return _registry[name].function(context, **dict(checked))
