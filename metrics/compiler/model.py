"""A source's definitions resolved against its catalog. Each piece is parsed once, when it is first needed."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, get_args
from zoneinfo import ZoneInfo

from sqlglot import exp

from metadata.catalog import Catalog, Column, Kind, Table
from metadata.existence import Existence
from metadata.language import gettext as _
from metadata.missing import missing_column, missing_table
from metadata.problems import Code, Refusal, did_you_mean, refuse
from metrics.compiler import nodes
from metrics.compiler.engines import FORMS
from metrics.compiler.expressions.aggregates import Aggregate, read_aggregate
from metrics.compiler.expressions.clocks import Clock
from metrics.compiler.expressions.fragments import Fragment, is_aggregate, parse_expression, resolve
from metrics.definitions import Definitions, Dimension, Metric, StoredAs, Term
from metrics.existence import existence_of, is_encoded, time_zone_of
from metrics.joins import JoinGraph, Path, Place

P = ParamSpec("P")
T = TypeVar("T")


def _once(method: Callable[Concatenate["SemanticModel", P], T]) -> Callable[Concatenate["SemanticModel", P], T]:
    """Keeps results on the model, so that they go when it does."""

    @wraps(method)
    def remembering(model: "SemanticModel", /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (method, args)
        if key not in model.known:
            model.known[key] = method(model, *args, **kwargs)
        result: T = model.known[key]
        return result

    return remembering


class SemanticModel:
    def __init__(self, definitions: Definitions, catalog: Catalog) -> None:
        self.definitions = definitions
        self.catalog = catalog
        self.forms = FORMS[catalog.engine]
        self.joins = JoinGraph(definitions)
        self.known: dict[Hashable, Any] = {}

    def metric(self, name: str) -> Metric:
        return _find(self.definitions.metric, name, lambda: _("There is no metric named {name}."))

    def dimension(self, name: str) -> Dimension:
        return _find(self.definitions.dimension, name, lambda: _("There is no dimension named {name}."))

    def term(self, name: str) -> Term:
        return _find(self.definitions.term, name, lambda: _("The glossary has no term named {name}."))

    @_once
    def table(self, dataset: str) -> Table:
        name = _find(self.definitions.dataset, dataset, lambda: _("There is no dataset named {name}.")).table
        if table := self.catalog.table(name):
            return table
        raise Refusal(missing_table(self.catalog, name, Code.BROKEN_DEFINITION))

    def column(self, dataset: str, name: str) -> Column:
        table = self.table(dataset)
        if column := table.column(name):
            return column
        raise Refusal(missing_column(self.catalog, table, name, Code.BROKEN_DEFINITION))

    @_once
    def existence(self, dataset: str) -> Existence:
        return existence_of(self.definitions, self.definitions.dataset[dataset], self.catalog)

    def path(self, start: str, dataset: str) -> Path:
        reach = self.joins.reach(start)
        if dataset not in reach.paths:
            message = _("The dataset {start} has no many-to-one joins that lead to {dataset}.")
            suggestion = did_you_mean(dataset, reach.paths)
            raise refuse(Code.BROKEN_DEFINITION, message.format(start=start, dataset=dataset), suggestion)
        if any(step.join.to in reach.tied for step in reach.paths[dataset]):
            message = _("Two join paths of the same length lead from {start} to {dataset}.")
            raise refuse(Code.BROKEN_DEFINITION, message.format(start=start, dataset=dataset))
        return reach.paths[dataset]

    @_once
    def expression(self, dataset: str, sql: str) -> Fragment:
        """An expression over one row, such as a dimension or a filter. Bare columns are the dataset's own."""
        tree = parse_expression(sql, self.catalog.engine)
        if any(map(is_aggregate, tree.walk())):
            raise refuse(Code.INVALID, _("{sql} describes one row, so it cannot hold an aggregate.").format(sql=sql))
        return self._resolve(dataset, tree)

    @_once
    def stored(self, dataset: str, column: str) -> Fragment:
        return self._resolve(dataset, nodes.column(None, column))

    @_once
    def aggregate(self, dataset: str, sql: str) -> Aggregate:
        self.table(dataset)
        return read_aggregate(parse_expression(sql, self.catalog.engine), partial(self._resolve, dataset), self.forms)

    @_once
    def place(self, start: str, dimension: str) -> Fragment:
        """A dimension's SQL, as it is read from the rows of one dataset."""
        place = self.whereabouts(start, dimension)
        return self.expression(place.dataset, place.sql)

    @_once
    def whereabouts(self, start: str, dimension: str) -> Place:
        if place := self.joins.place(start, self.dimension(dimension)):
            return place
        message = _("A row of {dataset} does not belong to just one {dimension}.")
        raise refuse(Code.UNANSWERABLE, message.format(dataset=start, dimension=self.dimension(dimension).label))

    @_once
    def dimensions_from(self, start: str) -> tuple[str, ...]:
        """The dimensions within a dataset's reach, the nearest first."""
        places = {known.name: self.joins.place(start, known) for known in self.definitions.dimensions}
        distances = {name: len(place.path) for name, place in places.items() if place}
        return tuple(sorted(distances, key=distances.__getitem__))

    @_once
    def clock(self, start: str, dimension: str) -> Clock:
        known = self.dimension(dimension)
        if known.type != "time":
            raise refuse(Code.INVALID, _("{name} is not a time dimension.").format(name=dimension))
        sql = self.place(start, dimension)
        if sql.kind.is_time and is_encoded(known, self.whereabouts(start, dimension).dataset, sql.kind, self.catalog):
            sql = replace(sql, kind=Kind.OTHER)
        return self.clock_of(sql, known.stored_as, known.is_monthly)

    def dates_the_copies(self, dataset: str, time: str) -> bool:
        """Whether the time dimension tells a snapshot table's copies apart."""
        snapshot = self.definitions.dataset[dataset].snapshot
        return bool(snapshot) and self.clock(dataset, time).sql.columns == self.stored(dataset, snapshot or "").columns

    @_once
    def partition_clock(self, dataset: str) -> Clock:
        partition = self.definitions.dataset[dataset].partition
        assert partition
        return self.clock_of(self.stored(dataset, partition.column), partition.stored_as)

    @_once
    def validity_clock(self, dataset: str, column: str) -> Clock:
        """One end of a history table's validity. Text that nothing describes is read with or without dashes."""
        stored = self.stored(dataset, column)
        forms: dict[str | None, StoredAs] = {form: form for form in get_args(StoredAs)}
        form = forms.get(self.existence(dataset).stored_as)
        if form is None and stored.kind is Kind.TEXT:
            bare = exp.Replace(this=nodes.clone(stored.tree), expression=nodes.text("-"), replacement=nodes.text(""))
            digits = exp.Substring(this=bare, start=nodes.number(1), length=nodes.number(8))
            stored = Fragment(digits, stored.columns, Kind.TEXT)
        return self.clock_of(stored, form or "yyyyMMdd")

    def clock_of(self, sql: Fragment, stored_as: StoredAs | None, is_monthly: bool = False) -> Clock:
        if sql.kind.is_time:
            stored_as = None
        elif sql.kind is Kind.BOOLEAN or (sql.kind.is_number and not stored_as):
            message = _("{sql} holds no dates.").format(sql=sql.tree.sql())
            raise refuse(Code.TYPE_MISMATCH, message, _("If it holds them as numbers, say how with stored_as."))
        zone = ZoneInfo(time_zone_of(self.definitions))
        return Clock(sql, stored_as, is_monthly or stored_as in ("yyyyMM", "yyyy-MM"), zone, self.forms)

    def _resolve(self, dataset: str, tree: exp.Expr) -> Fragment:
        def find_column(qualifier: str, name: str) -> tuple[str, Column]:
            owner = qualifier or dataset
            self.table(dataset)
            self.path(dataset, owner)
            return owner, self.column(owner, name)

        return resolve(tree, find_column, self.catalog.engine)


def _find(known: dict[str, T], name: str, message: Callable[[], str]) -> T:
    if name not in known:
        raise refuse(Code.NOT_FOUND, message().format(name=name), did_you_mean(name, known))
    return known[name]
