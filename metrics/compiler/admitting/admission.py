"""Refuses a request whose dimensions its metrics cannot reach, or that reads what the asker may not."""

import re
from collections.abc import Sequence

from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Refusal, refuse
from metrics.compiler.admitting.validation import filters_of
from metrics.compiler.admitting.visibility import Visibility
from metrics.compiler.calculations import Leaf
from metrics.compiler.model import SemanticModel
from metrics.compiler.sql.conditions import dimensions_of
from metrics.definitions import Dimension
from metrics.query import MetricQuery

_TIME_OF_DAY = re.compile(r"%[HIk]|(?i:hour|minute|\bHH|\bTIME\(|\bAS TIME\b)")


def admit(request: MetricQuery, leaves: Sequence[Leaf], model: SemanticModel, visibility: Visibility) -> None:
    filtered = [name for test in filters_of(request) for name in dimensions_of(test, model)]
    used = [*filtered, *request.group_by]
    for leaf in leaves:
        visibility.require_leaf(leaf)
        for dimension in map(model.dimension, used):
            if not model.joins.place(leaf.dataset, dimension):
                raise _out_of_reach(leaf, dimension, usable_dimensions(leaves, model, visibility))
        for name in used if request.shape == "figures" else filtered:
            visibility.require_dimension(leaf.dataset, name)
        time = leaf.choice.caliber.time
        if request.shape == "figures" and time and time in used and (request.comparison or not leaf.adds_over_time):
            message = _("For this figure, {dimension} has to be given as a period or as time buckets.")
            raise refuse(Code.UNANSWERABLE, message.format(dimension=model.dimension(time).label))
        for name in used if leaf.is_daily_average else ():
            if _sorts_the_days(leaf, name, model):
                message = _("Each {dimension} holds only some of the days, so it has no daily average.")
                advice = _("Ask for the total, or for the figures by day.")
                raise refuse(Code.UNANSWERABLE, message.format(dimension=model.dimension(name).label), advice)


def usable_dimensions(leaves: Sequence[Leaf], model: SemanticModel, visibility: Visibility) -> list[Dimension]:
    """Those by which the asker can split and filter all of the leaves."""
    datasets = {leaf.dataset for leaf in leaves}
    return [
        model.dimension(name)
        for name in model.dimensions_from(leaves[0].dataset)
        if all(visibility.can_split(dataset, name) for dataset in datasets)
    ]


def _sorts_the_days(leaf: Leaf, dimension: str, model: SemanticModel) -> bool:
    """Whether the leaf's day alone decides it, as it does a weekday, be that computed or read from a calendar table."""
    place, read = model.whereabouts(leaf.dataset, dimension), model.place(leaf.dataset, dimension).columns
    keys = [{(step.origin, model.column(step.origin, name)) for name in step.join.columns} for step in place.path]
    clock = set(leaf.clock.sql.columns) if leaf.clock else None
    return clock in (set(read), *keys) and not _TIME_OF_DAY.search(place.sql)


def _out_of_reach(leaf: Leaf, dimension: Dimension, usable: Sequence[Dimension]) -> Refusal:
    message = _("{metric} cannot be split or filtered by {dimension}: its rows do not each belong to just one.")
    labels = listed(known.label for known in usable if known.type != "time")
    suggestion = _("These do work: {dimensions}.").format(dimensions=labels) if labels else ""
    return refuse(Code.UNANSWERABLE, message.format(metric=leaf.label, dimension=dimension.label), suggestion)
