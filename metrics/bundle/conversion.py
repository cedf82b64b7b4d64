"""From a document's nodes to plain data, with the schema saying what each piece of text is."""

from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin

from pydantic import BaseModel

from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Problem, did_you_mean
from metrics.bundle.document import Node
from metrics.bundle.scalars import typed_value
from metrics.definitions import Value


def to_data(node: Node, expected: Any, problems: list[Problem]) -> Any:
    """Unknown keys are left out and added to `problems`. Whatever else is amiss is passed on for pydantic to find."""
    if isinstance(node.value, list):
        item = _alternative(expected, tuple)
        return [to_data(child, get_args(item)[0] if item else None, problems) for child in node.value]
    if isinstance(node.value, dict):
        if model := _alternative(expected, BaseModel):
            return _fields(node.value, model, problems)
        return _mapping(node.value, _alternative(expected, dict), problems)
    if node.value and "\0" in node.value:
        problems.append(Problem(Code.INVALID, _("Text cannot hold the character NUL."), line=node.line))
    return typed_value(node.value) if node.value and node.is_plain and expected == Value else node.value


def _fields(nodes: dict[str, Node], model: type[BaseModel], problems: list[Problem]) -> dict[str, Any]:
    data, fields = {}, model.model_fields
    for key, node in nodes.items():
        if key not in fields:
            advice = did_you_mean(key, fields) or _("The keys here are: {keys}.").format(keys=listed(fields))
            if node.value is None:
                advice = _("Between braces a comma ends a value, so put quotes around text that holds one.")
            message = _("{key} is not a key that belongs here.").format(key=key)
            problems.append(Problem(Code.INVALID, message, advice, line=node.line_of(())))
        elif node.value not in (None, ""):
            data[key] = to_data(node, fields[key].annotation, problems)
    return data


def _mapping(nodes: dict[str, Node], expected: Any, problems: list[Problem]) -> dict[Any, Any]:
    key_type, value_type = get_args(expected) or (None, None)
    data = {}
    for text, node in nodes.items():
        key = to_data(node.key, key_type, problems) if node.key else text
        if key in data:  # such as 1 and 1.0
            message = _("{key} stands for the same value as an earlier key.").format(key=text)
            problems.append(Problem(Code.INVALID, message, line=node.line_of(())))
        data[key] = to_data(node, value_type, problems)
    return data


@cache
def _alternative(expected: Any, kind: type) -> Any:
    """`expected`, or the member of that union, which is of this kind; else None."""
    members = get_args(expected) if get_origin(expected) in (Union, UnionType) else (expected,)
    for member in members:
        origin = get_origin(member) or member
        if isinstance(origin, type) and issubclass(origin, kind):
            return member
    return None
