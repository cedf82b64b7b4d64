"""A result's schema, cut down to names and types. A client may hand the whole listing to its model on every turn.

{"$ref": "#/$defs/Days"} -> {"type": "object", "properties": {"start": {"type": "string"}, "end": {"type": "string"}}}
"""

from typing import Any

Schema = dict[str, Any]
MOST_CHOICES = 5  # a longer enum is left out


def outline(schema: Schema, levels: int) -> Schema:
    """Whatever fits the schema fits this. Objects below so many `levels` are not described."""
    return _outline(schema, schema.get("$defs", {}), levels)


def _outline(schema: Schema, named: Schema, levels: int) -> Schema:
    if "$ref" in schema:
        return _outline(named[schema["$ref"].rpartition("/")[2]], named, levels)
    if "anyOf" in schema:
        return {"anyOf": [_outline(choice, named, levels) for choice in schema["anyOf"]]}
    kept = {"type": schema["type"]} if "type" in schema else {}
    if 0 < len(schema.get("enum", ())) <= MOST_CHOICES:
        kept["enum"] = schema["enum"]
    if levels and "items" in schema:
        kept["items"] = _outline(schema["items"], named, levels)
    if levels and "properties" in schema:
        kept["properties"] = {name: _outline(each, named, levels - 1) for name, each in schema["properties"].items()}
    return kept
