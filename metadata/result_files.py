"""A query's rows as a CSV or Excel file, a row in memory at a time. Excel reads back each cell as it was."""

import csv
import io
import json
import math
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal, NamedTuple

from metadata.cells import to_json
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.spreadsheets import guarded

Style = Literal["plain", "count", "amount", "percent", "month", "year"]

_NUMBERS = (int, float, Decimal)
_EXCEL_DIGITS = 15
_LONGEST_CELL = 32_767
_FIRST_DAY = (1900, 3)  # Excel has no earlier dates, or has them wrong
# Text that Excel, opening a CSV file, would turn into another number or into a date: 007, 1.50, 1E5, 3-4.
_RETYPED = re.compile(r"0\d+|\d{12,}(\.\d+)?|\d+\.(\d*0|\d{12,})|\d+[eE][+-]?\d+|\d{1,2}[-/]\d{1,2}")
_FORMATS = {
    "plain": "General",
    "whole": "0",
    "count": "#,##0",
    "amount": "#,##0.00##",
    "percent": "0.00%",
    "text": "@",
    "year": "yyyy",
    "month": "yyyy-mm",
    "day": "yyyy-mm-dd",
    "moment": "yyyy-mm-dd hh:mm:ss",
}


class Heading(NamedTuple):
    text: str
    style: Style = "plain"


def write_csv(file: IO[bytes], headings: Sequence[Heading], rows: Iterable[Sequence[object]]) -> None:
    """With a byte-order mark. CSV has no types, so what must stay text has an apostrophe before it."""
    file.write(BOM_UTF8)
    writer = csv.writer(text := io.TextIOWrapper(file, "utf-8", newline=""))
    writer.writerow(guarded(heading.text) for heading in headings)
    styles = [heading.style for heading in headings]
    writer.writerows(map(_csv_cell, row, styles) for row in rows)
    text.detach()  # which flushes it, and leaves the file open


def write_excel(
    file: IO[bytes],
    headings: Sequence[Heading],
    rows: Iterable[Sequence[object]],
    origin: Sequence[tuple[str, str]],
    sheet_names: tuple[str, str],
) -> None:
    """`origin` fills a second sheet, with a name and a text on each row."""
    from xlsxwriter import Workbook  # slow to import

    with TemporaryDirectory() as folder, Workbook(file, {"constant_memory": True, "tmpdir": folder}) as book:
        formats = {name: book.add_format({"num_format": code}) for name, code in _FORMATS.items()}
        bold = book.add_format({"num_format": "@", "bold": True, "valign": "top"})
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        sheet, about = map(book.add_worksheet, sheet_names)
        sheet.freeze_panes(1, 0)
        for at, heading in enumerate(headings):
            sheet.set_column(at, at, min(max(20, len(heading.text.encode())), 50))
            _write_text(sheet, 0, at, heading.text, bold)
        for number, row in enumerate(rows, 1):
            for at, cell in enumerate(row):
                if cell is not None:
                    _write_cell(sheet, number, at, cell, headings[at].style, formats)
        about.set_column(0, 0, 18)
        about.set_column(1, 1, 110)
        pieces = ((name, text[at : at + _LONGEST_CELL]) for name, text in origin for at in _starts(text))
        for number, (name, text) in enumerate(pieces):
            _write_text(about, number, 0, name, bold)
            _write_text(about, number, 1, text, wrapped)


def _starts(text: str) -> range:
    return range(0, len(text), _LONGEST_CELL)


def _csv_cell(cell: object, style: Style) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, _NUMBERS):
        text = _text(cell)
        return f"'{text}" if _RETYPED.fullmatch(text) else guarded(text)
    if not _is_held_exactly(cell, style):
        return f"'{_text(cell)}"
    if style != "percent":
        return _text(cell)
    sign, digits, exponent = Decimal(str(cell)).as_tuple()
    return f"{Decimal((sign, digits, int(exponent) + 2)):f}%"


def _write_cell(sheet: Any, row: int, column: int, cell: object, style: Style, formats: dict[str, Any]) -> None:
    if isinstance(cell, _NUMBERS) and _is_held_exactly(cell, style):
        is_id = style == "plain" and isinstance(cell, int)  # General would show a long one as 1.2E+11
        sheet.write_number(row, column, cell, formats["whole" if is_id else style])
    elif isinstance(cell, date) and _is_excel_date(cell):
        plain = "moment" if isinstance(cell, datetime) else "day"
        sheet.write_datetime(row, column, cell, formats[style if style in ("month", "year") else plain])
    else:
        _write_text(sheet, row, column, _text(cell), formats["text"])


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if len(text) > _LONGEST_CELL:
        message = _("A cell has more than the {most:,} characters that Excel allows.").format(most=_LONGEST_CELL)
        raise refuse(Code.TOO_LARGE, message, _("Export it as CSV."))
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _is_held_exactly(number: int | float | Decimal, style: Style) -> bool:
    """A float is what Excel holds, and the digits of a rate are only as many as its division was given."""
    if len(text := str(number)) <= _EXCEL_DIGITS and text[-1].isdigit() and "E" not in text:  # nearly all, and quickly
        return True
    if isinstance(number, int):
        return len(str(abs(number))) <= _EXCEL_DIGITS
    if not math.isfinite(number):
        return False
    if isinstance(number, float) or style == "percent":
        return True
    return len(f"{number:f}".replace(".", "").strip("-0")) <= _EXCEL_DIGITS


def _is_excel_date(day: date) -> bool:
    has_more = isinstance(day, datetime) and (day.tzinfo or day.microsecond)
    return (day.year, day.month) >= _FIRST_DAY and not has_more


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ")
    value = to_json(cell)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
