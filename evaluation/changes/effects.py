"""What a change does to the numbers, and how two calibers differ: one request, answered on two sides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import product
from typing import Any

from django.contrib.auth.models import User

from agents.replying.display import EXACT, as_decimal
from evaluation.changes.values import Change
from evaluation.comparing import compare
from metadata.executor import MOST_ROWS
from metadata.models import Source
from metrics.calibers import highest, in_force
from metrics.definitions import Caliber, Definitions
from metrics.dependence import Footings
from metrics.figures import Figures
from metrics.inspecting import asker_for, day_in_force
from metrics.query import Measure, MetricQuery
from metrics.querying import run_request


@dataclass(frozen=True, slots=True)
class Side:
    definitions: Definitions
    measure: Measure

    @property
    def caliber(self) -> Caliber | None:
        return self.definitions.metric[self.measure.metric].caliber(self.measure.caliber or "")

    @property
    def title(self) -> str:
        caliber = self.caliber
        return f"{self.definitions.metric[self.measure.metric].label} › {caliber.label if caliber else ''}"


@dataclass(frozen=True, slots=True)
class Line:
    group: Any  # None for a total, and for the group of NULL
    old: Decimal | None
    new: Decimal | None
    is_same: bool

    @property
    def difference(self) -> Decimal | None:
        """None where one side has no figure, which is not a figure of 0."""
        if self.old is None or self.new is None:
            return None
        return Decimal(0) if self.is_same else EXACT.subtract(self.new, self.old)

    @property
    def growth(self) -> Decimal | None:
        return self.difference / abs(self.old) if self.difference is not None and self.old else None


@dataclass(frozen=True, slots=True)
class Effect:
    lines: list[Line]
    is_cut: bool  # there are more groups than these
    notes: tuple[str, ...]


def effect(old: Side | None, new: Side, request: MetricQuery, source: Source, user: User) -> Effect:
    """Under the user's own access. `request` has no measure, and at most one breakdown."""
    results = [_run(side, request, source, user) if side else None for side in (old, new)]
    was, now = ({row[:-1]: row[-1] for row in result.rows} if result else {} for result in results)
    groups = was | now
    for result, cells in zip(results, (was, now), strict=True):
        if result and result.truncated:  # a group that was cut off must not pass for one that has no figure
            groups = {group: cell for group, cell in groups.items() if group in cells}
    lines = [_line(group[0] if group else None, was.get(group), now.get(group)) for group in groups]
    ran = [result for result in results if result]
    notes = dict.fromkeys(note for result in ran for note in result.notes)
    return Effect(lines, any(result.truncated for result in ran), tuple(notes))


def _run(side: Side, request: MetricQuery, source: Source, user: User) -> Figures:
    today = day_in_force(side.caliber, source)
    request = request.but(measures=(side.measure,))
    return run_request(request, side.definitions, source, user, asker=asker_for(user), today=today, limit=MOST_ROWS)


def _line(group: object, old: object, new: object) -> Line:
    return Line(group, as_decimal(old), as_decimal(new), compare([[old]], [[new]]).is_same)


def moved_by(changes: Sequence[Change], before: Definitions, after: Definitions) -> dict[Change, list[Measure]]:
    """For each of one source's changes, the calibers whose number it can move. They are those of `after`."""
    by_name = {(part.place.kind, *part.place[2:]): change for change in changes for part in change.whole}
    moved: dict[Change, list[Measure]] = {}
    old, new = Footings(before), Footings(after)
    for measure in _measures(after):
        was, now = (side.of(measure.metric, measure.caliber or "") for side in (old, new))
        names = (name for name in was | now if was.get(name) != now.get(name) and name in by_name)
        for change in dict.fromkeys(by_name[name] for name in names):
            moved.setdefault(change, []).append(measure)
    return moved


def defaults(definitions: Definitions, metric: str, today: date) -> list[Side]:
    """The calibers that answer a question which names none."""
    known = definitions.metric.get(metric)
    calibers = highest(in_force(known, today)) if known else []
    return [Side(definitions, Measure(metric=metric, caliber=caliber.name)) for caliber in calibers]


def handovers(before: Definitions, after: Definitions, metric: str, today: date) -> list[tuple[Side, Side]]:
    """Where such a question passes from one caliber to another, though neither's own number need have moved."""
    old, new = defaults(before, metric, today), defaults(after, metric, today)
    kept = {side.measure for side in old} & {side.measure for side in new}
    return [(was, now) for was, now in product(old, new) if not kept >= {was.measure, now.measure}]


def _measures(definitions: Definitions) -> Iterator[Measure]:
    return (Measure(metric=m.name, caliber=caliber.name) for m in definitions.metrics for caliber in m.calibers)
