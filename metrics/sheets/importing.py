"""A sheet's rows laid over the drafts. An import adds and changes; what the file does not mention stays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import ValidationError

from metadata.catalog import Catalog
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Problem, Refusal, did_you_mean, refuse
from metadata.spreadsheets import unguarded
from metadata.uploads.files import at_row
from metadata.uploads.sheets import Sheet, read_sheets
from metadata.uploads.spellings import tidy
from metrics.definitions import Definitions
from metrics.models.draft import Entry
from metrics.sheets.columns import SheetColumn
from metrics.sheets.layouts import LAYOUTS, Layout, cells
from metrics.validation import validate
from metrics.validation.shape import shape_problems

MOST_ROWS = 10_000
MOST_PROBLEMS = 50
Cells = dict[str, str]  # by the columns' keys


@dataclass(frozen=True, slots=True)
class Difference:
    entry: str
    column: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.entry} › {self.column}: {self.old!r} → {self.new!r}"


@dataclass(frozen=True, slots=True)
class DryRun:
    definitions: Definitions  # as they would be
    differences: list[Difference]


def dry_run(path: Path, own: Definitions, catalog: Catalog) -> DryRun:
    """Raises a Refusal with the problems of all rows, if there are any."""
    sheet, *others = read_sheets(path)
    if others:
        raise refuse(Code.INVALID, _("The workbook has several sheets."), _("Import one sheet at a time."))
    layout, keys = _layout_of(sheet)
    overlay = _Overlay(layout, layout.entries(own))
    for count, (number, row) in enumerate(sheet.rows()):
        if count == MOST_ROWS:
            raise refuse(Code.TOO_LARGE, _("At most {limit:,} rows can be imported at once.").format(limit=MOST_ROWS))
        written = map(unguarded, row) if sheet.grid.delimiter else row
        overlay.add(number, {key: tidy(cell) for key, cell in zip(keys, written, strict=True) if key})
    for number in sheet.left_out:
        overlay.refuse(number, _("This row is not a whole definition."))
    try:
        result = own.replacing(**{layout.section: overlay.entries})
        known = {(problem.path, problem.message) for problem in validate(own, catalog)}
        found = [problem for problem in validate(result, catalog) if (problem.path, problem.message) not in known]
    except ValidationError as error:
        found = shape_problems(error)
    lines = {problem.line for problem in overlay.problems}
    problems = overlay.problems + [problem for problem in map(overlay.located, found) if problem.line not in lines]
    if problems:
        raise Refusal(*sorted(problems, key=lambda problem: problem.line or 0)[:MOST_PROBLEMS])
    return DryRun(result, list(_differences(layout, own, result)))


def _layout_of(sheet: Sheet) -> tuple[Layout, list[str]]:
    """The kind of sheet, and the key of each of its columns."""
    layout = next((one for one in LAYOUTS.values() if any(map(one.own[0].is_headed, sheet.header))), None)
    if layout is None:
        message = _("The header has no column for the metric or the term.")
        raise at_row(sheet.header_row, message, _("Start from an exported file."))
    keys = []
    for at, heading in enumerate(sheet.header):
        key = next((column.key for column in layout.columns if column.is_headed(heading)), "")
        is_margin = not heading and not any(row[at] for _number, row in sheet.rows())
        if (not key and not is_margin) or (key and key in keys):
            headings = [str(column.heading) for column in layout.columns]
            message = _("The column {name} is unknown, or is there twice.").format(name=sheet.columns[at])
            advice = did_you_mean(heading, headings) or _("The columns are: {names}.").format(names=listed(headings))
            raise at_row(sheet.header_row, message, advice)
        keys.append(key)
    return layout, keys


@dataclass
class _Overlay:
    layout: Layout
    entries: list[Entry]
    problems: list[Problem] = field(default_factory=list)
    lines: dict[tuple[str | int, ...], int] = field(default_factory=dict)  # by the path of an entry or a part
    _given: dict[tuple[int, str], str] = field(default_factory=dict)
    _conditions: dict[int, list[Entry]] = field(default_factory=dict)  # each term's, before the import

    def __post_init__(self) -> None:
        self._places = {_as_read(_identity(entry)): at for at, entry in enumerate(self.entries)}

    def add(self, line: int, row: Cells) -> None:
        layout, first = self.layout, self.layout.own[0]
        if not row[first.key]:
            self.refuse(line, _("The column {name} is empty.").format(name=first.heading))
            return
        name = row[first.key]
        identity = name if name in self._places else _identity({first.field.name: first.value(name) or name})
        at = self._places.setdefault(identity, len(self.entries))
        if at == len(self.entries):
            self.entries.append({layout.parts: []})
        self.lines.setdefault((layout.section, at), line)
        # An entry's own cells need be filled only on its first row, and must not disagree on the others.
        own = {}
        for column in layout.own:
            if (cell := row.get(column.key)) is not None and (at, column.key) not in self._given:
                own[column.key] = self._given[at, column.key] = cell
            elif cell and cell != self._given[at, column.key] and column is not first:
                message = _("The column {name} differs from line {line}, which is about the same thing.")
                self.refuse(line, message.format(name=column.heading, line=self.lines[layout.section, at]))
        self._assign(self.entries[at], layout.own, own, line)
        if any(column.key in row for column in layout.of_part):
            self._add_part(at, row, line)

    def _add_part(self, at: int, row: Cells, line: int) -> None:
        layout, parts = self.layout, self.entries[at][self.layout.parts]
        if layout.parts == "where":  # conditions have no names, so the file's replace them in order
            earlier = self._conditions.setdefault(at, parts.copy())
            if self.lines[layout.section, at] == line:
                parts.clear()
            if not any(row.get(column.key) for column in layout.of_part):
                return
            position = len(parts)
            parts.append(earlier[position] if position < len(earlier) else {})
        else:
            position = next((n for n, part in enumerate(parts) if part.get("name") == row.get("name")), len(parts))
            parts += [{}] if position == len(parts) else []
        if (first := self.lines.setdefault((layout.section, at, layout.parts, position), line)) != line:
            self.refuse(line, _("This caliber is already on line {line}.").format(line=first))
        self._assign(parts[position], layout.of_part, row, line)

    def _assign(self, entry: Entry, columns: Sequence[SheetColumn], row: Cells, line: int) -> None:
        """A cell that is as it was exported changes nothing, so a round trip loses nothing."""
        for column, exported in zip(columns, cells(columns, entry), strict=True):
            if (cell := row.get(column.key)) is None or _as_read(cell) == _as_read(exported):
                continue
            try:
                entry[column.field.name] = column.value(cell)
            except ValueError as error:
                message = _("{cell} does not fit the column {name}.").format(cell=cell[:60], name=column.heading)
                self.refuse(line, message, str(error))
            else:
                if entry[column.field.name] is None:
                    del entry[column.field.name]

    def refuse(self, line: int, message: str, suggestion: str = "") -> None:
        self.problems.append(Problem(Code.INVALID, message, suggestion, line=line))

    def located(self, problem: Problem) -> Problem:
        return replace(problem, line=self.lines.get(problem.path[:4]) or self.lines.get(problem.path[:2]))


def _as_read(text: str) -> str:
    """What is left of it after a trip through a file."""
    return "\n".join(tidy(text).strip().splitlines())


def _identity(entry: Entry) -> str:
    return str(entry.get("name") or entry["names"][0])


def _differences(layout: Layout, before: Definitions, after: Definitions) -> Iterator[Difference]:
    old, new = _by_place(layout, before), _by_place(layout, after)
    for place in new | old:
        if old.get(place, "") != new.get(place, ""):
            yield Difference(*place, old.get(place, ""), new.get(place, ""))


def _by_place(layout: Layout, definitions: Definitions) -> dict[tuple[str, str], str]:
    found: dict[tuple[str, str], str] = {}
    for entry in layout.entries(definitions):
        name = _identity(entry)
        parts = [(f"{name} › {p.get('name', n)}", layout.of_part, p) for n, p in enumerate(entry[layout.parts], 1)]
        for title, columns, values in [(name, layout.own, entry), *parts]:
            found |= {(title, str(c.heading)): cell for c, cell in zip(columns, cells(columns, values), strict=True)}
    return found
