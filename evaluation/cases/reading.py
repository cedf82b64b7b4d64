"""Files of cases: one JSON object a line, or a sheet with the same keys as its headers."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from evaluation.cases.form import Case
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, did_you_mean, refuse
from metrics.validation.shape import shape_problems

MAX_MEGABYTES = 20
MOST_CASES = 10_000
MOST_PROBLEMS = 50


def read_cases(path: Path) -> list[Case]:
    """Every case, or a Refusal with the problems, each at its line."""
    cases: list[Case] = []
    problems: list[Problem] = []
    lines: dict[str, int] = {}
    for line, text in _lines(_content(path)):
        try:
            case = case_from(_object(text))
            if lines.setdefault(case.id, line) != line:
                message = _("The id {id} is already used on line {line}.").format(id=case.id, line=lines[case.id])
                raise refuse(Code.INVALID, message)
            cases.append(case)
        except Refusal as refusal:
            problems += (replace(problem, line=line) for problem in refusal.problems)
    if problems:
        raise Refusal(*problems[:MOST_PROBLEMS])
    if not 0 < len(cases) <= MOST_CASES:
        raise refuse(Code.INVALID, _("A file must hold from 1 to {most:,} cases.").format(most=MOST_CASES))
    return cases


def case_from(values: Mapping[str, object]) -> Case:
    if unknown := [key for key in values if key not in Case.model_fields]:
        message = _("A case has no {key}.")
        raise Refusal(
            *(Problem(Code.INVALID, message.format(key=key), did_you_mean(key, Case.model_fields)) for key in unknown)
        )
    try:
        return Case.model_validate({key: value for key, value in values.items() if value is not None})
    except ValidationError as error:
        own = [Problem(Code.INVALID, str(e["ctx"]["error"])) for e in error.errors() if e["type"] == "value_error"]
        raise Refusal(*(own or shape_problems(error))) from None


def _content(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(MAX_MEGABYTES * 2**20 + 1)
    except OSError as error:
        message = _("The file {path} cannot be read: {reason}.").format(path=path, reason=error.strerror)
        raise refuse(Code.NOT_FOUND, message) from None
    if len(content) > MAX_MEGABYTES * 2**20:
        raise refuse(Code.TOO_LARGE, _("A file of cases can be at most {limit} MB.").format(limit=MAX_MEGABYTES))
    return content


def _lines(content: bytes) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(content.decode("utf-8-sig").split("\n"), 1):
        if line.strip():
            yield number, line


def _object(text: str) -> dict[str, object]:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise refuse(Code.PARSE_ERROR, _("This is not a JSON object."), _("Write each case on one line."))
    return found
