"""What a profile says, and how it is worked out from rows."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, datetime, tzinfo
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from metadata.catalog import Kind
from metadata.cells import to_json
from metadata.frozen import Frozen
from metadata.sensitivity import looks_private

Volume = Literal["low", "high", ""]
TOP_VALUES = 10
LONGEST_VALUE = 80


class ColumnProfile(Frozen):
    null_rate: float
    distinct_rate: float  # among the values that are not null
    low: str | None = None
    high: str | None = None
    top: tuple[tuple[str, float], ...] = ()  # the commonest values, each with its share of the rows
    quartiles: tuple[str, ...] = ()


class Profile(Frozen):
    row_count: int | None  # None when counting took too long
    sampled_rows: int  # rates and distributions come from these; counts and ranges from the whole table
    columns: dict[str, ColumnProfile]
    latest_date: date | None = None
    latest_column: str = ""  # where that date was found
    unusual_volume: Volume = ""

    def columns_in_order(self) -> list[tuple[str, ColumnProfile]]:
        return sorted(self.columns.items())


def profile_column(kind: Kind, values: Sequence[object], extremes: Sequence[object]) -> ColumnProfile:
    """`extremes` holds the least and greatest values of the whole column among others, or nothing if unknown."""
    counts = Counter(value for value in values if value is not None)
    present = counts.total()
    common = [(_text(value), count / len(values)) for value, count in counts.most_common(TOP_VALUES) if count > 1]
    ends, spread = _ordered(kind, extremes), _ordered(kind, values) if kind.is_number else []
    return ColumnProfile(
        null_rate=1 - present / len(values) if values else 0,
        distinct_rate=len(counts) / present if present else 0,
        low=_text(ends[0]) if ends else None,
        high=_text(ends[-1]) if ends else None,
        top=tuple((text, share) for text, share in common if _may_quote(text)),
        quartiles=tuple(_text(spread[len(spread) * quarter // 4]) for quarter in (1, 2, 3)) if spread else (),
    )


def day_of(text: str | None, zone: tzinfo) -> date | None:
    try:
        moment = datetime.fromisoformat(text or "")
        return (moment.astimezone(zone) if moment.tzinfo else moment).date()
    except (ValueError, OverflowError):
        return None


def unusual_volume(row_counts: Mapping[str, int]) -> Volume:
    """Whether the latest count, among counts by ISO date, is far from what the earlier days led one to expect."""
    days = sorted((date.fromisoformat(day), count) for day, count in row_counts.items())
    if len(days) < 2:
        return ""
    *usual, growth = [(after - before) / (end - start).days for (start, before), (end, after) in pairwise(days)]
    before, now = days[-2][1], days[-1][1]
    if now < before / 2:
        return "low"
    if len(usual) >= 3 and max(usual) >= 10:
        return "low" if min(usual) > 0 and growth < min(usual) / 2 else "high" if growth > 2 * max(usual) else ""
    return "high" if before >= 100 and now >= 2 * before else ""


def _ordered(kind: Kind, values: Sequence[object]) -> Sequence[object]:
    """SQLite lets a column hold values of any type, so those that do not belong are left out."""
    if kind.is_number:
        return sorted(value for value in values if isinstance(value, int | float | Decimal) and math.isfinite(value))
    return sorted((value for value in values if isinstance(value, date | str)), key=_text) if kind.is_time else []


def _text(value: object) -> str:
    return str(to_json(value))


def _may_quote(text: str) -> bool:
    return len(text) <= LONGEST_VALUE and text.isprintable() and not looks_private(text)
