"""The one chart spec, for the chat and the admin. It is data, never code; `templates/chart.html` draws it."""

import json
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from agents.replying.display import EXACT, MISSING, scale_for, show_exact, show_number, show_scaled
from metadata.frozen import Frozen
from metadata.language import gettext as _

MOST_POINTS = 1000
MOST_SERIES = 10  # as many as there are colours that can be told apart
LARGEST = Decimal("1e290")  # a canvas takes floats, which end near 1e308; this leaves room for totals
_MOST_FLAT = 40  # bars that may lie one under another
_ROOM = 48  # across a phone, in bytes of UTF-8, which makes Chinese count for its greater width

Amount = Annotated[Decimal, Field(allow_inf_nan=False, gt=Decimal("-1e300"), lt=Decimal("1e300"))]


class ChartKind(StrEnum):
    FIGURE = "figure"  # one value, and perhaps the earlier one after it
    LINE = "line"
    BARS = "bars"
    STACKED = "stacked"
    SHARE = "share"
    WATERFALL = "waterfall"  # a total, the changes to it, and the total that they lead to


class Tone(StrEnum):
    """A colour that carries a meaning."""

    GOOD = "good"
    BAD = "bad"
    CAUTION = "caution"
    QUIET = "quiet"


class Series(Frozen):
    name: str
    values: tuple[Amount | None, ...]  # one for each label; None is a gap, not a zero
    tone: Tone | None = None
    rows: tuple[int | None, ...] = ()  # where each value is in the answer's rows, for a click to drill down


class Change(NamedTuple):
    text: str
    tone: Tone


class Key(NamedTuple):
    """A line of the legend."""

    name: str
    colour: str
    amount: str = ""
    share: str = ""


class Chart(Frozen):
    kind: ChartKind
    title: str
    labels: tuple[str, ...] = Field(min_length=1, max_length=MOST_POINTS)
    series: tuple[Series, ...] = Field(min_length=1, max_length=MOST_SERIES)
    unit: str = ""  # `percent` shows fractions as percentages
    higher_is_better: bool | None = None  # colours a change
    flat: bool | None = None  # whether bars lie on their side; left out, their labels decide
    partial: tuple[int, ...] = ()  # the labels whose bucket has only some of its days
    notes: tuple[str, ...] = ()  # what it leaves out

    @model_validator(mode="after")
    def _is_drawable(self) -> Self:
        if any(len(series.values) != len(self.labels) for series in self.series):
            raise ValueError("each series needs one value for each label")
        if any(len(series.rows) not in (0, len(self.labels)) for series in self.series):
            raise ValueError("a series names a row for each label, or for none")
        if not self.suits(self.kind):
            raise ValueError(f"these values cannot be drawn truthfully as {self.kind}")
        return self

    def suits(self, kind: ChartKind) -> bool:
        values = self.series[0].values
        known = [value for value in values if value is not None]
        is_single = len(self.series) == 1
        match kind:
            case ChartKind.FIGURE:
                return is_single and len(values) <= 2
            case ChartKind.SHARE:
                return is_single and len(values) <= MOST_SERIES and any(known) and min(known) >= 0
            case ChartKind.WATERFALL:
                return is_single and len(known) == len(values) >= 2 and _adds_up(known)
        return True

    @property
    def figure(self) -> str:
        return show_number(self.series[0].values[0], self.unit, compact=True)

    @property
    def change(self) -> Change | None:
        """A figure against the earlier one. Two rates differ by points, anything else by its growth."""
        now, before = (*self.series[0].values, None)[:2]
        if now is None or before is None:
            return None
        step = EXACT.subtract(now, before)
        if not step:
            text = "±0"
        elif self.unit == "percent":
            text = _("{number} pts").format(number=show_number(step * 100))
        elif before:
            text = show_number(step / abs(before), "percent")
        else:
            text = show_number(step, self.unit, compact=True)
        return Change(f"+{text}" if step > 0 else text, self._tone(step))

    @property
    def rows(self) -> list[tuple[str, list[str]]]:
        """Each label with its exact values: what tooltips show, and what a screen reader is given."""
        return [(label, [self._exact(s.values[at]) for s in self.series]) for at, label in enumerate(self.labels)]

    @cached_property
    def lies_flat(self) -> bool:
        if self.flat is not None:
            return self.flat
        may_lie = self.kind in (ChartKind.BARS, ChartKind.WATERFALL) and len(self.labels) <= _MOST_FLAT
        return may_lie and are_crowded(self.labels)

    @property
    def height(self) -> int:
        """In pixels, so that the page can keep the room before anything is drawn. 0 leaves it to the style sheet."""
        bars = 1 if self.kind is ChartKind.STACKED else len(self.series)
        return 36 + len(self.labels) * max(30, 14 + 12 * bars) if self.lies_flat else 0

    @property
    def legend(self) -> list[Key]:
        if self.kind is not ChartKind.SHARE:
            keys = [Key(series.name, series.tone or str(at)) for at, series in enumerate(self.series)]
            return keys if len(keys) > 1 else []
        values = self.series[0].values
        total = sum(filter(None, values), Decimal(0))
        return [
            Key(label, str(at), short, show_number(value and value / total, "percent"))
            for at, (label, value, short) in enumerate(zip(self.labels, values, self._short(values), strict=True))
        ]

    @property
    def partial_labels(self) -> list[str]:
        return [self.labels[at] for at in self.partial]

    @property
    def drawing(self) -> str:
        """What charts.js reads. Floats only place the marks: every value that it prints arrives as text."""
        drawing = {"kind": self.kind, "unit": self.unit, "labels": self.labels, "flat": self.lies_flat}
        drawing |= {"partial": self.partial, "series": [self._drawn(series) for series in self.series]}
        return json.dumps(drawing, ensure_ascii=False, separators=(",", ":"))

    def _drawn(self, series: Series) -> dict[str, object]:
        drawn: dict[str, object] = {"name": series.name, "tone": series.tone, "rows": series.rows}
        drawn["exact"] = [self._exact(value) for value in series.values]
        if len(self.series) == 1 and self.kind in (ChartKind.BARS, ChartKind.WATERFALL):
            drawn["short"] = self._captions(series.values) if len(self.labels) <= _MOST_FLAT else None
        if self.kind is not ChartKind.WATERFALL:
            return drawn | {"data": [None if value is None else float(value) for value in series.values]}
        first, *steps, last = (value or Decimal(0) for value in series.values)
        levels = [float(level) for level in accumulate([first, *steps], EXACT.add)]
        bars = [(0, levels[0]), *pairwise(levels), (0, float(last))]
        tones = [Tone.GOOD if (step > 0) == (self.higher_is_better is not False) else Tone.BAD for step in steps]
        return drawn | {"data": bars, "tones": [Tone.QUIET, *tones, Tone.QUIET]}

    def _captions(self, values: Sequence[Decimal | None]) -> list[str]:
        steps = range(1, len(values) - 1) if self.kind is ChartKind.WATERFALL else ()
        return ["+" * (at in steps and (values[at] or 0) > 0) + text for at, text in enumerate(self._short(values))]

    def _short(self, values: Sequence[Decimal | None]) -> list[str]:
        """On one scale, as the table's column is."""
        if self.unit == "percent":
            return [show_number(value, "percent") for value in values]
        if self.kind is ChartKind.WATERFALL:  # its totals dwarf its steps, so no one scale suits both
            return [show_number(value, compact=True) for value in values]
        scale = scale_for(values)
        return [show_scaled(value, scale) if scale and value else show_number(value) for value in values]

    def _tone(self, step: Decimal) -> Tone:
        if not step or self.higher_is_better is None:
            return Tone.QUIET
        return Tone.GOOD if (step > 0) == self.higher_is_better else Tone.BAD

    def _exact(self, value: Decimal | None) -> str:
        return MISSING if value is None else show_exact(value, self.unit)


def are_crowded(labels: Sequence[str]) -> bool:
    """Whether they are too many or too long to stand side by side."""
    return len(labels) * max(6, *(len(label.encode(errors="replace")) for label in labels)) > _ROOM


def _adds_up(values: list[Decimal]) -> bool:
    """Within the noise of floats, since the steps of a rate are not exact."""
    return abs(sum(values[:-1]) - values[-1]) <= max(map(abs, values)) * Decimal("1e-9")
