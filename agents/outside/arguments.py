"""Fits a step's arguments to an outside tool's schema. The server checks the rest of it."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import JsonValue
from pydantic_core import from_json, to_jsonable_python

from agents.outside.form import Offer
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, refuse


def fitted(offer: Offer, given: Mapping[str, object]) -> dict[str, JsonValue]:
    """Templates give text, so "3" becomes 3 where the schema takes no text. Empty text leaves an option out."""
    schema = json.loads(offer.input_schema or "{}")
    properties, required = _part(schema, "properties", dict), _part(schema, "required", list)
    if unknown := [name for name in given if name not in properties and not schema.get("additionalProperties")]:
        message = _("The tool {tool} takes no argument named {names}.")
        raise refuse(Code.INVALID, message.format(tool=offer.name, names=listed(unknown)))
    kept = {name: value for name, value in given.items() if value != "" or name in required}
    return {name: _typed(value, _types(properties.get(name))) for name, value in kept.items()}


def _typed(value: object, types: list[object]) -> JsonValue:
    if isinstance(value, str) and types and "string" not in types:
        with suppress(ValueError):
            value = from_json(value, allow_inf_nan=False)
    plain: JsonValue = to_jsonable_python(value, serialize_unknown=True)
    return plain


def _types(schema: object) -> list[object]:
    """None where any choice leaves its type unsaid, as a reference does."""
    choices = _part(schema, "anyOf", list) or _part(schema, "oneOf", list) or [schema]
    said = [_part(choice, "type", list) or [_part(choice, "type", str)] for choice in choices]
    return [] if [""] in said else [name for names in said for name in names]


def _part(schema: object, key: str, kind: type) -> Any:
    """A server's schema can have any shape."""
    found = schema.get(key) if isinstance(schema, dict) else None
    return found if isinstance(found, kind) else kind()
