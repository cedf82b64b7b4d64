"""Turns a grant as it was written into the form in which it is stored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from metadata.access.stored import Grant, Need, Rule, TableGrant
from metadata.access.travel import RoleGraph, find_table
from metadata.access.written import AccessEntry, Role
from metadata.catalog import Catalog
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal, did_you_mean, refuse


def resolve_grant(entry: AccessEntry, roles: Sequence[Role], catalog: Catalog) -> Grant:
    """The stored grant, or a Refusal with every problem, each with its path into the entry."""
    if entry.tables == "all" and not (entry.rows or entry.deny or entry.mask):
        return Grant(every_table=True, sql=entry.sql)
    resolution = _Resolution(RoleGraph(roles, catalog), catalog)
    resolution.add_rules(entry.rows)
    denied, masked = resolution.columns("deny", entry.deny), resolution.columns("mask", entry.mask)
    names = resolution.tables(entry)
    if resolution.problems:
        raise Refusal(*resolution.problems)
    tables = (
        TableGrant(
            table=name,
            rules=tuple(resolution.rules[name]),
            deny=tuple(denied[name]),
            mask=tuple(masked[name]),
            needs=tuple(dict.fromkeys(resolution.needs[name])),
        )
        for name in sorted(names)
    )
    return Grant(tables=tuple(tables), sql=entry.sql)


class _Resolution:
    def __init__(self, graph: RoleGraph, catalog: Catalog) -> None:
        self._graph, self._catalog = graph, catalog
        self.rules: dict[str, list[Rule]] = defaultdict(list)
        self.needs: dict[str, list[Need]] = defaultdict(list)
        self.problems: list[Problem] = []

    def add_rules(self, rows: dict[str, str]) -> None:
        for target, sql in rows.items():
            with self._at("rows", target):
                for table, rule, needs in self._graph.carry(target, sql):
                    self.rules[table].append(rule)
                    self.needs[table] += needs

    def columns(self, key: str, names: Sequence[str]) -> dict[str, list[str]]:
        found = defaultdict(list)
        for index, name in enumerate(names):
            with self._at(key, index):
                need = self._column(name)
                found[need.table].append(need.column)
                self.needs[need.table].append(need)
        return found

    def tables(self, entry: AccessEntry) -> set[str]:
        """`all` is spelt out, so that a table cannot shed its denials by taking a new name."""
        names: set[str] = set()
        for index, name in enumerate(["all"] if entry.tables == "all" else entry.tables):
            with self._at("tables", index):
                if name != "all" or (entry.tables != "all" and self._catalog.table(name)):
                    names.add(find_table(name, self._catalog).full_name)
                elif entry.rows:
                    names |= self.rules.keys() | self._graph.look_ups(self.rules)
                else:
                    names |= {table.full_name for table in self._catalog.tables}
        return names

    def _column(self, name: str) -> Need:
        table_name, _dot, column_name = name.rpartition(".")
        if not table_name:
            raise refuse(Code.INVALID, _("Write {name} as table.column.").format(name=name))
        table = find_table(table_name, self._catalog)
        if column := table.column(column_name):
            return Need(table=table.full_name, column=column.name)
        near = did_you_mean(column_name, (column.name for column in table.columns))
        raise refuse(Code.NOT_FOUND, _("There is no column {column}.").format(column=name), near)

    @contextmanager
    def _at(self, *path: str | int) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.problems += (replace(problem, path=path) for problem in refusal.problems)
