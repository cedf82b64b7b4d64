import csv
from datetime import UTC, date, datetime
from decimal import Decimal
from io import BytesIO, StringIO

import pytest
from python_calamine import CalamineWorkbook

from metadata.problems import Refusal
from metadata.result_files import Heading, write_csv, write_excel

# A cell and its column's style, then what Excel holds and what the CSV file says.
CELLS = [
    ("=1+1", "plain", "=1+1", "'=1+1"),
    ("00731", "plain", "00731", "'00731"),
    ("731", "plain", "731", "731"),
    ("3-4", "plain", "3-4", "'3-4"),
    ('𠮷野家, "Xi\'an"', "plain", '𠮷野家, "Xi\'an"', '𠮷野家, "Xi\'an"'),
    ("<r><t>x</t></r>", "plain", "<r><t>x</t></r>", "<r><t>x</t></r>"),
    (9007199254740993, "count", "9007199254740993", "'9007199254740993"),
    (999999999999999, "count", 999999999999999, "999999999999999"),
    (Decimal("12345678901234567.89"), "amount", "12345678901234567.89", "'12345678901234567.89"),
    (Decimal("-63.7500000000000000"), "amount", -63.75, "-63.7500000000000000"),
    (4.5e30, "amount", 4.5e30, "4.5e+30"),
    (float("nan"), "amount", "NaN", "'NaN"),
    (0.07, "percent", 0.07, "7%"),
    (Decimal("-0.1255"), "percent", -0.1255, "-12.55%"),
    (date(2026, 4, 1), "month", date(2026, 4, 1), "2026-04-01"),
    (date(1899, 1, 1), "plain", "1899-01-01", "1899-01-01"),
    (datetime(2026, 4, 1, 8, 30), "plain", datetime(2026, 4, 1, 8, 30), "2026-04-01 08:30:00"),
    (datetime(2026, 4, 1, tzinfo=UTC), "plain", "2026-04-01 00:00:00+00:00", "2026-04-01 00:00:00+00:00"),
    (None, "amount", "", ""),
]
ROW, STYLES, IN_EXCEL, IN_CSV = map(list, zip(*CELLS, strict=True))
HEADINGS = [Heading("=金额", style) for style in STYLES]


def test_excel_holds_each_cell_as_it_was():
    write_excel(file := BytesIO(), HEADINGS, [ROW], [("SQL", "x" * 40_000)], ("结果", "来源"))
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    assert book.get_sheet_by_name("结果", load_merged_cells=False).to_python() == [["=金额"] * len(ROW), IN_EXCEL]
    assert (
        "".join(text for _name, text in book.get_sheet_by_name("来源", load_merged_cells=False).to_python())
        == "x" * 40_000
    )


def test_csv_marks_what_excel_would_change():
    write_csv(file := BytesIO(), HEADINGS, [ROW])
    text = file.getvalue().decode()
    assert text[0] == "\ufeff"
    assert list(csv.reader(StringIO(text[1:]))) == [["'=金额"] * len(ROW), IN_CSV]


def test_a_cell_that_excel_would_cut_is_refused():
    write_excel(BytesIO(), HEADINGS[:1], [["x" * 32_767]], [], ("a", "b"))
    with pytest.raises(Refusal, match="32,767 characters"):
        write_excel(BytesIO(), HEADINGS[:1], [["x" * 32_768]], [], ("a", "b"))
