"""Files of cases: one JSON object a line, or a sheet with the same keys as its headers."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from evaluation.cases.form import Case
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, did_you_mean, refuse
from metadata.uploads.files import check_size, decoded
from metadata.uploads.sheets import read_sheets
from metadata.uploads.spellings import sure_day
from metrics.validation.shape import shape_problems

MOST_CASES = 10_000
MOST_PROBLEMS = 50
_LISTS = {"turns": "\n", "tags": "[\n,，、]", "calibers": "[\n,，、]"}  # what parts the items of a cell
_CHOICES = ("expect", "intent", "difficulty")

Values = Mapping[str, object]
Entry = tuple[str, int, Callable[[], Values]]  # its sheet if there are several, its line, and how to read it


def read_cases(path: Path) -> list[Case]:
    """Every case, or a Refusal with the problems, each at its line."""
    cases: dict[str, Case] = {}
    problems: list[Problem] = []
    for sheet, line, read in _entries(path.expanduser()):
        try:
            case = case_from(read())
            if cases.setdefault(case.id, case) is not case:
                raise refuse(Code.INVALID, _("An earlier case already has the id {id}.").format(id=case.id))
        except Refusal as refusal:
            place = f"[{sheet}] " if sheet else ""
            problems += (replace(each, line=line, message=place + each.message) for each in refusal.problems)
        if len(problems) >= MOST_PROBLEMS or len(cases) > MOST_CASES:
            break
    if problems:
        raise Refusal(*problems)
    if not 0 < len(cases) <= MOST_CASES:
        raise refuse(Code.INVALID, _("A file must hold from 1 to {most:,} cases.").format(most=MOST_CASES))
    return list(cases.values())


def case_from(values: Values) -> Case:
    if unknown := [key for key in values if key not in Case.model_fields]:
        message = _("{key} is not a key that belongs here.")
        raise Refusal(
            *(Problem(Code.INVALID, message.format(key=key), did_you_mean(key, Case.model_fields)) for key in unknown)
        )
    try:
        return Case.model_validate({key: value for key, value in values.items() if value is not None})
    except ValidationError as error:
        own = [Problem(Code.INVALID, str(e["ctx"]["error"])) for e in error.errors() if e["type"] == "value_error"]
        raise Refusal(*(own or shape_problems(error))) from None


def _entries(path: Path) -> Iterator[Entry]:
    check_size(path)
    with path.open("rb") as file:
        is_json = file.read(1000).removeprefix(BOM_UTF8).lstrip().startswith((b"{", b"["))
    return _json_lines(path) if is_json or path.suffix == ".jsonl" else _sheet_rows(path)


def _json_lines(path: Path) -> Iterator[Entry]:
    lines = enumerate(decoded(path.read_bytes()).split("\n"), 1)
    return (("", number, partial(_from_line, line)) for number, line in lines if line.strip())


def _from_line(line: str) -> Values:
    values = _json(line)
    if not isinstance(values, dict):
        raise refuse(Code.PARSE_ERROR, _("This is not a JSON object."), _("Write each case on one line, in UTF-8."))
    return values


def _sheet_rows(path: Path) -> Iterator[Entry]:
    """Sheets without the headers, such as one of notes, are passed over."""
    sheets = [sheet for sheet in read_sheets(path) if {"id", "turns"} & set(map(str.lower, sheet.columns))]
    if not sheets:
        raise refuse(Code.INVALID, _("No sheet has the headers of cases: id, turns, today and what is expected."))
    for sheet in sheets:
        name, keys = sheet.grid.sheet if sheets[1:] else "", [column.lower() for column in sheet.columns]
        for number, cells in sheet.rows():
            yield name, number, partial(_from_cells, dict(zip(keys, cells, strict=True)))


def _from_cells(cells: Mapping[str, str]) -> Values:
    values: dict[str, object] = {}
    for key, text in ((key, text) for key, text in cells.items() if text):
        if "\0" in text:
            raise refuse(Code.INVALID, _("{key} is not valid.").format(key=key))
        if key in ("user", "rows"):
            values[key] = _json(text)
            if values[key] is None:
                raise refuse(Code.PARSE_ERROR, _("{key} must be written as JSON.").format(key=key))
        elif key in _LISTS:
            written = _json(text)
            items = [item for item in re.split(_LISTS[key], text) if item.strip()]
            values[key] = written if isinstance(written, list) else items
        elif key == "today":
            values[key] = sure_day(text) or text
        else:
            values[key] = text.lower() if key in _CHOICES else text
    return values


def _json(text: str) -> object:
    """None where it is not JSON, or holds what no database can store."""
    try:
        value = json.loads(text, parse_float=_number)
        stored = json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return None
    return None if b"\\u0000" in stored else value


def _number(digits: str) -> float | str:
    """An amount with more digits than a float holds keeps them all, and is compared exactly."""
    is_kept = "e" in digits.lower() or Decimal(repr(float(digits))) == Decimal(digits)
    return float(digits) if is_kept else digits
