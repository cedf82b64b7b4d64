"""Drafts beside what owners have written. Whatever is theirs stays exactly as it is."""

from collections.abc import Collection, Mapping

from metadata.catalog import Catalog
from metrics.definitions import Dataset, Definitions, Metric
from metrics.drafting.words import identifier
from metrics.joins import JoinGraph
from metrics.text import normalise
from metrics.validation import validate

SECTIONS = ("datasets", "dimensions", "metrics")
Item = tuple[str, str]  # a section, and a name in it


def additions(draft: Definitions, own: Definitions, catalog: Catalog) -> Definitions:
    """What the draft has and the owners lack, in terms of their datasets and dimensions where they have them."""
    datasets = _dataset_names(draft, own, catalog)
    defined = {(d.dataset, d.sql.casefold()): d.name for d in own.dimensions}
    taken = {name.casefold() for name in own.dimension}
    dimensions = {
        d.name: defined.get((datasets[d.dataset], d.sql.casefold())) or identifier(d.name, taken)
        for d in draft.dimensions
    }
    said = {normalise(name) for metric in own.metrics for name in (metric.name, *metric.names)}
    computed = {(c.dataset, c.aggregate, c.time) for metric in own.metrics for c in metric.calibers}
    metrics = [_repointed(metric, datasets, dimensions) for metric in draft.metrics]
    new = draft.replacing(
        datasets=[_renamed(d, datasets, dimensions) for d in draft.datasets if datasets[d.name] not in own.dataset],
        dimensions=[
            d.model_copy(
                update={
                    "name": dimensions[d.name],
                    "dataset": datasets[d.dataset],
                    "also": {datasets[name]: sql for name, sql in d.also.items()},
                }
            )
            for d in draft.dimensions
            if dimensions[d.name] not in own.dimension
        ],
        metrics=[
            metric
            for metric in metrics
            if said.isdisjoint(map(normalise, (metric.name, *metric.names)))
            if computed.isdisjoint((c.dataset, c.aggregate, c.time) for c in metric.calibers)
        ],
    )
    return sound_part(new, own, catalog)


def merged(own: Definitions, new: Definitions) -> Definitions:
    return own.replacing(**{section: getattr(own, section) + getattr(new, section) for section in SECTIONS})


def sound_part(new: Definitions, own: Definitions, catalog: Catalog) -> Definitions:
    """Without whatever would not load beside the owners' definitions, and then without what needed that."""
    while True:
        places = {problem.path[:2] for problem in validate(merged(own, new), catalog)}
        unsound = {
            (section, entry.name)
            for section in SECTIONS
            for index, entry in enumerate(getattr(new, section), len(getattr(own, section)))
            if (section, index) in places
        }
        if not unsound:
            return new
        new = _only(new, items_of(new) - unsound)


def items_of(definitions: Definitions) -> set[Item]:
    return {(section, entry.name) for section in SECTIONS for entry in getattr(definitions, section)}


def chosen_part(new: Definitions, chosen: Collection[Item]) -> Definitions:
    """The chosen items, with the datasets that they join to and the time dimensions that they need."""
    refused = {name for name in new.dataset if ("datasets", name) not in chosen}
    metrics = [m for m in new.metrics if ("metrics", m.name) in chosen and m.calibers[0].dataset not in refused]
    dimensions = {d.name for d in new.dimensions if ("dimensions", d.name) in chosen and d.dataset not in refused}
    graph = JoinGraph(new)
    datasets = {name for start in new.dataset.keys() - refused for name in graph.reach(start).paths}
    dimensions |= {join.as_of for name in datasets for join in new.dataset[name].joins if join.as_of}
    dimensions |= {caliber.time for metric in metrics for caliber in metric.calibers if caliber.time}
    gone = new.dataset.keys() - datasets
    return new.replacing(
        datasets=[dataset for dataset in new.datasets if dataset.name in datasets],
        dimensions=[
            d.model_copy(update={"also": {name: sql for name, sql in d.also.items() if name not in gone}})
            for d in new.dimensions
            if d.name in dimensions
        ],
        metrics=metrics,
    )


def _only(definitions: Definitions, items: Collection[Item]) -> Definitions:
    kept = {key: [entry for entry in getattr(definitions, key) if (key, entry.name) in items] for key in SECTIONS}
    return definitions.replacing(**kept)


def _dataset_names(draft: Definitions, own: Definitions, catalog: Catalog) -> dict[str, str]:
    """A table's first role is the owners' first dataset on that table, unless one of theirs has its very name."""
    names: dict[str, str] = {}
    taken = {name.casefold() for name in own.dataset}
    for dataset in draft.datasets:
        theirs = [d.name for d in own.datasets if catalog.table(d.table) is catalog.table(dataset.table)]
        is_first = next(d for d in draft.datasets if d.table == dataset.table) is dataset
        if dataset.name in theirs:
            names[dataset.name] = dataset.name
        else:
            names[dataset.name] = theirs[0] if theirs and is_first else identifier(dataset.name, taken)
    return names


def _renamed(dataset: Dataset, datasets: Mapping[str, str], dimensions: Mapping[str, str]) -> Dataset:
    joins = (j.model_copy(update={"to": datasets[j.to], "as_of": dimensions.get(j.as_of or "")}) for j in dataset.joins)
    return dataset.model_copy(update={"name": datasets[dataset.name], "joins": tuple(joins)})


def _repointed(metric: Metric, datasets: Mapping[str, str], dimensions: Mapping[str, str]) -> Metric:
    calibers = (
        c.model_copy(update={"dataset": datasets[c.dataset or ""], "time": dimensions.get(c.time or "")})
        for c in metric.calibers
    )
    return metric.model_copy(update={"calibers": tuple(calibers)})
