"""The compiler's checks of SQL, not repeated for calibers that have passed them.

Each piece of SQL takes a millisecond, which every edit would otherwise pay thousands of times in a large source.
"""

from weakref import WeakKeyDictionary

from metadata.catalog import Catalog
from metadata.problems import Problem
from metrics.compiler.checks import check_expressions
from metrics.definitions import Caliber, Dataset, Definitions, Metric

Sql = tuple[str | None, str | None, str | None]

# Whether a caliber's SQL is sound depends on nothing but the catalog and the datasets.
_passed: WeakKeyDictionary[Catalog, tuple[tuple[Dataset, ...], set[Sql]]] = WeakKeyDictionary()


def check_new_expressions(definitions: Definitions, catalog: Catalog) -> list[Problem]:
    datasets, known = _passed.get(catalog, ((), set()))
    sound = known if datasets == definitions.datasets else set()
    metrics = [_without(sound, metric) for metric in definitions.metrics]
    problems = check_expressions(definitions.replacing(metrics=metrics), catalog)
    failed = {problem.path[:4] for problem in problems}
    sound = {
        _sql(caliber)
        for index, metric in enumerate(definitions.metrics)
        for position, caliber in enumerate(metric.calibers)
        if ("metrics", index, "calibers", position) not in failed
    }
    _passed[catalog] = definitions.datasets, sound
    return problems


def _without(sound: set[Sql], metric: Metric) -> Metric:
    blank = {"aggregate": None, "filter": None}
    calibers = (caliber.model_copy(update=blank) if _sql(caliber) in sound else caliber for caliber in metric.calibers)
    return metric.model_copy(update={"calibers": tuple(calibers)})


def _sql(caliber: Caliber) -> Sql:
    return caliber.dataset, caliber.aggregate, caliber.filter
