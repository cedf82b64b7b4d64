"""Checks of metrics and their calibers. The SQL in them is checked by the compiler."""

from metadata.language import gettext as _
from metrics.definitions import Caliber, Definitions, Level
from metrics.joins import JoinGraph
from metrics.validation.names import Path, Problems, dataset_named, invalid, repeated, time_within_reach

# Each of these decides which days go into a figure, so a caliber has at most one.
_WINDOWS = ("over_time", "to_date", "trailing_days")
_NEED_TIME = (*_WINDOWS, "whole_period", "default_period")
_NEED_ROWS = (*_WINDOWS, "whole_period", "dataset", "filter", "time", "additive")


def check_metrics(definitions: Definitions, joins: JoinGraph) -> Problems:
    yield from repeated((metric.name for metric in definitions.metrics), ("metrics",))
    for index, metric in enumerate(definitions.metrics):
        yield from repeated((caliber.name for caliber in metric.calibers), ("metrics", index, "calibers"))
        for position, caliber in enumerate(metric.calibers):
            path = ("metrics", index, "calibers", position)
            if caliber.level is Level.TEMPORARY and caliber.expires is None:
                yield invalid((*path, "expires"), _("A temporary caliber needs expires, its last day in force."))
            if (caliber.aggregate is None) == (caliber.formula is None):
                yield invalid((*path, "aggregate"), _("A caliber needs an aggregate or a formula, and not both."))
            elif caliber.formula is None:
                yield from _check_aggregate(caliber, definitions, joins, path)
            else:
                for key in _given(caliber, _NEED_ROWS):
                    message = _("A formula takes no {key}: each metric in it brings its own.").format(key=key)
                    yield invalid((*path, key), message)


def _check_aggregate(caliber: Caliber, definitions: Definitions, joins: JoinGraph, path: Path) -> Problems:
    if caliber.dataset is None:
        yield invalid((*path, "dataset"), _("An aggregate needs a dataset."))
    else:
        yield from dataset_named(caliber.dataset, definitions, (*path, "dataset"))
    if caliber.time:
        yield from time_within_reach(caliber.time, caliber.dataset or "", definitions, joins, (*path, "time"))
    else:
        for key in _given(caliber, _NEED_TIME):
            yield invalid((*path, key), _("{key} needs a time dimension.").format(key=key))
    if len(windows := _given(caliber, _WINDOWS)) > 1:
        message = _("{first} and {second} cannot be used together.").format(first=windows[0], second=windows[1])
        yield invalid((*path, windows[1]), message)


def _given(caliber: Caliber, keys: tuple[str, ...]) -> list[str]:
    fields = Caliber.model_fields
    return [key for key in keys if getattr(caliber, key) != fields[key].default]
