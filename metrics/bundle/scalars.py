"""Stored values as people type them, in a bundle or in the admin."""

import re

from metrics.definitions import Value


def typed_value(text: str) -> Value:
    """A number or boolean only where that loses nothing: 7, 1.5 and true, but not 007, 1.10, 12:30 or NO."""
    if text in ("true", "false"):
        return text == "true"
    if re.fullmatch(r"0|-?[1-9][0-9]{0,38}", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?", text) and repr(float(text)) == text:
        return float(text)
    return text


def value_text(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
