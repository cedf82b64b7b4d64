"""Queries that find the rows which make a declared key untrue."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum

from sqlglot import exp

from metadata.catalog import Kind
from metadata.existence import RANK, existing_rows, stored_rows
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Problem, Refusal
from metadata.verbatim import quoted
from metrics.compiler import nodes
from metrics.compiler.model import SemanticModel
from metrics.definitions import Dataset


class Fault(StrEnum):
    DUPLICATES = "duplicates"
    OVERLAP = "overlap"
    TIED_VERSIONS = "tied_versions"

    def problem(self, dataset: str, key: Sequence[str]) -> Problem:
        """Names no value and no count, because it is shown to people who may not see the rows."""
        if self is Fault.OVERLAP:
            message = _("In the dataset {dataset}, rows with the same key ({key}) are valid at the same time.")
        elif self is Fault.TIED_VERSIONS:
            message = _("In the dataset {dataset}, different rows share a key ({key}) and its latest version.")
        else:
            message = _("In the dataset {dataset}, several rows have the same key ({key}).")
        advice = _("Figures would be wrong, so a data owner has to repair the data or the key.")
        return Problem(Code.BROKEN_DEFINITION, message.format(dataset=dataset, key=listed(key)), advice)


def fault_queries(dataset: Dataset, model: SemanticModel) -> Iterator[tuple[Fault, exp.Select]]:
    """Each query lists the keys that have its fault, among all copies and all history."""
    if not dataset.key:
        return
    if dataset.latest_by:
        yield Fault.TIED_VERSIONS, _tied_versions(dataset, dataset.latest_by, model)
    else:
        yield Fault.DUPLICATES, _duplicates(dataset, model)
    if dataset.valid:
        yield Fault.OVERLAP, _overlaps(dataset, *dataset.valid, model)


def _duplicates(dataset: Dataset, model: SemanticModel) -> exp.Select:
    # A NULL key joins nothing, so it multiplies nothing. It matters only where a figure must be one stored row.
    calibers = (caliber for metric in model.definitions.metrics for caliber in metric.calibers)
    nulls_count = any(caliber.dataset == dataset.name and not caliber.additive for caliber in calibers)
    where = [] if nulls_count else [nodes.not_null(_column("a", name, dataset, model)) for name in dataset.key]
    if dataset.valid:
        where.append(_ends_after("a", "a", *dataset.valid, dataset, model))
    return _repeated_keys(_rows("a", dataset, model), where, dataset, model)


def _tied_versions(dataset: Dataset, version: str, model: SemanticModel) -> exp.Select:
    """Either row could be taken for the latest. That is harmless if they agree in all that the definitions read."""
    key = _whole_key(dataset)
    order = [nodes.by_size(_column("a", version, dataset, model))]
    rank = nodes.over(exp.DenseRank(), (_column("a", name, dataset, model) for name in key), order)
    names = dict.fromkeys(model.column(dataset.name, name).name for name in (*key, *_columns_read(dataset, model)))
    outputs = [*(nodes.column("a", name) for name in names), nodes.named(rank, RANK)]
    rows = nodes.select(outputs, stored_rows(model.table(dataset.name), "a")).distinct(copy=False)
    is_latest = nodes.compare(nodes.column("a", RANK), "eq", nodes.number(1))
    return _repeated_keys(_aliased(rows, "a"), [is_latest], dataset, model)


def _columns_read(dataset: Dataset, model: SemanticModel) -> Iterator[str]:
    definitions = model.definitions
    calibers = [caliber for metric in definitions.metrics for caliber in metric.calibers]
    texts = [(dataset.name, dataset.filter), *((caliber.dataset, caliber.filter) for caliber in calibers)]
    texts += [pair for known in definitions.dimensions for pair in ((known.dataset, known.sql), *known.also.items())]
    fragments = []
    for start, sql in texts:
        with suppress(Refusal):  # what is broken reads nothing
            fragments += [model.expression(start, sql)] if start and sql else []
    for caliber in calibers:
        with suppress(Refusal):
            if caliber.dataset and caliber.aggregate:
                fragments += [call.sql for call in model.aggregate(caliber.dataset, caliber.aggregate).calls]
    read = (pair for fragment in fragments for pair in fragment.columns)
    yield from (column.name for owner, column in read if owner == dataset.name and column.kind is not Kind.OTHER)
    yield from (name for join in dataset.joins for name in join.columns)
    yield from dataset.valid or ()


def _repeated_keys(rows: exp.Subquery, where: list[exp.Expr], dataset: Dataset, model: SemanticModel) -> exp.Select:
    key = [_column(rows.alias, name, dataset, model) for name in _whole_key(dataset)]
    query = nodes.select(key, rows, where=where, groups=len(key))
    return nodes.having(query, nodes.compare(nodes.count_rows(), "gt", nodes.number(1)))


def _whole_key(dataset: Dataset) -> list[str]:
    return [name for name in (*dataset.key, dataset.snapshot, dataset.valid[0] if dataset.valid else None) if name]


def _overlaps(dataset: Dataset, start: str, end: str, model: SemanticModel) -> exp.Select:
    """Row b starts while row a still holds. A row that ends as it starts never holds, so it overlaps nothing."""

    def both(name: str, op: str) -> exp.Expr:
        return nodes.compare(_column("a", name, dataset, model), op, _column("b", name, dataset, model))

    join = exp.Join(this=_rows("b", dataset, model), on=nodes.all_of(both(name, "eq") for name in dataset.key))
    a_start, b_start = (_column(row, start, dataset, model) for row in "ab")
    a_is_first = nodes.any_of([both(start, "lt"), nodes.all_of([nodes.is_null(a_start), nodes.not_null(b_start)])])
    where = [a_is_first, *(_ends_after(row, "b", start, end, dataset, model) for row in "ab")]
    outputs = [_column("a", name, dataset, model) for name in dataset.key]
    return nodes.select(outputs, _rows("a", dataset, model), joins=[join], where=where)


def _ends_after(row: str, other: str, start: str, end: str, dataset: Dataset, model: SemanticModel) -> exp.Expr:
    ending, beginning = _column(row, end, dataset, model), _column(other, start, dataset, model)
    is_open = [nodes.is_null(nodes.clone(edge)) for edge in (ending, beginning)]
    return nodes.any_of([*is_open, nodes.compare(ending, "gt", beginning)])


def _column(alias: str, name: str, dataset: Dataset, model: SemanticModel) -> exp.Column:
    return nodes.column(alias, model.column(dataset.name, name).name)


def _rows(alias: str, dataset: Dataset, model: SemanticModel) -> exp.Subquery:
    columns = [name for name in (*dataset.key, dataset.snapshot, *(dataset.valid or ())) if name]
    rows = existing_rows(model.table(dataset.name), model.existence(dataset.name), model.catalog.engine, None, columns)
    return _aliased(rows, alias)


def _aliased(rows: exp.Select, alias: str) -> exp.Subquery:
    return exp.Subquery(this=rows, alias=exp.TableAlias(this=quoted(alias)))
