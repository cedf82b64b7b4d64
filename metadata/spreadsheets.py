"""Rows of text as a CSV or Excel file in which no cell becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# A leading apostrophe is guarded too, so that `unguarded` is exact.
_RISKY = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def csv_file(rows: Iterable[Sequence[str]]) -> bytes:
    """With a byte-order mark, without which Chinese Excel would read it as GBK."""
    text = io.StringIO()
    csv.writer(text).writerows(map(guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def guarded(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) else cell


def unguarded(cell: str) -> str:
    """A CSV cell without the apostrophe that `csv_file` put before it."""
    return cell.removeprefix("'") if _RISKY.match(cell) else cell


def excel_file(rows: Iterable[Sequence[str]], sheet_name: str) -> bytes:
    """Whole columns are formatted as text, so that what people type into them stays text too."""
    from xlsxwriter import Workbook  # slow to import

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        text = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        heading = workbook.add_format({"num_format": "@", "bold": True, "bottom": 1})
        sheet = workbook.add_worksheet(sheet_name)
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            if not number:
                sheet.set_column(0, len(row) - 1, 24, text)
            for at, cell in enumerate(row):
                if cell:
                    sheet.write_string(number, at, cell, text if number else heading)
    return content.getvalue()
