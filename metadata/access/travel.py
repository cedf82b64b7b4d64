"""Carries one row rule from its table down the many-to-one joins, so that order lines follow their orders."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from metadata.access.conditions import Condition, read_condition
from metadata.access.stored import Link, Need, Route, Rule
from metadata.access.written import Role, RoleJoin
from metadata.catalog import Catalog, Table
from metadata.existence import own_condition
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, did_you_mean, refuse


def find_table(name: str, catalog: Catalog) -> Table:
    if table := catalog.table(name):
        return table
    near = did_you_mean(name, (table.full_name for table in catalog.tables))
    raise refuse(Code.NOT_FOUND, _("There is no table {table}.").format(table=name), near)


class RoleGraph:
    def __init__(self, roles: Sequence[Role], catalog: Catalog) -> None:
        self._catalog = catalog
        self._roles = {role.name: role for role in roles}
        self._children: dict[str, list[tuple[Role, RoleJoin]]] = defaultdict(list)
        for role in roles:
            for join in role.joins:
                self._children[join.to].append((role, join))

    def carry(self, target: str, sql: str) -> Iterator[tuple[str, Rule, list[Need]]]:
        """The rule as it holds on each table that it limits, with the columns that it relies on there."""
        roots = self._roots(target)
        table = self._table(roots[0])
        condition = read_condition(sql, table, self._catalog)
        self._require_plain_tables(condition)
        found: dict[str, list[tuple[Role, Route]]] = defaultdict(list)
        for root in roots:
            for route in self._spread(root, condition):
                found[route.table].append((root, route))
                self._require_one_role(table, route, found[route.table])
        for name, pairs in found.items():
            routes = list(dict.fromkeys(route for _root, route in pairs))
            # A role that reads every version must not bring old ones back for the role that reads the latest.
            routes = [route for route in routes if route.existence.latest_by] or routes
            needs = [*condition.needs, *(need for route in routes for need in self._needs(route))]
            yield name, Rule(written=f"{target}: {sql}", routes=tuple(routes), attributes=condition.attributes), needs

    def look_ups(self, tables: Iterable[str]) -> set[str]:
        """The tables that these join to, however far."""
        start = set(tables)
        roles = [role for role in self._roles.values() if self._name(role) in start]
        seen = {role.name for role in roles}
        for role in roles:
            new = {join.to for join in role.joins} - seen
            seen |= new
            roles += (self._roles[name] for name in new)
        return {self._table(role).full_name for role in roles}

    def _roots(self, target: str) -> list[Role]:
        """A table's name means all its roles. `dataset` or `table as dataset` means one."""
        table_name, _as, role_name = target.rpartition(" as ")
        table = self._catalog.table(target)
        if table is None and (role := self._roles.get(role_name)):
            if table_name and find_table(table_name, self._catalog) is not self._table(role):
                message = _("The dataset {dataset} does not read {table}.")
                raise refuse(Code.INVALID, message.format(dataset=role_name, table=table_name))
            return [role]
        name = find_table(target, self._catalog).full_name
        return [role for role in self._roles.values() if self._name(role) == name] or [Role("", name)]

    def _spread(self, root: Role, condition: Condition) -> Iterator[Route]:
        """Each role that reaches the root, by its shortest path, which is the one that answers use too."""
        table = self._table(root)
        first = Route(
            table=table.full_name,
            existence=root.existence,
            condition=condition.sql,
            by_row=self._by_row(root, condition),
        )
        queue, seen = deque([(root, first)]), {root.name}
        while queue:
            role, route = queue.popleft()
            yield route
            for child, join in self._children[role.name]:
                if child.name not in seen:
                    seen.add(child.name)
                    link = Link(columns=join.columns, parent=route, as_of=self._day_column(child, join))
                    queue.append(
                        (child, Route(table=self._table(child).full_name, existence=child.existence, link=link))
                    )

    def _by_row(self, role: Role, condition: Condition) -> bool:
        """Whether each stored row answers for itself, rather than for whatever its key's row says today."""
        existence = role.existence
        if not (existence.key and (existence.snapshot or existence.valid)):
            return True
        own = {need.column.casefold() for need in condition.needs if need.table == self._name(role)}
        is_read_by_day = any(join.as_of is not None for _child, join in self._children[role.name])
        return is_read_by_day or own <= {name.casefold() for name in existence.key}

    def _day_column(self, role: Role, join: RoleJoin) -> str | None:
        if join.as_of == "":
            message = _("A rule cannot follow the join from {dataset} to {to}: its as_of is not a plain day column.")
        elif join.as_of and self._roles[join.to].existence.stored_as in ("epoch_s", "epoch_ms"):
            message = _("A rule cannot follow the join from {dataset} to {to}, whose validity is kept as epochs.")
        else:
            return join.as_of
        raise refuse(Code.INVALID, message.format(dataset=role.name, to=join.to))

    def _require_one_role(self, table: Table, route: Route, found: list[tuple[Role, Route]]) -> None:
        roots = list(dict.fromkeys(root.name for root, _route in found))
        if len(roots) > 1 and any(other.link for _root, other in found):
            message = _("{child} reaches {table} in more than one role: {roles}. The rule must name one.")
            advice = _("Write the rule under “{table} as {role}”, for example.")
            raise refuse(
                Code.AMBIGUOUS,
                message.format(child=route.table, table=table.full_name, roles=listed(roots)),
                advice.format(table=table.full_name, role=roots[0]),
            )

    def _require_plain_tables(self, condition: Condition) -> None:
        for role in self._roles.values():
            if self._name(role) in condition.other_tables and not role.existence.is_plain:
                message = _("A rule's subquery cannot read {table}, in which not every stored row exists.")
                advice = _("Put the rule on that table: it travels down the joins.")
                raise refuse(Code.INVALID, message.format(table=role.table), advice)

    def _needs(self, route: Route) -> Iterator[Need]:
        table, existence = find_table(route.table, self._catalog), route.existence
        names = [existence.latest_by, existence.snapshot, *(existence.valid or ())]
        names += existence.key if any(names) else ()
        if existence.filter:
            engine = self._catalog.engine
            sql = own_condition(existence.filter, table, engine).sql(engine.dialect)
            yield from read_condition(sql, table, self._catalog).needs
        if link := route.link:
            names += [link.as_of, *(own for own, _theirs in link.columns)]
            yield from (Need(table=link.parent.table, column=theirs) for _own, theirs in link.columns)
            yield from self._needs(link.parent)
        yield from (Need(table=route.table, column=name) for name in names if name)

    def _table(self, role: Role) -> Table:
        return find_table(role.table, self._catalog)

    def _name(self, role: Role) -> str | None:
        table = self._catalog.table(role.table)
        return table.full_name if table else None
