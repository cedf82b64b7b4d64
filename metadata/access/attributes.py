"""A user's attributes as SQL literals, in the type of the column that a rule compares them with."""

import json
import re
from collections.abc import Mapping
from datetime import date, datetime

from sqlglot import exp

from metadata.catalog import Kind
from metadata.language import gettext as _

MARKER = "ATTRIBUTE"
TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_ITEM = re.compile(
    r"""[\s,，、]*(?:("(?:[^"\\]|\\.)*")|'([^']*)'|“([^”]*)”|([^\s,，、"'“\[][^,，、]*))\s*(?:[,，、][\s,，、]*|$)"""
)


class Unusable(Exception):
    """The user lacks an attribute, or it does not fit its column. The message says which."""


def markers(condition: exp.Expr) -> list[exp.Anonymous]:
    return [call for call in condition.find_all(exp.Anonymous) if call.name.upper() == MARKER]


def bind(condition: exp.Expr, attributes: Mapping[str, str]) -> None:
    """region IN (ATTRIBUTE('regions', 'text'))  ->  region IN ('east', 'south')"""
    for marker in markers(condition):
        name, kind = (argument.name for argument in marker.expressions)
        is_list = isinstance(marker.parent, exp.In) and marker.arg_key == "expressions"
        values = _values(name, attributes.get(name, "").strip(), is_list)
        try:
            literals = [_literal(value, Kind(kind)) for value in values]
        except (ValueError, KeyError):
            message = _("A row rule shows you no rows, because your account's {name} does not fit its column's type.")
            raise Unusable(message.format(name=name)) from None
        marker.replace(literals if is_list else literals[0])


def list_items(text: str) -> list[str]:
    """a,b  or  ["a", "b"]  or  ['a', 'b']. A bracket or a quote that is left open is a ValueError."""
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1].strip()
    items, position = [], 0
    while position < len(text):
        if not (match := _ITEM.match(text, position)):
            raise ValueError(text)
        escaped, single, curly, bare = match.groups("")
        items.append(json.loads(escaped) if escaped else single or curly or bare.strip())
        position = match.end()
    return items


def _values(name: str, text: str, is_list: bool) -> list[str]:
    try:
        values = list_items(text) if is_list or text.startswith("[") else [text]
    except ValueError:
        message = _("A row rule shows you no rows, because your account's {name} is not a well-formed list.")
        raise Unusable(message.format(name=name)) from None
    if not any(values):
        message = _("A row rule shows you no rows, because your account has no value for {name}.")
        raise Unusable(message.format(name=name))
    if len(values) > 1 and not is_list:
        message = _("A row rule shows you no rows, because it takes one {name} and your account has several.")
        raise Unusable(message.format(name=name))
    return values


def _literal(value: str, kind: Kind) -> exp.Expr:
    if kind.is_number:
        if not re.fullmatch(r"-?[0-9]+" if kind is Kind.INTEGER else r"-?[0-9]+(\.[0-9]+)?", value):
            raise ValueError(value)
        return exp.Literal.number(value)
    if kind is Kind.BOOLEAN:
        return exp.Boolean(this=TRUTHS[value.lower()])
    if kind.is_time:
        value = str(date.fromisoformat(value) if kind is Kind.DATE else datetime.fromisoformat(value))
    return exp.Literal.string(value)
