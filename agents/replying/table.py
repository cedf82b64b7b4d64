"""A result as its summary reads it: each row's name and figures, and the dates in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from agents.replying.display import (
    Number,
    as_decimal,
    name_day,
    name_ends,
    name_whole_unit,
    show_bucket,
    show_number,
    show_value,
)
from metadata.language import gettext as _
from metadata.language import listed
from metrics.definitions import Definitions
from metrics.figures import Figures, Output, Role
from metrics.periods.calendar import EARLIEST
from metrics.query import Aspect, MetricQuery
from metrics.wording import describe_value

Row = tuple[Any, ...]

MOST_NAMES = 3


@dataclass(frozen=True, slots=True)
class Table:
    request: MetricQuery
    figures: Figures
    definitions: Definitions
    today: date

    def columns(self, *roles: Role) -> list[Output]:
        return [column for column in self.figures.columns if column.role in roles]

    def stored(self, row: Row, of: Output, role: Role = "value") -> Any:
        """A measure's value, previous value, growth or share."""
        cells = zip(self.figures.columns, row, strict=True)
        return next((cell for column, cell in cells if (column.role, column.measure) == (role, of.measure)), None)

    def cell(self, row: Row, of: Output, role: Role = "value") -> Decimal | None:
        return as_decimal(self.stored(row, of, role))

    def amount(self, row: Row, of: Output) -> str:
        """A figure need not be a number: the latest of some dates is a date."""
        return show_amount(self.stored(row, of), of)

    def pair(self, name: str, row: Row, of: Output) -> str:
        if self.stored(row, of) is None:
            return _("{name} with no figure").format(name=name)
        return _("{name} at {value}").format(name=name, value=self.amount(row, of))

    def aspect(self, row: Row, of: Output, aspect: Aspect) -> Decimal | None:
        if aspect != "change":
            return self.cell(row, of, aspect)
        value, previous = self.cell(row, of), self.cell(row, of, "previous")
        return None if value is None or previous is None else value - previous

    def name(self, row: Row) -> str:
        """What tells a row from the others: its first cells."""
        names = []
        for column, cell in zip(self.columns("time", "dimension", "segment"), row, strict=False):
            dimension = self.definitions.dimension.get(column.dimension or "")
            if column.role == "time" and cell is not None:
                names.append(show_bucket(cell, self.request.grain))
            elif dimension and cell is None:
                names.append(_("(no {dimension})").format(dimension=dimension.label))
            elif dimension and dimension.values:
                names.append(describe_value(cell, dimension))
            else:
                names.append(show_value(cell))
        return " / ".join(names)

    def names(self, rows: Sequence[Row]) -> str:
        names = listed(map(self.name, rows[:MOST_NAMES]))
        return _("{names} and others").format(names=names) if len(rows) > MOST_NAMES else names

    @property
    def is_cut(self) -> bool:
        """Whether groups that have figures may be missing from the rows."""
        return self.figures.truncated or self.request.leaves_groups_out

    @property
    def has_one_earlier_period(self) -> bool:
        """The earlier period spans all buckets and all measures, so it can misdate a single previous value."""
        figures = self.figures
        stops_early = figures.data_through and figures.period and figures.data_through < figures.period.end
        has_target = any(choice.caliber.whole_period for choice in figures.choices)
        return not (self.request.grain or (len(self.request.measures) > 1 and (stops_early or has_target)))

    @property
    def when(self) -> str:
        period = self.figures.period
        calibers = [choice.caliber for choice in self.figures.choices if not choice.caliber.formula]
        is_stock = bool(calibers) and not self.request.grain and all(c.over_time or not c.time for c in calibers)
        if period is None:
            return _("as last recorded (all time)") if is_stock else _("over all time")
        if period.start == EARLIEST:
            wording = _("as last recorded by {end}") if is_stock else _("over all time through {end}")
            return wording.format(end=name_day(period.end))
        if period.start == period.end:
            return _("on {day}").format(day=name_day(period.start))
        if unit := name_whole_unit(period):
            return (_("as last recorded in {period}") if is_stock else _("in {period}")).format(period=unit)
        wording = _("as last recorded from {start} to {end}") if is_stock else _("from {start} to {end}")
        return wording.format(**name_ends(period))


def show_amount(value: Number | None, of: Output) -> str:
    return _("no data") if value is None else show_number(value, of.unit, kind=of.kind)
