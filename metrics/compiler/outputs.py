"""The result's columns: their names, labels, types and units."""

from metadata.catalog import Kind
from metadata.language import gettext as _
from metrics.compiler.calculations import Calculation
from metrics.compiler.expressions.arithmetic import Nature
from metrics.compiler.model import SemanticModel
from metrics.compiler.nodes import Names
from metrics.figures import Output, Role
from metrics.periods.calendar import Grain
from metrics.query import MetricQuery


def time_output(grain: Grain, names: Names) -> Output:
    labels = {"day": _("Day"), "week": _("Week"), "month": _("Month"), "quarter": _("Quarter"), "year": _("Year")}
    return Output(names.take(grain.value), labels[grain], "time", Kind.DATE)


def dimension_output(name: str, dataset: str, model: SemanticModel, names: Names) -> Output:
    dimension, stored = model.dimension(name), model.place(dataset, name)
    kind = Kind.DATE if dimension.type == "time" else stored.kind
    return Output(names.take(name), dimension.label, "dimension", kind, dimension=name)


def figure_outputs(
    calculation: Calculation, position: int, request: MetricQuery, has_share: bool, names: Names
) -> tuple[Output, Output | None, Output | None, Output | None]:
    """The value, the previous value, growth and share."""
    metric, (name, label) = calculation.choice.metric, _title(calculation, position, request)
    adds_up = (
        calculation.nature is Nature.ADDITIVE
        and not request.segments
        and (not request.grain or all(leaf.adds_over_time for leaf in calculation.leaves()))
    )

    def amount(role: Role, wanted: str, heading: str) -> Output:
        return Output(names.take(wanted), heading, role, calculation.kind, metric.unit, None, position, adds_up)

    def fraction(role: Role, heading: str) -> Output:
        return Output(names.take(f"{name}_{role}"), heading, role, Kind.FLOAT, "percent", None, position)

    compares = request.comparison is not None
    return (
        amount("value", name, label),
        amount("previous", f"{name}_previous", _("Previous {metric}").format(metric=label)) if compares else None,
        fraction("growth", _("{metric} growth").format(metric=label)) if compares else None,
        fraction("share", _("{metric} share").format(metric=label)) if has_share else None,
    )


def _title(calculation: Calculation, position: int, request: MetricQuery) -> tuple[str, str]:
    """A name and a label that tell the measure from the others of its metric."""
    metric, caliber, measure = calculation.choice.metric, calculation.choice.caliber, request.measures[position]
    name, label = metric.name, metric.label
    if measure.caliber and caliber.names:
        label = caliber.label
    if any(other.metric == metric.name and other.caliber != measure.caliber for other in request.measures):
        name = f"{name}_{caliber.name}"
        if label == metric.label:
            label = _("{metric} ({caliber})").format(metric=label, caliber=caliber.label)
    if measure.daily_average:
        return f"{name}_per_day", _("{metric} per day").format(metric=label)
    return name, label
