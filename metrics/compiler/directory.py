"""The metrics that one asker can have, with their calibers and the dimensions that each reaches."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from metadata.access.policy import Policy
from metadata.problems import Refusal
from metrics.calibers import Asker, TiedCalibers, in_force
from metrics.compiler.admitting.admission import usable_dimensions
from metrics.compiler.admitting.visibility import Visibility
from metrics.compiler.calculations import Calculations, Leaf
from metrics.compiler.model import SemanticModel
from metrics.definitions import Caliber, Dimension, Metric
from metrics.query import Measure, MetricQuery


@dataclass(frozen=True, slots=True)
class ListedCaliber:
    caliber: Caliber
    dimensions: tuple[Dimension, ...]  # those that it can be split and filtered by
    has_time: bool  # whether it can be asked for a period


@dataclass(frozen=True, slots=True)
class ListedMetric:
    metric: Metric
    calibers: tuple[ListedCaliber, ...]


def metrics_for(model: SemanticModel, policy: Policy, today: date) -> list[ListedMetric]:
    """A caliber that has expired, is broken or reads something denied is left out, as is a metric with no other."""
    visibility, listing = Visibility(model, policy), []
    for metric in model.definitions.metrics:
        calibers = []
        for caliber in in_force(metric, today):
            with suppress(Refusal):
                leaves = _leaves(Measure(metric=metric.name, caliber=caliber.name), model, today)
                for leaf in leaves:
                    visibility.require_leaf(leaf)
                dimensions = tuple(usable_dimensions(leaves, model, visibility))
                calibers.append(ListedCaliber(caliber, dimensions, all(leaf.clock for leaf in leaves)))
        if calibers:
            listing.append(ListedMetric(metric, tuple(calibers)))
    return listing


def _leaves(measure: Measure, model: SemanticModel, today: date) -> tuple[Leaf, ...]:
    """Where an operand's calibers tie, the first stands for them."""
    settled: dict[str, str] = {}
    while True:
        try:
            return Calculations(MetricQuery(measures=(measure,), calibers=settled), model, Asker(), today).leaves
        except TiedCalibers as tie:
            settled[tie.metric.name] = tie.calibers[0].name
