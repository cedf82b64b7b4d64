"""Which stored columns a caliber's number is computed from."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp

from metadata import verbatim
from metadata.catalog import Catalog
from metadata.lineage.edges import ROWS, Place
from metadata.lineage.naming import lineage_name
from metadata.problems import Refusal
from metrics.definitions import Caliber, Definitions
from metrics.dependence import Footings
from metrics.joins import JoinGraph


@dataclass(frozen=True, slots=True)
class Footprint:
    """Names are as lineage has them. A column that has been dropped is still among them."""

    calibers: frozenset[str]  # itself, and those beneath its formula, as metric:caliber
    measured: frozenset[Place]  # what it aggregates; the column is ROWS where it counts them
    columns: frozenset[Place]  # those, and what filters, dates and joins its rows
    datasets: frozenset[str]  # the roles in which it reads their tables

    @property
    def tables(self) -> set[str]:
        return {table for table, _column in self.columns}


def footprints(definitions: Definitions, catalog: Catalog) -> dict[str, Footprint]:
    """By metric:caliber."""
    reader, footings = _Reader(definitions, catalog), Footings(definitions)
    calibers = {(metric.name, each.name): each for metric in definitions.metrics for each in metric.calibers}
    own = {name: reader.read(caliber) for name, caliber in calibers.items()}
    found = {}
    for name, caliber in calibers.items():
        beneath = [each[1:] for each in footings.of(*name) if each[0] == "caliber"] if caliber.formula else [name]
        read = [place for each in beneath for place in own[each][1]]
        found[":".join(name)] = Footprint(
            frozenset(map(":".join, beneath)),
            reader.stored([place for each in beneath for place in own[each][0]]),
            reader.stored(read),
            frozenset(dataset for dataset, _column in read),
        )
    return found


class _Reader:
    """It goes by names alone. The compiler's model would stop at the first column that is gone."""

    def __init__(self, definitions: Definitions, catalog: Catalog) -> None:
        self._definitions, self._catalog, self._joins = definitions, catalog, JoinGraph(definitions)

    def read(self, caliber: Caliber) -> tuple[list[Place], list[Place]]:
        """What it measures and all that it reads, as pairs of a dataset and a column."""
        if (start := caliber.dataset or "") not in self._definitions.dataset:
            return [], []
        measured = self._named(start, caliber.aggregate) or [(start, ROWS)]
        read = [*measured, *self._named(start, caliber.filter), *self._time(start, caliber.time)]
        paths = self._joins.reach(start).paths
        steps = [step for dataset, _column in read for step in paths.get(dataset, ())]
        for step in steps:
            read += ((step.origin, column) for column in step.join.columns)
            read += ((step.join.to, column) for column in step.join.columns.values())
            read += self._time(start, step.join.as_of)
        for dataset in {start, *(step.join.to for step in steps)}:
            read += self._existence(dataset)
        return measured, read

    def _time(self, start: str, name: str | None) -> list[Place]:
        dimension = self._definitions.dimension.get(name or "")
        place = self._joins.place(start, dimension) if dimension else None
        return self._named(place.dataset, place.sql) if place else []

    def _existence(self, name: str) -> Iterator[Place]:
        dataset = self._definitions.dataset[name]
        yield from self._named(name, dataset.filter)
        columns = [dataset.latest_by, dataset.snapshot, *(dataset.valid or ())]
        columns += [*(dataset.key if dataset.latest_by else ()), dataset.partition.column if dataset.partition else ""]
        yield from ((name, column) for column in columns if column)

    def _named(self, dataset: str, sql: str | None) -> list[Place]:
        with suppress(Refusal):
            columns = verbatim.parse(sql, self._catalog.engine).find_all(exp.Column) if sql else ()
            return [(column.table or dataset, column.name) for column in columns]
        return []

    def stored(self, read: list[Place]) -> frozenset[Place]:
        datasets = self._definitions.dataset
        return frozenset(
            (lineage_name(self._catalog, datasets[name].table), column.lower())
            for name, column in read
            if name in datasets
        )
