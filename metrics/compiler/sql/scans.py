"""Reading one dataset's rows, with only the joins that its expressions turn out to need."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from sqlglot import exp

from metadata import existence
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.verbatim import quoted
from metrics.compiler import nodes
from metrics.compiler.expressions.clocks import Clock
from metrics.compiler.expressions.fragments import Fragment
from metrics.compiler.model import SemanticModel
from metrics.joins import Step


class Statement:
    """One SQL statement in the making: its CTEs, and the datasets that it reads."""

    def __init__(self, model: SemanticModel, today: date) -> None:
        self.model, self.today = model, today
        self.datasets: set[str] = set()
        self._names = nodes.Names()
        self._ctes: list[tuple[str, exp.Query]] = []
        self._latest: dict[tuple[str, date | None], tuple[str, dict[str, None]]] = {}

    def add(self, wanted: str, query: exp.Query) -> str:
        """Adds a CTE and gives its name."""
        name = self._free_name(wanted)
        self._ctes.append((name, query))
        return name

    def latest_rows(self, dataset: str, day: date | None, columns: Iterable[str]) -> str:
        """The CTE that holds each key's latest version. All scans share it, so that versions are ranked once."""
        if (dataset, day) not in self._latest:
            self._latest[dataset, day] = self._free_name(f"latest_{dataset}"), {}
        name, needed = self._latest[dataset, day]
        needed.update(dict.fromkeys(columns))
        return name

    def finish(self, query: exp.Select) -> exp.Select:
        model, ctes = self.model, list[tuple[str, exp.Query]]()
        for (dataset, day), (name, columns) in self._latest.items():
            rules = model.existence(dataset)
            rows = existence.existing_rows(model.table(dataset), rules, model.catalog.engine, day, columns or rules.key)
            ctes.append((name, rows))
        if ctes := ctes + self._ctes:
            named = [exp.CTE(this=body, alias=exp.TableAlias(this=quoted(name))) for name, body in ctes]
            query.set("with_", exp.With(expressions=named))
        return query

    def _free_name(self, wanted: str) -> str:
        """A CTE must hide neither a table nor a dataset's alias."""
        name = self._names.take(wanted)
        while self.model.catalog.table(name) or name in self.model.definitions.dataset:
            name = self._names.take(wanted)
        return name


class Scan:
    """Build the expressions first, through this object, and call `select` last."""

    def __init__(self, statement: Statement, dataset: str, *, over: str | None = None) -> None:
        """Of a snapshot table only the latest copy is read, unless `over` is the time dimension that dates them."""
        self.model, self.dataset = statement.model, dataset
        self._statement, self._every_copy = statement, bool(over and self.model.dates_the_copies(dataset, over))
        self._columns: dict[str, dict[str, None]] = {dataset: {}}
        self._joins: dict[str, tuple[Step, list[exp.Expr]]] = {}

    def read(self, fragment: Fragment) -> None:
        for dataset, column in fragment.columns:
            if dataset not in self._columns:
                for step in self.model.path(self.dataset, dataset):
                    self._join(step)
            self._columns[dataset][column.name] = None

    def use(self, fragment: Fragment) -> exp.Expr:
        self.read(fragment)
        return nodes.clone(fragment.tree)

    def day(self, clock: Clock, start: date | None = None, end: date | None = None) -> exp.Expr:
        return clock.day(self.use(clock.sql), start, end)

    def dimension(self, name: str) -> exp.Expr:
        """A time dimension's value is its day."""
        if self.model.dimension(name).type == "time":
            return self.day(self.model.clock(self.dataset, name))
        value, path = self.use(self.model.place(self.dataset, name)), self.model.whereabouts(self.dataset, name).path
        if not path or isinstance(value, exp.Column):
            return value
        # An ELSE or a COALESCE must not give a value to the facts that have no parent.
        join = path[-1].join
        key = self.use(self.model.stored(join.to, next(iter(join.columns.values()))))
        return nodes.case([(nodes.not_null(key), value)])

    def between(self, time: str, start: date | None, end: date | None) -> list[exp.Expr]:
        """Bounds on a time dimension, and on the partition column that follows it."""
        clock = self.model.clock(self.dataset, time)
        tests = clock.between(start, end)
        if tests:
            self.read(clock.sql)
        partition = self.model.definitions.dataset[self.dataset].partition
        if start and end and partition and partition.follows == time:
            clock = self.model.partition_clock(self.dataset)
            self.read(clock.sql)
            tests += clock.between(start - timedelta(partition.early_days), end + timedelta(partition.late_days))
        return tests

    def select(
        self, outputs: Iterable[exp.Expr], where: Sequence[exp.Expr] = (), groups: int = 0, beside: str | None = None
    ) -> exp.Select:
        """`beside` names a CTE, each row of which is paired with each row that is read."""
        outputs, today = list(outputs), self._statement.today
        source, tests = self._rows(self.dataset, None if self._every_copy else today)
        joins = []
        for name, (step, on) in self._joins.items():
            target, exists = self._rows(name, None if step.join.as_of else today)
            joins.append(nodes.left_join(target, [*on, *exists]))
        if beside:
            joins.append(nodes.cross_join(beside))
        return nodes.select(outputs, source, joins=joins, where=[*tests, *where], groups=groups)

    def _rows(self, dataset: str, day: date | None) -> tuple[exp.Expr, list[exp.Expr]]:
        """What to read the dataset from, and what a row must meet there in order to exist."""
        table, rules = self.model.table(dataset), self.model.existence(dataset)
        self._statement.datasets.add(dataset)
        if rules.latest_by:
            return nodes.table(self._statement.latest_rows(dataset, day, self._columns[dataset]), dataset), []
        tests = existence.conditions(table, rules, self.model.catalog.engine, day, dataset)
        return existence.stored_rows(table, dataset), tests

    def _join(self, step: Step) -> None:
        target, stored = step.join.to, self.model.stored
        if target in self._columns:
            return
        day = self._day_for(step) if step.join.as_of else None  # first, as it may need joins of its own
        self._columns[target] = {}
        on = [
            nodes.compare(self.use(stored(target, key)), "eq", self.use(stored(step.origin, column)))
            for column, key in step.join.columns.items()
        ]
        self._joins[target] = step, on + (self._held_on(target, day) if day else [])

    def _day_for(self, step: Step) -> exp.Expr:
        clock = self.model.clock(step.origin, step.join.as_of or "")
        on_the_way = (
            way.join.to for owner, _column in clock.sql.columns for way in self.model.path(step.origin, owner)
        )
        if step.join.to in on_the_way:
            message = _("The join to {dataset} cannot be as of a date that comes from that join.")
            raise refuse(Code.BROKEN_DEFINITION, message.format(dataset=step.join.to))
        return self.day(clock)

    def _held_on(self, dataset: str, day: exp.Expr) -> list[exp.Expr]:
        start, end = (self.model.validity_clock(dataset, name) for name in self.model.existence(dataset).valid or ())
        ends_later = nodes.compare(self.day(end), "gt", nodes.operand(nodes.clone(day)))
        has_begun = nodes.compare(self.day(start), "lte", nodes.operand(day))
        edges = ((start, has_begun), (end, ends_later))
        return [nodes.any_of([nodes.is_null(self.use(edge.sql)), test]) for edge, test in edges]
