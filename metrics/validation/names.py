"""The checks that every kind of definition needs: a name is defined once, and a reference resolves."""

from collections.abc import Iterable, Iterator

from metadata.language import gettext as _
from metadata.problems import Code, Problem, did_you_mean
from metrics.definitions import Definitions
from metrics.joins import JoinGraph

Path = tuple[str | int, ...]
Problems = Iterator[Problem]


def invalid(path: Path, message: str, suggestion: str = "") -> Problem:
    return Problem(Code.INVALID, message, suggestion, path)


def repeated(names: Iterable[str], section: Path, key: str = "name") -> Problems:
    seen = set()
    for index, name in enumerate(names):
        if name.casefold() in seen:
            yield invalid((*section, index, key), _("{name} is defined more than once.").format(name=name))
        seen.add(name.casefold())


def dataset_named(name: str, definitions: Definitions, path: Path) -> Problems:
    if name not in definitions.dataset:
        message = _("There is no dataset named {name}.").format(name=name)
        yield Problem(Code.NOT_FOUND, message, did_you_mean(name, definitions.dataset), path)


def dimension_named(name: str, definitions: Definitions, path: Path) -> Problems:
    if name not in definitions.dimension:
        message = _("There is no dimension named {name}.").format(name=name)
        yield Problem(Code.NOT_FOUND, message, did_you_mean(name, definitions.dimension), path)


def time_within_reach(name: str, dataset: str, definitions: Definitions, joins: JoinGraph, path: Path) -> Problems:
    """`name` must be a time dimension that gives each of the dataset's rows one date."""
    dimension = definitions.dimension.get(name)
    if dimension is None:
        yield from dimension_named(name, definitions, path)
    elif dimension.type != "time":
        yield invalid(path, _("{name} is not a time dimension.").format(name=name))
    elif all(known in definitions.dataset for known in (dataset, dimension.dataset)):
        broken_join = any(join.to not in definitions.dataset for join in definitions.dataset[dataset].joins)
        if joins.place(dataset, dimension) is None and not broken_join:
            message = _("No join leads from {dataset} to the dimension {name}.")
            yield invalid(path, message.format(dataset=dataset, name=name))
