"""Whether two results say the same. Evaluation, previews and reports all ask here.

Columns are matched by what they hold, never by name or place. Integers and decimals must be equal. A float is the
sum of its rounding errors, so where either side holds floats the last digits may differ, though never by a cent.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from metadata.cells import to_json
from metadata.language import gettext as _

Rows = Sequence[Sequence[object]]
Number = Decimal | float
Cell = Number | str | None
Column = Sequence[Cell]

RELATIVE_ERROR = 1e-9
SMALLEST_ERROR, LARGEST_ERROR = 1e-9, 1e-3
MOST_PAIRINGS = 1000  # only many columns that hold the same values come near it
_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")  # 00731 is a code
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True, slots=True)
class Comparison:
    is_same: bool
    difference: str = ""  # in words that quote no cell, so that anyone may read them
    is_exact: bool = True  # false where floats were compared


@dataclass(frozen=True, slots=True)
class _Pair:
    """An expected column and an actual one, with cells that count as equal made equal."""

    index: int  # of the actual column
    expected: Sequence[Hashable]
    actual: Sequence[Hashable]
    is_exact: bool


def compare(
    expected: Rows, actual: Rows, *, ordered: bool = False, allow_more: bool = False, previous: Collection[int] = ()
) -> Comparison:
    """Cells are a driver's values or their JSON forms. In an `ordered` result, only tied rows may change places.

    With `allow_more`, `actual` may also hold columns that were not asked for, and empty time buckets.
    Its `previous` columns hold an earlier period's figure, which counts only with the current one to its left.
    """
    wanted, got = _cells(expected), _cells(actual)
    spare = _spare(wanted, got) if allow_more else set()
    if not len(got) - len(spare) <= len(wanted) <= len(got):
        message = _("Rows expected: {expected:,}. Rows found: {actual:,}.")
        return Comparison(False, message.format(expected=len(wanted), actual=len(got)))
    if not wanted:
        return Comparison(True)
    if len(got[0]) < len(wanted[0]) or (len(got[0]) > len(wanted[0]) and not allow_more):
        message = _("Columns expected: {expected}. Columns found: {actual}.")
        return Comparison(False, message.format(expected=len(wanted[0]), actual=len(got[0])))
    difference = _("The values differ.")
    for pairs, places in _matches(wanted, got, spare):
        used = {pair.index for pair in pairs}
        if any(index in used and index - 1 not in used for index in previous):
            continue
        if not ordered or _keeps_order(places, wanted):
            return Comparison(True, is_exact=all(pair.is_exact for pair in pairs))
        difference = _("The rows are the same, but in another order.")
    return Comparison(False, difference)


def holders(expected: Rows, actual: Rows) -> list[set[int]]:
    """For each expected column, the actual ones that can stand for it. Empty where no rows match."""
    wanted, got = _cells(expected), _cells(actual)
    ways = [pairs for pairs, _rows in _matches(wanted, got, _spare(wanted, got))]
    return [{pair.index for pair in pairs} for pairs in zip(*ways, strict=True)]


def _matches(
    wanted: Sequence[Column], got: Sequence[Column], spare: set[int]
) -> Iterator[tuple[list[_Pair], list[int]]]:
    """Each pairing of the columns under which the rows match too, with the places of the expected rows."""
    has_growth = any(map(_ends_in_growth, wanted))
    for pairs in islice(_pairings(wanted, got, has_growth), MOST_PAIRINGS):
        if places := _places(pairs, spare, has_growth):
            yield pairs, places


def _spare(wanted: Sequence[Column], got: Sequence[Column]) -> set[int]:
    return {index for index, row in enumerate(got) if _is_empty(row, alone=not wanted)}


def _cells(rows: Rows) -> list[Column]:
    return [tuple(map(_cell, row)) for row in rows]


def _cell(value: object) -> Cell:
    if isinstance(value, float) and math.isfinite(value):
        return value
    match to_json(value):
        case None:
            return None
        case int(number):  # with the booleans, which some engines return as 0 and 1
            return Decimal(number)
        case str(text) if _NUMBER.fullmatch(text):
            return Decimal(text)
        case str(text) if _DAY.match(text):
            return re.sub(r"^(.{10})T", r"\1 ", text).removesuffix(" 00:00:00")
        case other:
            return str(other)


def _is_empty(row: Sequence[Cell], *, alone: bool) -> bool:
    """A time bucket that lacks a figure or, where no rows are expected, a total of nothing."""
    is_bucket = any(isinstance(cell, str) and _DAY.match(cell) for cell in row)
    if alone:
        return not any(cell for cell in row if not (is_bucket and isinstance(cell, str)))
    return is_bucket and not all(row)


def _pairings(wanted: Sequence[Column], got: Sequence[Column], has_growth: bool) -> Iterator[list[_Pair]]:
    """Each way to give every expected column an actual one that holds its values."""
    actual = list(zip(*got, strict=True))
    fits = [
        [pair for index, other in enumerate(actual) if (pair := _pair(index, column, other))]
        for column in zip(*wanted, strict=True)
    ]

    def extend(chosen: list[_Pair]) -> Iterator[list[_Pair]]:
        if len(chosen) == len(fits):
            yield chosen
            return
        for pair in fits[len(chosen)]:
            if all(pair.index != other.index for other in chosen):
                yield from extend([*chosen, pair])

    # Only their places say which figure is the current one and which the previous.
    for pairs in extend([]) if all(fits) else ():
        if not has_growth or pairs[-3].index < pairs[-2].index:
            yield pairs


def _pair(index: int, expected: Column, actual: Column) -> _Pair | None:
    is_exact = not any(isinstance(cell, float) for cell in (*expected, *actual))
    if not is_exact:
        standing = _representatives([cell for cell in (*expected, *actual) if isinstance(cell, Number)])
        expected, actual = ([standing.get(cell, cell) for cell in column] for column in (expected, actual))
    return _Pair(index, expected, actual, is_exact) if Counter(expected) <= Counter(actual) else None


def _representatives(numbers: Sequence[Number]) -> dict[Cell, Cell]:
    """For each number, the least of those that it is close to."""
    found: dict[Cell, Cell] = {}
    least: Number | None = None
    for number in sorted(numbers, key=float):
        if least is None or not _is_close(float(least), float(number)):
            least = number
        found[number] = least
    return found


def _is_close(a: float, b: float) -> bool:
    size = max(abs(a), abs(b))
    return abs(a - b) <= max(min(size * RELATIVE_ERROR, LARGEST_ERROR), SMALLEST_ERROR, 4 * math.ulp(size))


def _ends_in_growth(row: Column) -> bool:
    figures = [float(cell) for cell in row[-3:] if isinstance(cell, Number)]
    if len(figures) < 3 or not figures[1]:
        return False
    current, previous, growth = figures
    return _is_close((current - previous) / abs(previous), growth)


def _places(pairs: Sequence[_Pair], spare: set[int], has_growth: bool) -> list[int] | None:
    """Where each expected row is in the actual result, provided that only spare rows are left over."""
    free: dict[tuple[Hashable, ...], list[int]] = {}
    for index, row in enumerate(zip(*(pair.actual for pair in pairs), strict=True)):
        free.setdefault(row, []).append(index)
    places = []
    for row in zip(*(pair.expected for pair in pairs), strict=True):
        if not free.get(row):
            return None
        places.append(free[row].pop(0))
    left_over = ((index, row) for row, indexes in free.items() for index in indexes)
    return places if all(index in spare and _lacks_figures(row, has_growth) for index, row in left_over) else None


def _lacks_figures(row: Sequence[Hashable], has_growth: bool) -> bool:
    """Of the expected columns. A bucket with nothing on one side has no growth, and a reference may drop it."""
    if has_growth:
        return not (row[-1] or (row[-3] and row[-2]))
    return not all(row) and not any(cell for cell in row if isinstance(cell, Number))


def _keeps_order(places: Sequence[int], wanted: Sequence[Column]) -> bool:
    figures = [[cell for cell in row if isinstance(cell, Number)] or row for row in wanted]
    return [figures[rank] for rank in sorted(range(len(places)), key=places.__getitem__)] == figures
