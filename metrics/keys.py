"""Queries that find the rows which make a declared key untrue."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from sqlglot import exp

from metadata.existence import existing_rows
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Problem
from metrics.compiler import nodes
from metrics.compiler.model import SemanticModel
from metrics.definitions import Dataset


class Fault(StrEnum):
    DUPLICATES = "duplicates"
    OVERLAP = "overlap"

    def problem(self, dataset: str, key: Sequence[str]) -> Problem:
        """Names no value and no count, because it is shown to people who may not see the rows."""
        if self is Fault.OVERLAP:
            message = _("In the dataset {dataset}, rows with the same key ({key}) are valid at the same time.")
        else:
            message = _("In the dataset {dataset}, several rows have the same key ({key}).")
        advice = _("Figures would be counted twice, so a data owner has to repair the data or the key.")
        return Problem(Code.BROKEN_DEFINITION, message.format(dataset=dataset, key=listed(key)), advice)


def fault_queries(dataset: Dataset, model: SemanticModel) -> Iterator[tuple[Fault, exp.Select]]:
    """Each query lists the keys that have its fault, among all copies and all history."""
    if not dataset.key:
        return
    if not dataset.latest_by:  # which leaves one row for each key, whatever is stored
        yield Fault.DUPLICATES, _duplicates(dataset, model)
    if dataset.valid:
        yield Fault.OVERLAP, _overlaps(dataset, *dataset.valid, model)


def _duplicates(dataset: Dataset, model: SemanticModel) -> exp.Select:
    groups = [name for name in (*dataset.key, dataset.snapshot, dataset.valid and dataset.valid[0]) if name]
    # A NULL key joins nothing, so it multiplies nothing. It matters only where a figure must be one stored row.
    calibers = (caliber for metric in model.definitions.metrics for caliber in metric.calibers)
    nulls_count = any(caliber.dataset == dataset.name and not caliber.additive for caliber in calibers)
    where = [] if nulls_count else [nodes.not_null(_column("a", name, dataset, model)) for name in dataset.key]
    if dataset.valid:
        where.append(_ends_after("a", "a", *dataset.valid, dataset, model))
    outputs = [_column("a", name, dataset, model) for name in groups]
    query = nodes.select(outputs, _rows("a", dataset, model), where=where, groups=len(groups))
    return nodes.having(query, nodes.compare(nodes.count_rows(), "gt", nodes.number(1)))


def _overlaps(dataset: Dataset, start: str, end: str, model: SemanticModel) -> exp.Select:
    """Row b starts while row a still holds. A row that ends as it starts never holds, so it overlaps nothing."""

    def both(name: str, op: str) -> exp.Expr:
        return nodes.compare(_column("a", name, dataset, model), op, _column("b", name, dataset, model))

    join = exp.Join(this=_rows("b", dataset, model), on=nodes.all_of(both(name, "eq") for name in dataset.key))
    where = [both(start, "lt"), *(_ends_after(row, "b", start, end, dataset, model) for row in "ab")]
    outputs = [_column("a", name, dataset, model) for name in dataset.key]
    return nodes.select(outputs, _rows("a", dataset, model), joins=[join], where=where)


def _ends_after(row: str, other: str, start: str, end: str, dataset: Dataset, model: SemanticModel) -> exp.Expr:
    later = nodes.compare(_column(row, end, dataset, model), "gt", _column(other, start, dataset, model))
    return nodes.any_of([nodes.is_null(_column(row, end, dataset, model)), later])


def _column(alias: str, name: str, dataset: Dataset, model: SemanticModel) -> exp.Column:
    return nodes.column(alias, model.column(dataset.name, name).name)


def _rows(alias: str, dataset: Dataset, model: SemanticModel) -> exp.Subquery:
    columns = [name for name in (*dataset.key, dataset.snapshot, *(dataset.valid or ())) if name]
    rows = existing_rows(model.table(dataset.name), model.existence(dataset.name), model.catalog.engine, None, columns)
    return exp.Subquery(this=rows, alias=exp.TableAlias(this=nodes.name(alias)))
