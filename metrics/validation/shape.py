"""Pydantic's findings about keys and types, as problems in the reader's language."""

import re

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Problem, did_you_mean
from metrics.validation.names import invalid

# Pydantic names the alternatives of a union in an error's location.
_ALTERNATIVE = re.compile(r"(literal|tuple)\[.*\]")
_SCALARS = {("bool", "bool_type"), ("int", "int_type"), ("float", "float_type"), ("str", "string_type")}


def shape_problems(error: ValidationError) -> list[Problem]:
    """One problem for each place, and none for a list that is only short because its items were refused."""
    found: dict[tuple[str | int, ...], Problem] = {}
    for details in error.errors(include_url=False):
        path = tuple(step for step in details["loc"] if not _ALTERNATIVE.fullmatch(str(step)))
        if (path[-1], details["type"]) in _SCALARS:
            path, details["type"] = path[:-1], "scalar"
        key = next((step for step in reversed(path) if isinstance(step, str)), "")
        found.setdefault(path, invalid(path, *_describe(details, key)))
    enclosing = {path[:length] for path in found for length in range(len(path))}
    return [problem for path, problem in found.items() if path not in enclosing]


def _describe(details: ErrorDetails, key: str) -> tuple[str, str]:
    kind, given, context = details["type"], details["input"], details.get("ctx", {})
    advice = ""
    if kind in ("literal_error", "enum"):
        choices = re.findall(r"'([^']*)'", context["expected"])
        context = {"choices": listed(choices)}
        advice = did_you_mean(given, choices) if isinstance(given, str) else ""
        if _ALTERNATIVE.fullmatch(str(details["loc"][-1])):
            kind = "word_or_list"
    if given is None:
        return _("{key} has an empty item.").format(key=key), _("If the word null is meant, put quotes around it.")
    if kind == "missing" and isinstance(details["loc"][-1], int):
        kind = "too_long"
    return _message(kind).format(key=key, **context), advice


def _message(kind: str) -> str:
    match kind:
        case "missing":
            return _("{key} is missing.")
        case "literal_error" | "enum":
            return _("{key} must be one of: {choices}.")
        case "word_or_list":
            return _("{key} must be {choices}, or a list written like [a, b].")
        case "too_short" | "string_too_short":
            return _("{key} must not be empty.")
        case "too_long":
            return _("{key} takes exactly two items: the start and the end.")
        case "string_too_long":
            return _("{key} must be at most {max_length} characters long.")
        case "greater_than_equal":
            return _("{key} must be at least {ge}.")
        case "less_than_equal":
            return _("{key} must be at most {le}.")
    return {
        "string": _("{key} must be text. Put quotes around text that starts with a bracket or holds a colon."),
        "scalar": _("{key} must be single values, written like [a, b]."),
        "int": _("{key} must be a whole number."),
        "bool": _("{key} must be true or false."),
        "date": _("{key} must be a date, written like 2026-05-13."),
        "tuple": _("{key} must be a list, written like [a, b]."),
        "dict": _("{key} must hold keys with values, written like {{a: b}}."),
        "model": _("{key} must hold keys with values, written like {{a: b}}."),
    }.get(kind.partition("_")[0], _("{key} is not valid."))
