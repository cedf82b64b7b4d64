"""The meanings of spans that rules make out of several."""

from dataclasses import dataclass
from typing import Literal

from metrics.periods.calendar import Grain
from metrics.query import TIME, Filter


@dataclass(frozen=True, slots=True)
class Pick:
    """One value or term as it was said, with a filter for each dimension that it could belong to."""

    words: str
    meanings: tuple[Filter, ...]
    is_value: bool = True


@dataclass(frozen=True, slots=True)
class Selection:
    """Values or terms in a list, such as "except A, B and C"."""

    picks: tuple[Pick, ...]
    negated: bool = False
    discarded: bool = False  # "drop A": lifts a filter on A if there is one, and otherwise excludes A
    compared: bool = False
    named: bool = False  # a word beside it said which dimension it belongs to
    loose: bool = False  # its last two picks have only a comma between them


@dataclass(frozen=True, slots=True)
class Group:
    """A dimension or time unit that may become a breakdown."""

    how: Literal["each", "which", "bare"]
    dimensions: tuple[str, ...] = (TIME,)  # more than one where dimensions share the name
    grain: Grain | None = None
    count: int | None = None
    plural: bool = False
    head: bool = False  # only what a filter describes, as in "large stores", unless a breakdown is called for

    def is_like(self, other: "Group") -> bool:
        """As the two of "city by city" are."""
        return (self.dimensions, self.grain) == (other.dimensions, other.grain)


@dataclass(frozen=True, slots=True)
class Rank:
    descending: bool | None  # None for "best" and "worst", which depend on the metric
    count: int | None = None
    superlative: bool = False
    best: bool = True
    pace: str = ""  # "fast", "slow" or "steep": said of growth, or of a length of time


Comparator = Literal["gt", "gte", "lt", "lte", "eq"]


@dataclass(frozen=True, slots=True)
class Amount:
    value: int | float
    is_percent: bool = False
    unit: str = ""


@dataclass(frozen=True, slots=True)
class Bound:
    op: Comparator
    amount: Amount


@dataclass(frozen=True, slots=True)
class Limit:
    """Bounds on a number dimension, such as "area over 100"."""

    dimensions: tuple[str, ...]
    words: str
    bounds: tuple[Bound, ...]
