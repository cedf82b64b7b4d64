"""Cells into the spellings that DuckDB reads exactly. One that does not fit stops the load, and its row is named."""

import re
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Refusal
from metadata.uploads.files import at_row
from metadata.uploads.inference import CODE, Batch, Guess, ambiguity
from metadata.uploads.sheets import Sheet
from metadata.uploads.spellings import BLANKS, CURRENCY, ISO_MOMENT, PLAIN_NUMBER, ColumnType, tidy

# Most columns are plain already, and one match over all their cells is several times faster than reading each.
_ALL_PLAIN, _ALL_ISO = (re.compile(f"(?>(?:{one.pattern})?\n)*", re.ASCII) for one in (PLAIN_NUMBER, ISO_MOMENT))
_NOT_MIDNIGHT = re.compile(r"[ T](?!00:00:00\n)")


@dataclass(slots=True)
class Converter:
    """Also notes what it takes to store all of the column's cells exactly."""

    name: str
    type: ColumnType
    guess: Guess | None = None  # unless a person chose the type
    longest: int = 0
    decimals: int = 0
    has_times: bool = False
    currencies: set[str] = field(default_factory=set)

    def convert(self, numbers: Sequence[int], cells: Sequence[str]) -> Sequence[str]:
        written = text = "\n".join(cells) + "\n"
        if self.type is ColumnType.TEXT:
            return cells if tidy(text) == text else list(map(tidy, cells))
        if self.guess:
            self._check_guess(self.guess, numbers, cells, written)
        if not self._are_plain(cells, written):
            spelled = self._respelled(numbers, cells)
            self._check_currency(numbers, cells, written)
            cells, text = list(map(spelled.__getitem__, cells)), "\n".join(spelled.values()) + "\n"
        self.longest = max(self.longest, *map(len, cells))
        self.has_times = self.has_times or bool(_NOT_MIDNIGHT.search(text))
        # pandas writes whole numbers as 7.0 where their column has a gap.
        while self.type.is_number and re.search(rf"\.(?!0\n)[0-9]{{{self.decimals + 1}}}", text):
            self.decimals += 1
        return cells

    @property
    def stored_type(self) -> str:
        digits = self.longest + self.decimals
        if self.type.is_number and digits > 18:
            return f"DECIMAL(38, {self.decimals})" if digits <= 38 else "DOUBLE"
        if self.type.is_number:
            return f"DECIMAL(18, {self.decimals})" if self.decimals else "BIGINT"
        if self.type in (ColumnType.TEXT, ColumnType.INSTANT):
            return "VARCHAR" if self.type is ColumnType.TEXT else "TIMESTAMPTZ"
        return "TIMESTAMP" if self.has_times else "DATE"

    def _are_plain(self, cells: Sequence[str], text: str) -> bool:
        pattern = {ColumnType.NUMBER: _ALL_PLAIN, ColumnType.DATE: _ALL_ISO}.get(self.type)
        if not pattern or text.count("\n") != len(cells) or not pattern.fullmatch(text):
            return False
        try:
            deque(map(datetime.fromisoformat, filter(None, cells)) if pattern is _ALL_ISO else (), maxlen=0)
        except ValueError:
            return False
        return True

    def _respelled(self, numbers: Sequence[int], cells: Sequence[str]) -> dict[str, str]:
        read, spelled = self.type.read, {}
        try:
            for cell in dict.fromkeys(cells):
                spelled[cell] = "" if cell in BLANKS else read(cell)
        except ValueError:
            raise self._misfit(numbers[cells.index(cell)], cell) from None
        return spelled

    def _check_guess(self, guess: Guess, numbers: Sequence[int], cells: Sequence[str], text: str) -> None:
        """A guess rests on a sample."""
        if self.type.is_number and (code := CODE.search(text)):
            raise self._misfit(next(n for n, cell in zip(numbers, cells, strict=True) if code[0] in cell), code[0])
        if guess.rival:
            doubtful = {cell: number for cell, number in zip(cells, numbers, strict=True) if not cell.isdigit()}
            if doubt := ambiguity(self.name, doubtful, self.type, guess.rival):
                raise Refusal(doubt)

    def _check_currency(self, numbers: Sequence[int], cells: Sequence[str], text: str) -> None:
        for sign in dict.fromkeys(CURRENCY.findall(text)):
            self.currencies.add("¥" if sign in ("￥", "元", "RMB", "CNY") else sign)
            if len(self.currencies) > 1:
                message = _("The column {column} mixes currencies: {signs}.")
                number = next(number for number, cell in zip(numbers, cells, strict=True) if sign in cell)
                message = message.format(column=self.name, signs=listed(sorted(self.currencies)))
                raise at_row(number, message, _("Put the currency in a column of its own."))

    def _misfit(self, number: int, cell: str) -> Refusal:
        message = _("{cell} in the column {column} does not fit its type: {type}.")
        message = message.format(cell=cell[:60], column=self.name, type=self.type.label)
        return at_row(number, message, _("Correct the cell, or set the column's type to text."))


def converters(sheet: Sheet, guesses: Sequence[Guess], chosen: Mapping[str, ColumnType]) -> dict[int, Converter]:
    """By position. A column with no name and no content is only a margin."""
    found = {}
    for at, (name, guess) in enumerate(zip(sheet.columns, guesses, strict=True)):
        if name in chosen:
            found[at] = Converter(name, chosen[name])
        elif guess.doubt:
            raise Refusal(guess.doubt)
        elif sheet.header[at] or not guess.is_empty:
            found[at] = Converter(name, guess.type, guess)
    return found


def converted(batch: Batch, columns: Mapping[int, Converter]) -> Iterable[Sequence[str]]:
    numbers, cells = batch
    return zip(*(column.convert(numbers, cells[at]) for at, column in columns.items()), strict=True)
