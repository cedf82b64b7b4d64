"""How a source's tables hang together, from its snapshot and its definitions alike."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from sqlglot import exp, parse_one

from agents.exploring.reading.flow import stored
from metadata.access.policy import Policy
from metadata.catalog import Engine, Table
from metadata.existence import Existence
from metrics.compiler.model import SemanticModel
from metrics.compiler.nodes import clone
from metrics.definitions import Dataset

Place = tuple[str, str]  # a table's full name and a column's


@dataclass(frozen=True, slots=True)
class Link:
    """A many-to-one join."""

    table: str
    to: str
    pairs: tuple[tuple[str, str], ...]
    as_of: str | None = None


class Layout:
    def __init__(self, model: SemanticModel) -> None:
        self.model, self.catalog = model, model.catalog
        self.datasets: dict[str, list[Dataset]] = defaultdict(list)  # by table
        for dataset in model.definitions.datasets:
            if table := self.catalog.table(dataset.table):
                self.datasets[table.full_name].append(dataset)
        self.links: dict[str, list[Link]] = defaultdict(list)  # by the table on the many side
        self._referent: dict[Place, Place] = {}
        for link in dict.fromkeys(self._find_links()):
            self.links[link.table].append(link)
            self._referent.update({(link.table, own): (link.to, other) for own, other in link.pairs})
        self._referred = set(self._referent.values())

    def keys(self, table: Table) -> list[frozenset[str]]:
        """What tells apart the rows that exist. ClickHouse does not enforce its primary keys."""
        declared = [dataset.key for dataset in self.datasets[table.full_name]]
        declared += [table.primary_key] if self.catalog.engine is not Engine.CLICKHOUSE else []
        return [frozenset(_spelt(table, name) for name in key) for key in declared if key]

    def existences(self, table: Table) -> list[Existence]:
        """More than one where the table has roles with different rules."""
        return list(dict.fromkeys(self.model.existence(dataset.name) for dataset in self.datasets[table.full_name]))

    def entity(self, place: Place) -> Place | None:
        """The key column that a column finally refers to, or None if it is in no known join."""
        seen = []
        while place in self._referent and place not in seen:
            seen.append(place)
            place = self._referent[place]
        return place if place in self._referred else None

    def reach(self, table: str) -> list[str]:
        """The table, then those that each of its rows has at most one row of, the nearest first."""
        found = [table]
        for name in found:
            found += [to for to in dict.fromkeys(link.to for link in self.links[name]) if to not in found]
        return found

    def path(self, table: str, to: str) -> list[str]:
        """The tables on the shortest way by many-to-one joins; none if there is no such way."""
        ways = {table: [table]}
        for name in self.reach(table):
            for link in self.links[name]:
                ways.setdefault(link.to, [*ways[name], link.to])
        return ways.get(to, [])

    def over_tables(self, sql: exp.Expr | str, dataset: str) -> exp.Expr:
        """An expression over datasets, in the form in which a query's own expressions are read."""

        def swap(node: exp.Expr) -> exp.Expr | None:
            if not isinstance(node, exp.Column):
                return None
            owner = node.table or dataset
            return stored(self.model.table(owner), self.model.column(owner, node.name))

        return clone(self.reread(sql), swap)

    def reread(self, sql: exp.Expr | str) -> exp.Expr:
        """The tree that these words would have in a query, with its functions known by type."""
        dialect = self.catalog.engine.dialect
        return parse_one(sql if isinstance(sql, str) else sql.sql(dialect), dialect)

    def is_readable(self, node: exp.Expr, policy: Policy) -> bool:
        return all(policy.can_read(column.table, column.name) for column in node.find_all(exp.Column))

    def written(self, node: exp.Expr) -> str:
        """For the model to read and copy."""

        def swap(inner: exp.Expr) -> exp.Expr | None:
            table = self.catalog.table(inner.table) if isinstance(inner, exp.Column) else None
            return exp.column(inner.name, table.name) if table else None

        return clone(node, swap).sql(self.catalog.engine.dialect)

    def _find_links(self) -> Iterator[Link]:
        known = self.model.definitions.dataset
        for table in self.catalog.tables:
            joins = [join for dataset in self.datasets.get(table.full_name, ()) for join in dataset.joins]
            steps = [(known[join.to].table, list(join.columns.items()), join.as_of) for join in joins]
            steps += [(k.table, list(zip(k.columns, k.table_columns, strict=False)), None) for k in table.foreign_keys]
            for name, pairs, as_of in steps:
                if to := self.catalog.table(name):
                    spelt = tuple((_spelt(table, own), _spelt(to, other)) for own, other in pairs)
                    yield Link(table.full_name, to.full_name, spelt, as_of)


@lru_cache(maxsize=16)
def layout_of(model: SemanticModel) -> Layout:
    return Layout(model)


def _spelt(table: Table, name: str) -> str:
    return column.name if (column := table.column(name)) else name
