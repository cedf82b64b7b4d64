"""What a request yields: the rows, and everything needed to say where they came from."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from metadata.catalog import Kind
from metrics.definitions import Caliber, Metric
from metrics.periods.calendar import Period

Role = Literal["time", "dimension", "segment", "value", "previous", "growth", "share", "detail"]
Reason = Literal["only", "named", "level", "department", "remembered"]


@dataclass(frozen=True, slots=True)
class Output:
    """A column of the result. Groups come first; then each measure's value, previous, growth and share."""

    name: str
    label: str
    role: Role
    kind: Kind
    unit: str = ""  # "percent" for a fraction
    dimension: str | None = None
    measure: int | None = None
    additive: bool = False  # whether the cells add up to the ungrouped figure


@dataclass(frozen=True, slots=True)
class Choice:
    """The caliber that answered for a metric, and why."""

    metric: Metric
    caliber: Caliber
    reason: Reason
    others: tuple[Caliber, ...] = ()  # the other calibers in force

    @property
    def id(self) -> str:
        return f"{self.metric.name}:{self.caliber.name}"


@dataclass(frozen=True, slots=True)
class Figures:
    columns: tuple[Output, ...]
    rows: tuple[tuple[Any, ...], ...]
    truncated: bool
    sql: str
    choices: tuple[Choice, ...]  # for the measures first, then for their formulas' operands
    period: Period | None  # the days that were read; None is all time
    previous_period: Period | None = None
    data_through: date | None = None  # the last day that has data, when that is before the period's end
    tied_at_cut: bool = False
    notes: tuple[str, ...] = ()  # what else the asker must know, such as a limit set by their access
    snapshot_version: int = 0
    lapsed: tuple[tuple[Any, ...], ...] = ()  # where falls were sought: the largest groups that have no facts any more
    latest_day: date | None = None  # how far the data is known to reach; see `_Prepared.latest_day`
