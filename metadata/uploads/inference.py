"""Which type each column has. Where its cells can be read in two ways, someone has to say which."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from metadata.language import gettext as _
from metadata.problems import Code, Problem
from metadata.uploads.files import Row, at_row
from metadata.uploads.sheets import Sheet
from metadata.uploads.spellings import BLANKS, ColumnType

BATCH_CELLS = 200_000
MOST_SAMPLED = 2000  # different cells of a column
_RIVALS = ({ColumnType.NUMBER, ColumnType.NUMBER_COMMA}, {ColumnType.DAY_FIRST, ColumnType.MONTH_FIRST})
# As numbers, these would lose their zeros, their plus or their last digits.
_CODE = re.compile(r"^(?:0\d+|\d{16,}|\+\d[\d ]{9,})$", re.MULTILINE)
_ID_NAME = re.compile(r"(?:(?<![a-z])(?:id|no|code|sku|zip|phone)|号|码)$", re.IGNORECASE)
_DATE_NAME = re.compile(r"date|day|\bdt\b|time|_(?:on|at)$|日|时间", re.IGNORECASE)

Batch = tuple[Sequence[int], list[Sequence[str]]]  # the rows' numbers, and the cells of each column


@dataclass(frozen=True, slots=True)
class Guess:
    type: ColumnType
    doubt: Problem | None = None  # why the type must be chosen by a person
    is_empty: bool = False


@dataclass(slots=True)
class _Seen:
    """A sample of a column's different cells, each with the first row that holds it."""

    name: str
    cells: dict[str, int] = field(default_factory=dict)
    has_codes: bool = False

    def add(self, numbers: Sequence[int], cells: Sequence[str]) -> None:
        self.has_codes = self.has_codes or bool(_CODE.search("\n".join(cells)))
        # Each batch adds some, since sorted dates may reach the 13th of a month only late in the file.
        room = max(MOST_SAMPLED - len(self.cells), 50)
        step = 1 if room > 50 else max(len(cells) // room, 1)
        for cell, number in zip(cells[::step], numbers[::step], strict=True):
            if cell not in BLANKS and cell not in self.cells:
                self.cells[cell] = number
                if not (room := room - 1):
                    break

    def best_types(self) -> list[ColumnType]:
        """Those that read the most cells. Stray cells in a column of numbers are faults, and do not make it text."""
        counts = {kind: sum(_reads(kind, cell) for cell in self.cells) for kind in list(ColumnType)[1:]}
        most = max(counts.values())
        if self.has_codes or most * 2 <= len(self.cells) or (most < len(self.cells) and _ID_NAME.search(self.name)):
            return [ColumnType.TEXT]
        best = [kind for kind, count in counts.items() if count == most]
        if ColumnType.DATE in best and (not best[0].is_number or _DATE_NAME.search(self.name)):
            return [ColumnType.DATE]
        return [kind for kind in best if kind.is_number == best[0].is_number]


def batches(rows: Iterable[Row], width: int) -> Iterator[Batch]:
    rows = iter(rows)
    while batch := list(islice(rows, BATCH_CELLS // width)):
        numbers, cells = zip(*batch, strict=True)
        yield numbers, list(zip(*cells, strict=True))


def guess_types(sheet: Sheet, rows: Iterable[Row]) -> list[Guess]:
    columns = [_Seen(name) for name in sheet.columns]
    for numbers, batch in batches(rows, len(columns)):
        for column, cells in zip(columns, batch, strict=True):
            column.add(numbers, cells)
    best = [column.best_types() for column in columns]
    # A file spells its numbers and dates in one way, so a column that is clear settles those that are not.
    settled = {types[0] for types in best if len(types) == 1}
    if sheet.grid.delimiter != ";" and ColumnType.NUMBER_COMMA not in settled:
        settled.add(ColumnType.NUMBER)
    guesses = [_guess(column, types, settled) for column, types in zip(columns, best, strict=True)]
    _require_header(sheet, guesses)
    return guesses


def _guess(column: _Seen, types: list[ColumnType], settled: set[ColumnType]) -> Guess:
    if set(types) not in _RIVALS:
        return Guess(types[0], is_empty=not column.cells)
    if len(known := settled.intersection(types)) == 1:
        return Guess(known.pop())
    first, second = types
    for cell, number in column.cells.items():
        if _reads(first, cell) and _reads(second, cell) and first.read(cell) != second.read(cell):
            message = _("{cell} in the column {column} can be read in two ways.").format(cell=cell, column=column.name)
            advice = _("Set the column's type to {first} or {second}.")
            advice = advice.format(first=f"{first}: {first.label}", second=f"{second}: {second.label}")
            return Guess(first, Problem(Code.AMBIGUOUS, message, advice, line=number))
    return Guess(first)


def _require_header(sheet: Sheet, guesses: Sequence[Guess]) -> None:
    """Taken for the header, a first record would be lost. A year is a likely name, though."""
    typed = [(name, g.type) for name, g in zip(sheet.header, guesses, strict=True) if g.type is not ColumnType.TEXT]
    named = [(name, kind) for name, kind in typed if name and not re.fullmatch(r"(?:19|20)\d\d", name)]
    if named and all(_reads(kind, name) for name, kind in named):
        message = _("The first row holds data, not the names of the columns.")
        raise at_row(sheet.header_row, message, _("Add a header above it."))


def _reads(kind: ColumnType, cell: str) -> bool:
    try:
        kind.read(cell)
    except ValueError:
        return False
    return True
