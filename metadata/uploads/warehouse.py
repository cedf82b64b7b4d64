"""Sheets into a DuckDB file, which is built aside and then swapped in."""

import csv
import glob
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sqlglot import exp

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, did_you_mean, refuse
from metadata.uploads.converting import Converter, converted, converters
from metadata.uploads.files import at_row
from metadata.uploads.inference import Guess, batches, guess_types
from metadata.uploads.sheets import Sheet
from metadata.uploads.spellings import ColumnType
from metadata.uploads.swapping import built_aside, lock_of

FIRST_ROWS = 5000
_STAGED = {"AUTO_DETECT": False, "HEADER": False, "DELIMITER": ",", "QUOTE": '"', "ESCAPE": '"', "NEW_LINE": r"\r\n"}
Report = Callable[[str, int, int], None]


@dataclass(frozen=True, slots=True)
class Plan:
    sheet: Sheet
    table: str
    types: Mapping[str, ColumnType]  # those that someone chose; the other columns' are guessed


def check_columns(plans: Sequence[Plan], names: Iterable[str]) -> None:
    known = [name for plan in plans for name in plan.sheet.columns]
    for name in names:
        if name not in known:
            message = _("The file has no column named {name}.").format(name=name)
            raise refuse(Code.NOT_FOUND, message, did_you_mean(name, known))


def build(target: Path, plans: Sequence[Plan], report: Report) -> dict[str, int]:
    """Add or replace these tables, all or none, and give their row counts. Readers see the old file or the new."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with lock_of(target), built_aside(target) as aside:
        staged = aside.with_name("rows.csv")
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
    return counts


def in_sheet(refusal: Refusal, sheet: Sheet) -> Refusal:
    message = _("Sheet {sheet}, {problem}").format(sheet=sheet.grid.sheet, problem=refusal)
    return refuse(refusal.problem.code, message) if sheet.grid.sheet else refusal


def _stage(plan: Plan, staged: Path, report: Report) -> tuple[int, list[Converter]]:
    """The first rows mostly settle the types. Where they do not, or later rows disagree, all the rows decide."""
    sheet = plan.sheet
    first = list(islice(sheet.rows(), FIRST_ROWS))
    if not first:
        raise at_row(sheet.header_row, _("There are no rows below this header."))
    guesses = guess_types(sheet, first)
    if not any(guess.is_empty for guess in guesses):
        with suppress(Refusal):
            return _write(plan, guesses, staged, report)
    report(_("Checking {table}").format(table=plan.table), 0, 0)
    return _write(plan, guess_types(sheet, sheet.rows()), staged, report)


def _write(plan: Plan, guesses: Sequence[Guess], staged: Path, report: Report) -> tuple[int, list[Converter]]:
    columns, count = converters(plan.sheet, guesses, plan.types), 0
    with staged.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for batch in batches(plan.sheet.rows(), len(plan.sheet.header)):
            report(_("Reading {table}").format(table=plan.table), batch[0][0], plan.sheet.grid.height)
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
    copy = exp.Copy(this=name.copy(), kind=True, files=[exp.Literal.string(glob.escape(str(staged)))], params=options)
    try:
        with duckdb.connect(database, config={"memory_limit": "400MB", "threads": 2}) as connection:
            connection.execute(create.sql("duckdb"))
            connection.execute(copy.sql("duckdb"))
            connection.execute("CHECKPOINT")  # closing does it too, but says nothing if the disk is full
    except duckdb.Error as error:
        message = _("The table {table} could not be stored: {reason}")
        raise refuse(Code.UNAVAILABLE, message.format(table=table, reason=str(error).partition("\n")[0])) from None
