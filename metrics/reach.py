"""What a metric can be split and filtered by, known from the definitions alone."""

from collections.abc import Iterator, Sequence

from metrics.calibers import highest
from metrics.definitions import Caliber, Definitions
from metrics.formulas import read_formula
from metrics.joins import JoinGraph


class MetricReach:
    """Where no caliber is named, those at the metric's highest level stand for it.

    The definitions must have passed their checks, so that every name resolves and no formula is circular.
    """

    def __init__(self, definitions: Definitions, joins: JoinGraph | None = None) -> None:
        self._definitions = definitions
        self._joins = joins or JoinGraph(definitions)

    def reach(self, metric: str, dimension: str, caliber: str | None = None) -> int | None:
        """The joins from the metric to the dimension, added up over a formula's operands; None if out of reach."""
        distances = (self._distance(standing, dimension) for standing in self._standing(metric, caliber))
        return min((distance for distance in distances if distance is not None), default=None)

    def nearest(self, dimensions: Sequence[str], measures: Sequence[tuple[str, str | None]]) -> list[str]:
        """Those with the fewest joins from any of the (metric, caliber) pairs; with no pair, all of them."""
        closest: set[str] = set()
        for metric, caliber in measures:
            joins = {name: self.reach(metric, name, caliber) for name in dimensions}
            fewest = min((count for count in joins.values() if count is not None), default=None)
            closest |= {name for name in dimensions if joins[name] == fewest}
        return [name for name in dimensions if name in closest or not closest]

    def time_dimensions(self, metric: str, caliber: str | None = None) -> frozenset[str]:
        """The dimensions by which a period is applied to the metric. A current figure has none."""
        return frozenset(found.time for found in self.aggregates(metric, caliber) if found.time)

    def aggregates(self, metric: str, caliber: str | None = None) -> Iterator[Caliber]:
        """The calibers that read a dataset, found through any formulas."""
        for standing in self._standing(metric, caliber):
            if standing.formula is None:
                yield standing
            else:
                for operand in read_formula(standing.formula).operands:
                    yield from self.aggregates(operand.metric, operand.caliber)

    def operands(self, metric: str) -> Iterator[str]:
        """Every metric that any of its formulas uses, however deep."""
        for caliber in self._definitions.metric[metric].calibers:
            for operand in read_formula(caliber.formula).operands if caliber.formula else ():
                yield operand.metric
                yield from self.operands(operand.metric)

    def _standing(self, metric: str, caliber: str | None) -> list[Caliber]:
        calibers = self._definitions.metric[metric].calibers
        return highest([known for known in calibers if caliber in (None, known.name)])

    def _distance(self, caliber: Caliber, dimension: str) -> int | None:
        if caliber.formula is None:
            place = self._joins.place(caliber.dataset or "", self._definitions.dimension[dimension])
            return len(place.path) if place else None
        total = 0
        for operand in read_formula(caliber.formula).operands:
            distance = self.reach(operand.metric, dimension, operand.caliber)
            if distance is None:
                return None
            total += distance
        return total
