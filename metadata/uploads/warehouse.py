"""Sheets into a DuckDB file, which is built aside and then swapped in."""

import csv
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from sqlglot import exp

from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Refusal, did_you_mean, refuse
from metadata.uploads.files import Row, at_row
from metadata.uploads.inference import Batch, batches, guess_types
from metadata.uploads.sheets import Sheet
from metadata.uploads.spellings import BLANKS, CURRENCY, ColumnType

_STAGED = {"AUTO_DETECT": False, "HEADER": False, "DELIMITER": ",", "QUOTE": '"', "ESCAPE": '"', "NEW_LINE": r"\r\n"}
Report = Callable[[str, int, int], None]


@dataclass(frozen=True, slots=True)
class Plan:
    sheet: Sheet
    table: str
    types: Mapping[str, ColumnType]  # those that someone chose; the other columns' are guessed


@dataclass(slots=True)
class Converter:
    """Respells a column's cells, and notes what it takes to store them all exactly."""

    name: str
    type: ColumnType
    whole_digits: int = 0
    decimals: int = 0
    has_times: bool = False
    currencies: set[str] = field(default_factory=set)

    def convert(self, numbers: Sequence[int], cells: Sequence[str]) -> Sequence[str]:
        if self.type is ColumnType.TEXT:
            return cells
        read, different = self.type.read, dict.fromkeys(cells)
        spelled = {}
        try:
            for cell in different:
                spelled[cell] = "" if cell in BLANKS else read(cell)
        except ValueError:
            message = _("{cell} in the column {column} does not fit its type: {type}.")
            message = message.format(cell=cell[:60], column=self.name, type=self.type.label)
            advice = _("Correct the cell, or set the column's type to text.")
            raise at_row(numbers[cells.index(cell)], message, advice) from None
        if self.type.is_number:
            self._measure(spelled.values())
            self._check_currency(numbers, cells, "\n".join(different))
        else:
            self.has_times = self.has_times or any(text and not text.endswith(" 00:00:00") for text in spelled.values())
        return list(map(spelled.__getitem__, cells))

    @property
    def stored_type(self) -> str:
        if self.type.is_number:
            digits = self.whole_digits + self.decimals
            if digits > 38:
                return "DOUBLE"
            # Eighteen digits are faster, but products of two such numbers need room.
            return (
                "BIGINT"
                if not self.decimals and digits <= 18
                else f"DECIMAL({18 if digits <= 9 else 38}, {self.decimals})"
            )
        if self.type in (ColumnType.TEXT, ColumnType.INSTANT):
            return "VARCHAR" if self.type is ColumnType.TEXT else "TIMESTAMPTZ"
        return "TIMESTAMP" if self.has_times else "DATE"

    def _measure(self, numbers: Iterable[str]) -> None:
        wholes, _points, fractions = zip(*(number.partition(".") for number in numbers), strict=True)
        self.whole_digits = max(self.whole_digits, *map(len, wholes))
        self.decimals = max(self.decimals, *map(len, fractions))

    def _check_currency(self, numbers: Sequence[int], cells: Sequence[str], text: str) -> None:
        for sign in dict.fromkeys(CURRENCY.findall(text)):
            self.currencies.add("¥" if sign in ("￥", "元", "RMB", "CNY") else sign)
            if len(self.currencies) > 1:
                message = _("The column {column} mixes currencies: {signs}.")
                number = next(number for number, cell in zip(numbers, cells, strict=True) if sign in cell)
                message = message.format(column=self.name, signs=listed(sorted(self.currencies)))
                raise at_row(number, message, _("Put the currency in a column of its own."))


def converters(plan: Plan, rows: Iterable[Row]) -> dict[int, Converter]:
    """By position. A column with no name and no content is only a margin."""
    names = plan.sheet.columns
    found = {}
    for at, (name, guess) in enumerate(zip(names, guess_types(plan.sheet, rows), strict=True)):
        if guess.doubt and name not in plan.types:
            raise Refusal(guess.doubt)
        if plan.sheet.header[at] or not guess.is_empty:
            found[at] = Converter(name, plan.types.get(name, guess.type))
    return found


def converted(batch: Batch, columns: Mapping[int, Converter]) -> Iterable[Sequence[str]]:
    numbers, cells = batch
    return zip(*(column.convert(numbers, cells[at]) for at, column in columns.items()), strict=True)


def check_columns(plans: Sequence[Plan], names: Iterable[str]) -> None:
    known = [name for plan in plans for name in plan.sheet.columns]
    for name in names:
        if name not in known:
            message = _("The file has no column named {name}.").format(name=name)
            raise refuse(Code.NOT_FOUND, message, did_you_mean(name, known))


def build(target: Path, plans: Sequence[Plan], report: Report) -> dict[str, int]:
    """Add or replace these tables, all or none, and give their row counts. Readers see the old file or the new."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")), TemporaryDirectory(dir=target.parent) as scratch:
        aside, staged = Path(scratch, target.name), Path(scratch, "rows.csv")
        if target.exists():
            shutil.copyfile(target, aside)
        counts = {}
        for plan in plans:
            try:
                counts[plan.table], columns = _stage(plan, staged, report)
            except Refusal as refusal:
                raise in_sheet(refusal, plan.sheet) from None
            report(_("Storing {table}").format(table=plan.table), 0, 0)
            _store(aside, plan.table, columns, staged)
        aside.replace(target)
    return counts


def in_sheet(refusal: Refusal, sheet: Sheet) -> Refusal:
    message = _("Sheet {sheet}, {problem}").format(sheet=sheet.grid.sheet, problem=refusal)
    return refuse(refusal.problem.code, message) if sheet.grid.sheet else refusal


def _stage(plan: Plan, staged: Path, report: Report) -> tuple[int, list[Converter]]:
    """Two passes: one to settle the types, and one to write the rows in plain spellings."""
    report(_("Checking {table}").format(table=plan.table), 0, 0)
    last = count = 0

    def watched() -> Iterable[Row]:
        nonlocal last
        for row in plan.sheet.rows():
            last = row[0]
            yield row

    columns = converters(plan, watched())
    if not last:
        raise at_row(plan.sheet.header_row, _("There are no rows below this header."))
    with staged.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for batch in batches(plan.sheet.rows(), len(plan.sheet.header)):
            report(_("Reading {table}").format(table=plan.table), batch[0][0], last)
            writer.writerows(converted(batch, columns))
            count += len(batch[0])
    return count, list(columns.values())


def _store(database: Path, table: str, columns: Sequence[Converter], staged: Path) -> None:
    import duckdb  # slow to import

    name = exp.table_(table, quoted=True)
    parts = [
        exp.ColumnDef(this=exp.to_identifier(c.name, quoted=True), kind=exp.DataType.build(c.stored_type, "duckdb"))
        for c in columns
    ]
    create = exp.Create(this=exp.Schema(this=name, expressions=parts), kind="TABLE", replace=True)
    options = [
        exp.CopyParameter(this=exp.var(option), expression=exp.convert(value)) for option, value in _STAGED.items()
    ]
    copy = exp.Copy(this=name.copy(), kind=True, files=[exp.Literal.string(str(staged))], params=options)
    with duckdb.connect(database, config={"memory_limit": "400MB", "threads": 2}) as connection:
        connection.execute(create.sql("duckdb"))
        connection.execute(copy.sql("duckdb"))
