"""A user's attributes as SQL literals, in the type of the column that a rule compares them with."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime

import yaml
from sqlglot import exp

from metadata.catalog import Kind
from metadata.language import gettext as _

MARKER = "ATTRIBUTE"
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


class Unusable(Exception):
    """The user lacks an attribute, or it does not fit its column. The message says which."""


def markers(condition: exp.Expr) -> list[exp.Anonymous]:
    return [call for call in condition.find_all(exp.Anonymous) if call.name.upper() == MARKER]


def bind(condition: exp.Expr, attributes: Mapping[str, str]) -> None:
    """region IN (ATTRIBUTE('regions', 'text'))  ->  region IN ('east', 'south')"""
    for marker in markers(condition):
        name, kind = (argument.name for argument in marker.expressions)
        text = attributes.get(name, "").strip()
        is_list = isinstance(marker.parent, exp.In) and marker.arg_key == "expressions"
        values = _items(text) if is_list else [text]
        if not text or not values:
            raise Unusable(
                _("A row rule shows you no rows, because your account has no value for {name}.").format(name=name)
            )
        try:
            literals = [_literal(value, Kind(kind)) for value in values]
        except (ValueError, KeyError):
            message = _("A row rule shows you no rows, because your account's {name} does not fit its column's type.")
            raise Unusable(message.format(name=name)) from None
        marker.replace(literals if is_list else literals[0])


def _items(text: str) -> list[str]:
    """A list is values between commas, in brackets and quotes or not."""
    if text.startswith("["):
        with suppress(yaml.YAMLError):
            return [str(item) for item in yaml.load(text, yaml.BaseLoader)]
    return [item.strip() for item in re.split("[,，、]", text) if item.strip()]


def _literal(value: str, kind: Kind) -> exp.Expr:
    if kind.is_number:
        if not re.fullmatch(r"-?[0-9]+" if kind is Kind.INTEGER else r"-?[0-9]+(\.[0-9]+)?", value):
            raise ValueError(value)
        return exp.Literal.number(value)
    if kind is Kind.BOOLEAN:
        return exp.Boolean(this=_TRUTH[value.lower()])
    if kind.is_time:
        value = str(date.fromisoformat(value) if kind is Kind.DATE else datetime.fromisoformat(value))
    return exp.Literal.string(value)
