"""Queries for the values that a dimension holds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from metadata.catalog import Catalog, Kind
from metadata.problems import Refusal
from metrics.compiler import nodes
from metrics.compiler.model import SemanticModel
from metrics.compiler.sql.conditions import holds
from metrics.compiler.sql.scans import Scan, Statement
from metrics.definitions import Condition, Dataset, Definitions, Value


def model_for_values(definitions: Definitions, catalog: Catalog) -> SemanticModel:
    """Where answers read past rows too, through `as_of` or `over_time`, the values in those rows are known values."""
    past = {join.to for dataset in definitions.datasets for join in dataset.joins if join.as_of}
    calibers = (caliber for metric in definitions.metrics for caliber in metric.calibers)
    balances = {caliber.dataset for caliber in calibers if caliber.over_time}
    past |= {dataset.name for dataset in definitions.datasets if dataset.snapshot and dataset.name in balances}
    datasets = [_with_its_past(dataset) if dataset.name in past else dataset for dataset in definitions.datasets]
    return SemanticModel(definitions.replacing(datasets=datasets), catalog)


def _with_its_past(dataset: Dataset) -> Dataset:
    day = dataset.valid[0] if dataset.valid else dataset.snapshot
    return dataset.model_copy(update={"valid": None, "snapshot": None, "key": (*dataset.key, day)})


@dataclass(frozen=True, slots=True)
class ValueColumn:
    """A dimension in one of the datasets that hold it."""

    model: SemanticModel
    dimension: str
    dataset: str

    @classmethod
    def each(cls, model: SemanticModel, dimension: str) -> list["ValueColumn"]:
        known = model.dimension(dimension)
        return [cls(model, dimension, dataset) for dataset in (known.dataset, *known.also)]

    def stored_columns(self) -> list[tuple[str, str]]:
        """(table, column) for all that the dimension is made from."""
        fragment = self.model.place(self.dataset, self.dimension)
        return [(self.model.table(dataset).full_name, column.name) for dataset, column in fragment.columns]

    def commonest_first(self, today: date) -> exp.Select:
        statement, scan = self._scan(today)
        query = self._select(scan, nodes.not_null(scan.dimension(self.dimension)))
        order = [nodes.by_size(nodes.count_rows()), nodes.ascending(scan.dimension(self.dimension))]
        return statement.finish(nodes.ordered(query, order))

    def equal_to(self, candidates: Sequence[Value], today: date) -> exp.Select | None:
        """None where the column's type rules out every candidate."""
        statement, scan = self._scan(today)
        possible = tuple(self._possible(candidates, scan))
        return statement.finish(self._select(scan, self._among(possible, scan))) if possible else None

    def equal_in_any_case(self, texts: Sequence[str], today: date) -> exp.Select | None:
        """None where letter case cannot matter. This query can use no index, so try `equal_to` first."""
        texts = [text for text in texts if text.lower() != text.upper()]
        statement, scan = self._scan(today)
        if self.model.place(self.dataset, self.dimension).kind not in (Kind.TEXT, Kind.OTHER):
            return None
        # Some engines lower only ASCII letters, so the usual spellings are also given outright.
        spellings = (spell(text) for text in texts for spell in (str, str.lower, str.upper, str.title, str.capitalize))
        lowered = [
            exp.Lower(this=nodes.text(str(text))) for text in self._possible(list(dict.fromkeys(spellings)), scan)
        ]
        subject = exp.Lower(this=nodes.cast(scan.dimension(self.dimension), exp.DType.TEXT))
        return statement.finish(self._select(scan, nodes.among(subject, lowered))) if lowered else None

    def _possible(self, candidates: Sequence[Value], scan: Scan) -> Iterator[Value]:
        for candidate in candidates:
            with suppress(Refusal):
                self._among((candidate,), scan)
                yield candidate

    def _among(self, values: tuple[Value, ...], scan: Scan) -> exp.Expr:
        return holds(Condition(dimension=self.dimension, op="in", values=values), scan)

    def _scan(self, today: date) -> tuple[Statement, Scan]:
        statement = Statement(self.model, today)
        return statement, Scan(statement, self.dataset)

    def _select(self, scan: Scan, test: exp.Expr) -> exp.Select:
        return scan.select([nodes.named(scan.dimension(self.dimension), "stored_value")], [test], groups=1)
