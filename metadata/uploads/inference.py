"""Which type each column has. Where its cells can be read in two ways, someone has to say which."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from metadata.language import gettext as _
from metadata.problems import Code, Problem
from metadata.uploads.files import Row, at_row
from metadata.uploads.sheets import Sheet
from metadata.uploads.spellings import BLANKS, ColumnType

BATCH_CELLS = 10_000
MOST_SAMPLED = 500  # different cells of a column, after which it is sampled thinly
_RIVALS = ({ColumnType.NUMBER, ColumnType.NUMBER_COMMA}, {ColumnType.DAY_FIRST, ColumnType.MONTH_FIRST})
# As numbers, these would lose their zeros, their plus or their last digits.
CODE = re.compile(r"^(?:0\d+|\d{16,}|\+\d[\d ]{9,})$", re.MULTILINE)
_ID_NAME = re.compile(r"(?:(?<![a-z])(?:id|no|code|sku|zip|phone)|号|码)$", re.IGNORECASE)
_DATE_NAME = re.compile(r"(?:date|(?<![a-z])(?:day|dt|on|at)|日期?|时间)$|^date", re.IGNORECASE)

Batch = tuple[Sequence[int], list[Sequence[str]]]  # the rows' numbers, and the cells of each column


@dataclass(frozen=True, slots=True)
class Guess:
    type: ColumnType
    doubt: Problem | None = None  # why the type must be chosen by a person
    is_empty: bool = False
    rival: ColumnType | None = None  # a type that has read every cell so far alike


@dataclass(slots=True)
class _Seen:
    """A sample of a column's different cells, each with the first row that holds it."""

    name: str
    cells: dict[str, int] = field(default_factory=dict)
    has_codes: bool = False

    def add(self, numbers: Sequence[int], cells: Sequence[str]) -> None:
        self.has_codes = self.has_codes or bool(CODE.search("\n".join(cells)))
        # Each batch adds some, since sorted dates may reach the 13th of a month only late in the file.
        step = 1 if len(self.cells) < MOST_SAMPLED else 200
        for cell, number in zip(cells[::step], numbers[::step], strict=True):
            if cell not in BLANKS:
                self.cells.setdefault(cell, number)

    def best_types(self) -> list[ColumnType]:
        """Those that read the most cells. Stray cells in a column of numbers are faults, and do not make it text."""
        counts = {kind: sum(_reads(kind, cell) for cell in self.cells) for kind in list(ColumnType)[1:]}
        most = max(counts.values())
        if self.has_codes or most * 2 <= len(self.cells) or (most < len(self.cells) and _ID_NAME.search(self.name)):
            return [ColumnType.TEXT]
        best = [kind for kind, count in counts.items() if count == most]
        if ColumnType.DATE in best and (not best[0].is_number or _DATE_NAME.search(self.name)):
            return [ColumnType.DATE]
        if ColumnType.SERIAL in best and _DATE_NAME.search(self.name):
            return [ColumnType.SERIAL]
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
    return Guess(types[0], ambiguity(column.name, column.cells, *types), rival=types[1])


def ambiguity(column: str, rows: Mapping[str, int], first: ColumnType, second: ColumnType) -> Problem | None:
    """About the first of these cells, each given with its row, that the two types read differently."""
    for cell, number in rows.items():
        if _reads(first, cell) and _reads(second, cell) and first.read(cell) != second.read(cell):
            message = _("{cell} in the column {column} can be read in two ways.").format(cell=cell, column=column)
            advice = _("Set the column's type to {first} or {second}.")
            advice = advice.format(first=f"{first}: {first.label}", second=f"{second}: {second.label}")
            return Problem(Code.AMBIGUOUS, message, advice, line=number)
    return None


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
