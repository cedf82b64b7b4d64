"""An answer's rows laid out for drawing: what runs along the axis, what splits it, and which figures are shown."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from agents.answers import Answer, AnswerColumn
from agents.charting.spec import LARGEST, MOST_POINTS
from agents.replying.display import NUMBER_TYPES, as_decimal, show_bucket, show_cell
from metrics.periods.calendar import Grain

_KEY_ROLES = ("time", "dimension", "segment")
_DAY = re.compile(r"(\d{4}-\d\d)(?:(-\d\d)(?:[T ]00:00:00(?:\.0+)?(?:Z|[+-]\d\d:\d\d)?)?)?")
_CODE = re.compile(r"(?:^|[_ ])(?:id|key|code|no|year|month|week|day|rank)$|[a-z]I[dD]$|编号|编码|年份|月份|排名")


class Plotted(NamedTuple):
    """A column to draw, with the place of its earlier figure."""

    at: int
    column: AnswerColumn
    previous: int | None = None


class Slot(NamedTuple):
    """A place on the axis."""

    label: str
    rows: dict[str, int]  # by the part that splits it, or "" where nothing does; none in a gap
    is_partial: bool = False


@dataclass(frozen=True)
class Grid:
    answer: Answer
    figures: list[Plotted]
    slots: list[Slot]
    parts: list[str]
    is_timeline: bool

    def amount(self, row: int | None, at: int | None) -> Decimal | None:
        number = None if row is None or at is None else as_decimal(self.answer.rows[row][at])
        return number if number is not None and abs(number) < LARGEST else None

    def amounts(self, at: int) -> list[Decimal | None]:
        return [self.amount(row, at) for row in range(len(self.answer.rows))]

    @property
    def is_split(self) -> bool:
        return len(self.parts) > 1


def grid_of(answer: Answer) -> Grid | None:
    """None where there is no figure, or where nothing tells one row from another."""
    if not answer.rows or (answer.request and answer.request.shape != "figures"):
        return None
    keys, figures = _roles(answer)
    time = next((at for at in keys if _is_time(answer, at)), None)
    others = [at for at in keys if at != time]
    slots = _categories(answer, others) if time is None else _timeline(answer, time, _names(answer, others))
    parts = list(dict.fromkeys(part for slot in slots for part in slot.rows))
    grid = Grid(answer, figures, slots, parts, is_timeline=time is not None)
    is_one_row_each = sum(len(slot.rows) for slot in slots) == len(answer.rows)
    has_figures = any(grid.amount(row, each.at) is not None for each in figures for row in range(len(answer.rows)))
    return grid if is_one_row_each and has_figures else None


def _roles(answer: Answer) -> tuple[list[int], list[Plotted]]:
    columns = list(enumerate(answer.columns))
    if any(column.role != "detail" for column in answer.columns):
        values = [at for at, column in columns if column.role == "value" and column.type in NUMBER_TYPES]
        return [at for at, column in columns if column.role in _KEY_ROLES], [_plotted(answer, at) for at in values]
    # SQL that a person wrote names no roles. Its figures are its numbers, save those that look like codes.
    numbers = [at for at, column in columns if column.type in NUMBER_TYPES and not _CODE.search(column.name)]
    if len(numbers) == len(columns) and len(answer.rows) > 1:
        return [], []
    return [at for at, _column in columns if at not in numbers], [Plotted(at, columns[at][1]) for at in numbers]


def _plotted(answer: Answer, value: int) -> Plotted:
    """The aspect of a measure that the question was about."""
    aspects: dict[str, int] = {}
    for at, column in enumerate(answer.columns[value + 1 :], value + 1):
        if column.role == "value":
            break
        aspects[column.role] = at
    request, column = answer.request, answer.columns[value]
    if request and request.ranking and request.ranking.on == "growth" and len(answer.rows) > 1 and "growth" in aspects:
        return Plotted(aspects["growth"], answer.columns[aspects["growth"]])
    if request and request.share and "share" in aspects:
        is_of_these_rows = not (request.share.part or request.share.within or is_cut(answer))
        if not (is_of_these_rows and column.additive and len(answer.rows) > 1):
            return Plotted(aspects["share"], answer.columns[aspects["share"]])
    return Plotted(value, column, aspects.get("previous"))


def is_cut(answer: Answer) -> bool:
    return answer.truncated or bool(answer.request and answer.request.leaves_groups_out)


def _names(answer: Answer, keys: Sequence[int]) -> list[str]:
    """What these columns call each row. Values that read alike, such as two codes with one label, stay apart."""
    grain = answer.request.grain if answer.request else None
    cells = [tuple(row[at] for at in keys) for row in answer.rows]
    names: dict[tuple[object, ...], str] = {}
    taken = set()
    for each in dict.fromkeys(cells):
        name = " / ".join(show_cell(cell, answer.columns[at], grain) for at, cell in zip(keys, each, strict=True))
        names[each] = f"{name} ({', '.join(map(str, each))})" if name in taken else name
        taken.add(name)
    return [names[each] for each in cells]


def _categories(answer: Answer, keys: list[int]) -> list[Slot]:
    """The last key splits the others where they cross. Where they do not, as stores and cities, it joins them."""
    keys = [at for at in keys if len({row[at] for row in answer.rows}) > 1] or keys
    labels, parts = _names(answer, keys[:-1]), _names(answer, keys[-1:])
    if len(answer.rows) in (len(set(labels)), len(set(parts))):
        labels, parts = _names(answer, keys), [""] * len(answer.rows)
    slots: dict[str, dict[str, int]] = {}
    for row, (label, part) in enumerate(zip(labels, parts, strict=True)):
        slots.setdefault(label, {})[part] = row
    return [Slot(label, rows) for label, rows in slots.items()]


def _is_time(answer: Answer, at: int) -> bool:
    """The three best months are a ranking, not a stretch of time."""
    ranking = answer.request.ranking if answer.request else None
    if ranking and not ranking.within:
        return False
    days = {_day(cell) for cell in {row[at] for row in answer.rows}}
    return None not in days and 1 < len(days) <= MOST_POINTS


def _day(cell: object) -> date | None:
    with suppress(ValueError):
        if isinstance(cell, str) and (found := _DAY.fullmatch(cell)):
            return date.fromisoformat(found[1] + (found[2] or "-01"))
    return None


def _timeline(answer: Answer, time: int, parts: list[str]) -> list[Slot]:
    """Every bucket from the first to the last, so that one with no rows shows as a gap."""
    rows: dict[date, dict[str, int]] = {}
    for row, part in enumerate(parts):
        rows.setdefault(_day(answer.rows[row][time]) or date.min, {})[part] = row
    asked = answer.request.grain if answer.request and answer.columns[time].role == "time" else None
    grain = asked or next(each for each in reversed(Grain) if all(each.first_day(day) == day for day in rows))
    days, last = [min(rows)], max(rows)
    while days[-1] < last and len(days) <= MOST_POINTS:
        days.append(grain.shift(days[-1], 1))
    return [
        Slot(_bucket(day, grain), rows.get(day, {}), day in rows and _is_partial(answer, day, grain))
        for day in (days if len(days) <= MOST_POINTS else sorted(rows))
    ]


def _bucket(day: date, grain: Grain | None) -> str:
    """A week goes by its first day alone, which is short enough for an axis."""
    return day.isoformat() if grain is Grain.WEEK else show_bucket(day, grain)


def _is_partial(answer: Answer, start: date, grain: Grain) -> bool:
    end, period = grain.last_day(start), answer.period
    is_cut_by_period = period is not None and (start < period.start <= end or start <= period.end < end)
    return is_cut_by_period or end > (answer.complete_through or date.max)
