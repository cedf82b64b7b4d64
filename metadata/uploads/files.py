"""The rows of a CSV or Excel file, as text. A file is known by its content, whatever its name."""

import csv
import re
import zipfile
import zlib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from functools import partial
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, refuse
from metadata.uploads.spellings import BLANKS

MAX_MEGABYTES = 200
MAX_UNPACKED_MEGABYTES = 1000
MAX_CELLS = 30_000_000  # of a workbook, whose sheets are held in memory from their first cell to their last
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
DELIMITERS = ",;\t|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Row = tuple[int, list[str]]  # the number that a spreadsheet or an editor shows for it, and its cells


@dataclass(frozen=True, slots=True)
class Grid:
    rows: Callable[[], Iterator[Row]]
    height: int  # in rows, or about that
    sheet: str = ""  # empty for a CSV file
    delimiter: str = ""
    encoding: str = ""


def check_size(path: Path) -> None:
    try:
        with path.open("rb") as file:
            size = file.seek(0, 2)
    except OSError as error:
        message = _("The file {path} cannot be read: {reason}.").format(path=path, reason=error.strerror)
        raise refuse(Code.NOT_FOUND, message) from None
    if size > MAX_MEGABYTES * 2**20:
        raise too_large()


def too_large() -> Refusal:
    return refuse(Code.TOO_LARGE, _("A file can be at most {limit} MB.").format(limit=MAX_MEGABYTES))


def unreadable() -> Refusal:
    return refuse(Code.PARSE_ERROR, _("The file is neither Excel nor readable text."), _("Save it as UTF-8."))


def decoded(content: bytes) -> str:
    """The text of a whole file, with the line ends of Unix."""
    encoding = _encoding_of(content.splitlines(True), ENCODINGS)
    if encoding is None or "\0" in (text := content.decode(encoding, "replace")):
        raise refuse(Code.PARSE_ERROR, _("The file is not text."), _("Save it as UTF-8."))
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(lines: Iterable[bytes], candidates: list[str]) -> str | None:
    from charset_normalizer import from_bytes  # slow to import

    # Lines of plain ASCII would drown the few Chinese words of an English text, which then pass for Western letters.
    telling = b"".join(line for line in lines if not line.isascii())
    if telling.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "utf_16"
    if "utf_8" in candidates:
        with suppress(UnicodeError):  # the library would take a lone £ for a Chinese character
            telling.decode()
            return "utf_8"
    # The threshold lets text through however odd it looks: codes and symbols are usual in data.
    match = from_bytes(telling, cp_isolation=candidates, threshold=10).best()
    return match.encoding if match else None


def at_row(number: int, message: str, suggestion: str = "") -> Refusal:
    return Refusal(Problem(Code.INVALID, message, suggestion, line=number))


def read_grids(path: Path, encoding: str = "") -> list[Grid]:
    check_size(path)
    with path.open("rb") as file:
        start = file.read(4)
    if start in (b"SQLi", b"PAR1") or path.suffix == ".duckdb":
        raise refuse(Code.INVALID, _("This is not a CSV or Excel file."), _("Add a database by its URL."))
    if start == _ZIP:
        _check_unpacked(path)
    return _excel_grids(path) if start in (_ZIP, _OLD_EXCEL) else [_csv_grid(path, encoding)]


def _csv_grid(path: Path, chosen: str) -> Grid:
    with path.open("rb") as raw:
        found = _encoding_of(raw, [chosen] if chosen else ENCODINGS)
        raw.seek(0)
        height = sum(chunk.count(b"\n") for chunk in iter(partial(raw.read, 2**20), b"")) + 1
    if found is None:
        raise unreadable()
    encoding = "utf_8_sig" if found == "utf_8" else found
    with path.open(encoding=encoding, errors="replace") as file:
        start = list(islice((line for line in iter(partial(file.readline, 50_000), "") if line.strip()), 100))
    delimiter = max(DELIMITERS, key=partial(_regularity, start))
    return Grid(partial(_csv_rows, path, encoding, delimiter), height, "", delimiter, found)


def _regularity(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How many rows this delimiter splits alike, and into how many cells."""
    try:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return 0, 0
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _csv_rows(path: Path, encoding: str, delimiter: str) -> Iterator[Row]:
    with path.open(encoding=encoding) as file:
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        number = 1
        try:
            for cells in reader:
                yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            message = _("This row cannot be read as CSV ({reason}).").format(reason=error)
            raise at_row(number, message, _("Check that its quotation marks come in pairs.")) from None
        except UnicodeError:  # of a long file, only a part is looked at beforehand
            raise unreadable() from None


def _check_unpacked(path: Path) -> None:
    """A few kilobytes can unpack to gigabytes, or put one cell in the far corner of a sheet."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
                message = _("Unpacked, the workbook is larger than {limit:,} MB.").format(limit=MAX_UNPACKED_MEGABYTES)
                raise refuse(Code.TOO_LARGE, message, _("Save each sheet as CSV."))
            if "xl/workbook.xml" not in archive.namelist():
                raise _not_a_workbook()
            # Reading an entry also proves its stated size.
            if sum(_extent(archive, entry) for entry in archive.infolist()) > MAX_CELLS:
                message = _("The sheets span more than {limit:,} cells.").format(limit=MAX_CELLS)
                raise refuse(Code.TOO_LARGE, message, _("Delete stray cells, or save each sheet as CSV."))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise _not_a_workbook() from None


def _extent(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> int:
    width = height = 0
    with archive.open(entry) as part:
        tail = b""
        while chunk := part.read(2**20):
            # Cells that are only formatted close themselves, and take no room.
            if cells := re.findall(rb"""\sr=["']([A-Za-z]{1,4})(\d{1,10})["'][^>/]*>""", tail + chunk):
                letters, numbers = zip(*cells, strict=True)
                width = max(width, *map(_column_number, set(letters)))
                height = max(height, *map(int, set(numbers)))
            tail = chunk[-200:]
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _excel_grids(path: Path) -> list[Grid]:
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        shown = (s for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
        names = [sheet.name for sheet in shown if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=True) for name in names]
    except CalamineError:
        raise _not_a_workbook() from None
    return [Grid(partial(_excel_rows, sheet), sheet.total_height + 1, sheet.name) for sheet in sheets if sheet.height]


def _excel_rows(sheet: CalamineSheet) -> Iterator[Row]:
    """A label that is merged over several rows belongs to each. A number would then count several times."""
    left = sheet.start[1] if sheet.start else 0
    merged = defaultdict(list)
    for (top, column), (bottom, _right) in sheet.merged_cell_ranges or ():
        merged[top].append((column - left, bottom))
    labels: dict[int, tuple[str, int]] = {}  # by column, each with its last row
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for index, row in enumerate(rows):
        cells = list(map(_text, row))
        for column, bottom in merged.get(index, ()):
            if 0 <= column < len(row) and isinstance(row[column], str | date):
                labels[column] = cells[column], bottom
        for column, (label, bottom) in labels.items():
            if index <= bottom:
                cells[column] = label
        yield index + 1, cells


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that Excel itself shows
    if isinstance(cell, CellError):  # taken for empty, an amount that shows #REF! would be missing from every sum
        return "" if cell.value in BLANKS else cell.value
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat() if isinstance(cell, date | time) else str(cell).replace("\r\n", "\n")


def _not_a_workbook() -> Refusal:
    message = _("The file is not an Excel workbook, or it is damaged or has a password.")
    return refuse(Code.PARSE_ERROR, message, _("Save it again as .xlsx or CSV."))
