"""The table within a grid: its header, below any title, and its rows, without blanks, totals and footnotes."""

import math
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, dropwhile, islice
from pathlib import Path
from statistics import median_high

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.uploads.files import Grid, Row, at_row, read_grids, unreadable
from metadata.uploads.spellings import BLANKS

MAX_COLUMNS = 1000
NOTE_ROWS = 5
LONGEST_NAME = 120
_SUBTOTALS = {"合计", "总计", "小计", "合計", "總計", "小計", "subtotal", "grandtotal"}
_TOTALS = {*_SUBTOTALS, "total", "totals", "sum", "汇总"}  # these could also be names, except in the last row
_GROUP_TOTAL = re.compile("(.+?)([合总小總][计計]|汇总|subtotal|total)")
_ROWS_IN_A_SUM = 1000
_NO_FIGURE = re.compile(r"[^\W\d元]|\d-\d")
_LAST_LETTERS = frozenset("计計总lLsSmM:：")  # spares most rows a closer look


@dataclass(frozen=True, slots=True)
class Sheet:
    grid: Grid
    header_row: int
    header: list[str]  # as written
    left_out: dict[int, str] = field(default_factory=dict)  # totals and footnotes that `rows` has met

    @property
    def columns(self) -> list[str]:
        return unique_names([name or f"column_{at}" for at, name in enumerate(self.header, 1)])

    def rows(self) -> Iterator[Row]:
        """Each has one stripped cell for each column."""
        header, width, last = self.header, len(self.header), self.header_row
        held: list[Row] = []
        above: deque[list[str]] = deque([[]], maxlen=_ROWS_IN_A_SUM)
        blanks = BLANKS if width > 1 else {""}
        for number, written in dropwhile(lambda row: row[0] <= self.header_row, self.grid.rows()):
            cells = list(map(str.strip, written))
            if blanks.issuperset(cells) or cells == header:
                continue
            is_apart, last = number > last + 1 or len(cells) == 1 or held, number
            is_remark = is_apart and width > 2 and not any(cells[1:])
            may_be_total = (cells[0] or _label(cells))[-1] in _LAST_LETTERS and _has_only_figures(cells)
            if may_be_total and (_sums_a_group(cells, above[-1]) or _adds_up(cells, above)):
                self.left_out[number] = _label(cells)
                continue
            if is_remark or (may_be_total and _word(_label(cells)) in _TOTALS):
                held.append((number, cells))
                continue
            above.append(cells)
            for row in held:  # they were not at the end after all
                if _word(_label(row[1])) in _SUBTOTALS:
                    self.left_out[row[0]] = _label(row[1])
                else:
                    yield self._fitted(*row)
            held.clear()
            yield (number, cells) if len(cells) == width else self._fitted(number, cells)
        for number, cells in held:
            if re.fullmatch(r"[\d\W]+|\S*\d", _label(cells)):  # a record that has only its first cell
                yield self._fitted(number, cells)
            else:
                self.left_out[number] = _label(cells)

    def _fitted(self, number: int, cells: list[str]) -> Row:
        width = len(self.header)
        if len(cells) < width or any(cells[width:]):
            message = _("This row has {count} cells, and the header has {width}.")
            advice = _("Add what is missing, or put quotation marks around a cell that holds the separator.")
            count = max(_extent(cells), min(len(cells), width))
            raise at_row(number, message.format(count=count, width=width), advice if self.grid.delimiter else "")
        return number, cells[:width]


def read_sheets(path: Path, encoding: str = "") -> list[Sheet]:
    """Empty sheets are passed over, and so are a few lines of notes beside real tables."""
    sheets = [sheet for grid in read_grids(path, encoding) if (sheet := _sheet(grid))]
    if not sheets:
        raise refuse(Code.INVALID, _("The file is empty."))
    return [sheet for sheet in sheets if len(sheet.header) > 1 or sheet.grid.height > NOTE_ROWS] or sheets


def unique_names(names: Sequence[str]) -> list[str]:
    """On one line, and different in any letter case. A name that is already unique stays."""
    tidy = [" ".join(re.sub("[\0-\x1f\u200b\ufeff]", " ", name).split())[:LONGEST_NAME] or "_" for name in names]
    written, unique = {name.casefold() for name in tidy}, {}
    for name in tidy:
        numbered, count = name, 1
        while numbered.casefold() in unique or (count > 1 and numbered.casefold() in written):
            count += 1
            numbered = f"{name}_{count}"
        unique[numbered.casefold()] = numbered
    return list(unique.values())


def _sheet(grid: Grid) -> Sheet | None:
    stripped = ((number, list(map(str.strip, cells))) for number, cells in grid.rows())
    start = list(islice(((number, cells) for number, cells in stripped if any(cells)), 100))
    if not start:
        return None
    number, header = _header(start)
    if any("\0" in cell for cell in header):
        raise unreadable()
    # A column may have data and no name, but not by one stray cell.
    width = max(_extent(header), min(len(header), median_high(_extent(cells) for _number, cells in start)))
    if width > MAX_COLUMNS:
        raise refuse(Code.TOO_LARGE, _("A table can have at most {limit:,} columns.").format(limit=MAX_COLUMNS))
    return Sheet(grid, number, header[:width])


def _header(rows: Sequence[Row]) -> Row:
    """The first row that is about as full as the fullest. Titles and remarks above it have a cell or two."""
    filled = [sum(map(bool, cells)) for _number, cells in rows]
    usual = median_high([count for count in filled if count > 1] or [1])
    if sum(count > 1 for count in filled) * 10 < len(rows) and filled[0] == 1:
        return rows[0]  # one column, with a stray cell somewhere
    reach = median_high(_extent(cells) for (_number, cells), count in zip(rows, filled, strict=True) if count >= usual)
    return next(
        row
        for row, count in zip(rows, filled, strict=True)
        if not row[1][0].lower().startswith("sep=") or count == max(filled)
        if count >= max(usual, 3) or (count * 2 > usual and _extent(row[1]) >= reach) or count == max(filled)
    )


def _extent(cells: Sequence[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell), default=0)


def _label(cells: Sequence[str]) -> str:
    return next(filter(None, cells))


def _word(label: str) -> str:
    """Reports space their labels out, as in 合  计."""
    return "".join(label.split()).lower().rstrip(":：")


def _has_only_figures(cells: Sequence[str]) -> bool:
    """Besides its label."""
    return not any(map(_NO_FIGURE.search, islice(filter(None, cells), 1, None)))


def _sums_a_group(cells: Sequence[str], above: Sequence[str]) -> bool:
    """Such as "East Total", under East's rows and with fewer cells. Since a name can end in Total, that takes both."""
    if not (found := _GROUP_TOTAL.fullmatch(_word(_label(cells)))):
        return False
    signs = found[1] in map(_word, above), sum(map(bool, cells)) < sum(map(bool, above))
    return all(signs) if found[2] == "total" else any(signs)


def _adds_up(cells: Sequence[str], above: Sequence[Sequence[str]]) -> bool:
    """Where the label could also be a name, it is a total if its last figure is the sum of two or more rows above."""
    column, word = _extent(cells) - 1, _word(_label(cells))
    if not (word in _TOTALS or _GROUP_TOTAL.fullmatch(word)) or not (figure := _figure(cells[column])):
        return False
    sums = accumulate(_figure(row[column]) for row in reversed(above) if column < len(row))
    return any(math.isclose(figure, so_far) for so_far in islice(sums, 1, None))


def _figure(cell: str) -> float:
    found = re.search(r"-?\d+(\.\d+)?", cell.replace(",", ""))
    return float(found[0]) if found else 0
