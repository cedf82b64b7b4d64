"""Checks every piece of SQL in the definitions against a catalog: on load, in forms, and after a schema change.

Names, references and plain columns are checked elsewhere, so whatever rests on a missing dataset or table is skipped.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from graphlib import CycleError, TopologicalSorter

from sqlglot import exp

from metadata import guard
from metadata.access.policy import Policy
from metadata.catalog import Catalog, Kind
from metadata.existence import stored_rows
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, refuse
from metrics.calibers import find_caliber
from metrics.compiler import nodes
from metrics.compiler.days.defaults import read_default_period
from metrics.compiler.expressions.fragments import Fragment
from metrics.compiler.model import SemanticModel
from metrics.compiler.sql.conditions import holds
from metrics.compiler.sql.scans import Scan, Statement
from metrics.definitions import Caliber, Condition, Definitions, Dimension
from metrics.formulas import read_formula
from metrics.periods.calendar import MONTHS_IN

Path = tuple[str | int, ...]
Check = tuple[Path, Callable[[], object]]
Node = tuple[str, str]  # a metric and one of its calibers


def check_expressions(definitions: Definitions, catalog: Catalog) -> list[Problem]:
    model, problems = SemanticModel(_made_safe(definitions), catalog), []
    for path, check in (*_datasets(model), *_dimensions(model), *_calibers(model), *_terms(model)):
        try:
            check()
        except Refusal as refusal:
            problems.append(replace(refusal.problem, path=path))
    return problems + list(_cycles(definitions))


def _made_safe(definitions: Definitions) -> Definitions:
    """Without joins to unknown datasets, and without a time zone that may be unknown too."""
    datasets = tuple(
        dataset.model_copy(update={"joins": tuple(join for join in dataset.joins if join.to in definitions.dataset)})
        for dataset in definitions.datasets
    )
    return definitions.replacing(datasets=datasets, time_zone="UTC")


def _has_table(dataset: str | None, model: SemanticModel) -> bool:
    known = model.definitions.dataset.get(dataset or "")
    return bool(known and model.catalog.table(known.table))


def _passes(check: Callable[[], object]) -> bool:
    try:
        check()
    except Refusal:
        return False
    return True


def _datasets(model: SemanticModel) -> Iterator[Check]:
    for position, dataset in enumerate(model.definitions.datasets):
        if not _has_table(dataset.name, model):
            continue
        if dataset.filter:
            yield ("datasets", position, "filter"), partial(_own_filter, model, dataset.name, dataset.filter)
        if dataset.partition and model.table(dataset.name).column(dataset.partition.column):
            column, form = model.stored(dataset.name, dataset.partition.column), dataset.partition.stored_as
            yield ("datasets", position, "partition"), partial(model.clock_of, column, form)


def _guarded(model: SemanticModel, fragment: Fragment) -> Fragment:
    """The guard will meet the fragment in every query, so what it would refuse then is refused now."""
    tables = [stored_rows(model.table(name), name) for name in dict(fragment.columns)]
    joins = [exp.Join(this=table, kind="CROSS") for table in tables[1:]]
    query = nodes.select([nodes.named(nodes.clone(fragment.tree), "checked")], next(iter(tables), None), joins=joins)
    guard.check(query, model.catalog, Policy.unrestricted(), limit=None)
    return fragment


def _aggregate(model: SemanticModel, dataset: str, sql: str) -> None:
    aggregate = model.aggregate(dataset, sql)
    for call in aggregate.calls:
        _guarded(model, call.sql)
    around = nodes.clone(aggregate.arithmetic, lambda node: exp.Null() if isinstance(node, exp.Column) else None)
    _guarded(model, Fragment(around, (), aggregate.kind))


def _own_filter(model: SemanticModel, dataset: str, sql: str) -> None:
    if any(owner != dataset for owner, _column in _filter(model, dataset, sql).columns):
        raise refuse(Code.INVALID, _("A dataset's filter can read only the dataset's own columns."))


def _filter(model: SemanticModel, dataset: str, sql: str) -> Fragment:
    fragment = _guarded(model, model.expression(dataset, sql))
    if fragment.kind not in (Kind.BOOLEAN, Kind.INTEGER, Kind.OTHER):
        raise refuse(Code.TYPE_MISMATCH, _("{sql} is not a condition.").format(sql=sql))
    return fragment


def _dimensions(model: SemanticModel) -> Iterator[Check]:
    for position, dimension in enumerate(model.definitions.dimensions):
        if _has_table(dimension.dataset, model):
            yield ("dimensions", position, "sql"), partial(_column, model, dimension, dimension.dataset, dimension.sql)
        for dataset, sql in dimension.also.items():
            if _has_table(dataset, model):
                yield ("dimensions", position, "also", dataset), partial(_other_column, model, dimension, dataset, sql)


def _column(model: SemanticModel, dimension: Dimension, dataset: str, sql: str) -> Fragment:
    fragment = _guarded(model, model.expression(dataset, sql))
    if dimension.type == "time":
        model.clock_of(fragment, dimension.stored_as)
    elif dimension.type == "number" and not (fragment.kind.is_number or fragment.kind is Kind.OTHER):
        raise refuse(Code.TYPE_MISMATCH, _("{sql} is not a number.").format(sql=sql))
    return fragment


def _other_column(model: SemanticModel, dimension: Dimension, dataset: str, sql: str) -> None:
    other, first = _column(model, dimension, dataset, sql), partial(model.expression, dimension.dataset, dimension.sql)
    if dimension.type == "category" and _has_table(dimension.dataset, model) and _passes(first):
        kinds = (first().kind, other.kind)
        if Kind.TEXT in kinds and any(kind.is_number for kind in kinds):
            message = _("{one} and {other} cannot be one dimension: one is text and the other a number.")
            raise refuse(Code.TYPE_MISMATCH, message.format(one=dimension.sql, other=sql))


def _calibers(model: SemanticModel) -> Iterator[Check]:
    for index, metric in enumerate(model.definitions.metrics):
        for position, caliber in enumerate(metric.calibers):
            path = ("metrics", index, "calibers", position)
            if caliber.formula is not None:
                yield (*path, "formula"), partial(_operands, model, caliber.formula)
            if phrase := caliber.default_period:
                yield (*path, "default_period"), partial(read_default_period, phrase, model, date.today())
            if not (caliber.dataset and _has_table(caliber.dataset, model)):
                continue
            if caliber.aggregate is not None:
                yield (*path, "aggregate"), partial(_aggregate, model, caliber.dataset, caliber.aggregate)
            if caliber.filter:
                yield (*path, "filter"), partial(_filter, model, caliber.dataset, caliber.filter)
            yield (*path, "time"), partial(_running_window, model, caliber)


def _operands(model: SemanticModel, formula: str) -> None:
    for operand in read_formula(formula).operands:
        metric = model.metric(operand.metric)
        if operand.caliber:
            find_caliber(metric, operand.caliber)


def _running_window(model: SemanticModel, caliber: Caliber) -> None:
    time = model.definitions.dimension.get(caliber.time or "")
    if time and time.is_monthly and (caliber.trailing_days or (caliber.to_date and caliber.to_date not in MONTHS_IN)):
        raise refuse(Code.INVALID, _("Rows that stand for whole months cannot be added up by days or weeks."))


def _terms(model: SemanticModel) -> Iterator[Check]:
    for index, term in enumerate(model.definitions.terms):
        for position, condition in enumerate(term.where):
            dimension = model.definitions.dimension.get(condition.dimension)
            if not (dimension and _has_table(dimension.dataset, model)):
                continue
            if _passes(partial(_column, model, dimension, dimension.dataset, dimension.sql)):
                yield ("terms", index, "where", position), partial(_condition, model, condition, dimension.dataset)


def _condition(model: SemanticModel, condition: Condition, dataset: str) -> None:
    holds(condition, Scan(Statement(model, date.today()), dataset))


def _cycles(definitions: Definitions) -> Iterator[Problem]:
    """Any of an operand's calibers may be the one chosen, so none of them may lead back."""
    paths: dict[Node, Path] = {}
    needs: dict[Node, list[Node]] = {}
    for index, metric in enumerate(definitions.metrics):
        for position, caliber in enumerate(metric.calibers):
            if caliber.formula and _passes(partial(read_formula, caliber.formula)):
                paths[metric.name, caliber.name] = ("metrics", index, "calibers", position, "formula")
                needs[metric.name, caliber.name] = [
                    (operand.metric, other.name)
                    for operand in read_formula(caliber.formula).operands
                    if operand.metric in definitions.metric
                    for other in definitions.metric[operand.metric].calibers
                    if operand.caliber in (None, other.name)
                ]
    while ring := _a_cycle(needs):
        first = ring.index(min(ring, key=paths.__getitem__))
        cycle = ring[first:] + ring[: first + 1]
        message = _("These formulas depend on one another: {metrics}.").format(metrics=" → ".join(n for n, _c in cycle))
        suggestion = _("To build on another caliber of the same metric, write metric.caliber.")
        yield Problem(Code.BROKEN_DEFINITION, message, suggestion if len(cycle) == 2 else "", paths[cycle[0]])
        del needs[cycle[0]]


def _a_cycle(needs: dict[Node, list[Node]]) -> list[Node]:
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return list(reversed(error.args[1][1:]))
    return []
