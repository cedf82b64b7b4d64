"""Reads the statements that write: which value lands in which column of which table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp

from metadata.lineage.edges import EVERY, Step
from metadata.lineage.reading.notes import Notes
from metadata.lineage.reading.queries import QueryReader
from metadata.lineage.reading.relations import Deciders, Field, Relation, Scope, renamed

_TABLE_KINDS = ("TABLE", "VIEW", "MATERIALIZED VIEW")
_SHORT_LIVED = (exp.TemporaryProperty, exp.VolatileProperty)


class Write(NamedTuple):
    table: str
    fields: Sequence[Field]
    deciders: Deciders
    is_new: bool = False  # the statement creates the table
    is_temporary: bool = False


def writes_of(node: exp.Expr, notes: Notes, target: str | None) -> Iterator[Write]:
    """`target` is the table that a bare query defines, as in a view or a dbt model."""
    if isinstance(node, exp.MultitableInserts):
        for each in node.expressions:
            yield from writes_of(_alone(each, node), notes, target)
        return
    reader = _StatementReader(notes)
    match node:
        case exp.Insert() if isinstance(node.this, exp.Table | exp.Schema):
            yield reader.insert(node)
        case exp.Create() if node.kind in _TABLE_KINDS:
            yield reader.create(node)
        case exp.Cache():
            yield reader.create(node)._replace(is_temporary=True)
        case exp.Alter():
            yield from reader.alter(node)
        case exp.Update():
            yield from reader.update(node)
        case exp.Merge():
            yield reader.merge(node)
        case exp.Delete() if node.args.get("where"):
            yield reader.delete(node)
        case exp.Query() if (into := node.find(exp.Into)) and isinstance(into.this, exp.Table):
            write = reader.defined(notes.table_name(into.this), node)
            yield write._replace(is_temporary=bool(into.args.get("temporary")))
        case exp.Query() if target is not None:
            yield reader.defined(target, node)


class _StatementReader(QueryReader):
    def defined(self, table: str, query: exp.Expr, names: Sequence[str] = (), outer: Scope | None = None) -> Write:
        fields = renamed(self.query(query, outer or Scope()).fields, names)
        return Write(table, fields, self.deciders, is_new=True)

    def create(self, node: exp.Create | exp.Cache) -> Write:
        into = node.find(exp.ToTableProperty)  # ClickHouse's materialized view fills another table, by name
        table, names = self._target(into.this if into else node.this)
        properties = node.args.get("properties") or exp.Properties()
        like = node.args.get("clone") or node.find(exp.LikeProperty)
        if query := node.expression or (like.this if isinstance(like, exp.Clone) else None):
            is_by_name = into or (node.args.get("kind") == "TABLE" and type(self.notes.dialect).__name__ == "MySQL")
            write = self.defined(table, query, () if is_by_name else names, self.scope_of(node, Scope()))
        else:
            names = [*self.notes.columns(self._target(like.this)[0])] if like else names
            partitions = (
                each for one in properties.find_all(exp.PartitionedByProperty) for each in one.this.expressions
            )
            names += [each.name.lower() for each in partitions if each.name.lower() not in names]
            write = Write(table, [Field(name) for name in names], {}, is_new=True)
        return write._replace(is_new=not into, is_temporary=bool(properties.find(*_SHORT_LIVED)))

    def alter(self, node: exp.Alter) -> Iterator[Write]:
        for action in node.args.get("actions") or ():
            if isinstance(action, exp.Query):
                yield self.defined(self._target(node.this)[0], action)
            elif isinstance(action, exp.AlterRename) and isinstance(action.this, exp.Table):
                yield self.defined(self.notes.table_name(action.this), node.this)

    def insert(self, node: exp.Insert) -> Write:
        table, names = self._target(node.this)
        query = node.expression or node.args.get("source")
        fields = self.query(query, self.scope_of(node, Scope())).fields if query else []
        partition = node.this.find(exp.Partition) or node.args.get("partition")
        parts = partition.expressions if isinstance(partition, exp.Partition) else []
        fixed = {part.this.name.lower() for part in parts if isinstance(part, exp.EQ)}
        dynamic = [part.name.lower() for part in parts if not isinstance(part, exp.EQ)]
        if not node.args.get("by_name"):
            fields = self._placed(
                fields, names, [name for name in self.notes.columns(table) if name not in fixed], dynamic
            )
        if conflict := node.args.get("conflict"):
            scope = Scope(relations=[self.notes.stored(table, table.rpartition(".")[2])])
            scope.parent = Scope(relations=[Relation(fields, alias="excluded")])
            for call in list(conflict.find_all(exp.Anonymous)):
                if call.name.upper() == "VALUES" and call.expressions:
                    call.replace(exp.column(call.expressions[0].name, "excluded"))
            fields = [*fields, *(field for _to, field in self._assignments(conflict.expressions, scope))]
        return Write(table, fields, self.deciders)

    def update(self, node: exp.Update) -> Iterator[Write]:
        scope, own, steps = self._changed_rows(node, [node.args["from_"]] if node.args.get("from_") else [])
        if node.args.get("from_"):
            # Beside other tables, a bare name is not the target's: were it in both, the engine would refuse it.
            own.gives_columns = EVERY not in own.named
        for to, field in self._assignments(node.expressions, scope):
            table = (scope.relation(to.table.lower()) or own).table if to.table else own.table
            yield Write(table or own.table, self.result([field], scope, steps).fields, self.deciders)

    def delete(self, node: exp.Delete) -> Write:
        using = node.args.get("using") or []
        return Write(
            self._changed_rows(node, using if isinstance(using, list) else [using])[1].table, [], self.deciders
        )

    def merge(self, node: exp.Merge) -> Write:
        scope = self.scope_of(node, Scope())
        steps = [*self.add_source(node.this, scope), *self.add_source(node.args["using"], scope)]
        steps += self.conditions(node.args.get("on") or None, scope, is_join=True)
        own, *others = scope.relations
        own.gives_columns, own.is_optional = EVERY not in own.named, True
        incoming, fields = Scope(ctes=scope.ctes, relations=others), list[Field]()
        for when in node.args["whens"].expressions:
            then, conditions = when.args["then"], self.conditions(when.args.get("condition"), scope)
            if isinstance(then, exp.Update | exp.Insert):
                found = self._merged(then, scope if isinstance(then, exp.Update) else incoming, others[0], own.table)
                fields += self.result(found, scope, [*steps, *conditions]).fields
        return Write(own.table, fields, self.deciders)

    def _merged(self, then: exp.Expr, scope: Scope, source: Relation, table: str) -> Sequence[Field]:
        given = then.args.get("expressions" if isinstance(then, exp.Update) else "expression")
        if isinstance(given, exp.Tuple):
            names = [each.name.lower() for each in then.this.expressions] if then.this else []
            values = [self.value(each, scope) for each in given.expressions]
            return self._placed(values, names, self.notes.columns(table), [])
        if isinstance(given, list) and given and not given[0].is_star:
            return [field for _to, field in self._assignments(given, scope)]
        return [source.find(name) for name in self.notes.columns(table)] or source.fields  # SET *, INSERT *, INSERT ROW

    def _changed_rows(self, node: exp.Expr, others: list[exp.Expr]) -> tuple[Scope, Relation, list[Step]]:
        scope = self.scope_of(node, Scope())
        steps = [step for other in others for step in self.add_source(other, scope)]
        # T-SQL names the target by an alias that FROM gives it.
        if (own := None if node.this.alias else scope.relation(self._target(node.this)[0])) is None:
            count = len(scope.relations)
            steps += self.add_source(node.this, scope)
            own = scope.relations[count]
        return scope, own, steps + self.conditions(node.args.get("where"), scope)

    def _assignments(self, assignments: Sequence[exp.Expr], scope: Scope) -> Iterator[tuple[exp.Column, Field]]:
        for each in (each for each in assignments if isinstance(each, exp.EQ)):
            columns, given = list(each.this.find_all(exp.Column)), each.expression
            if len(columns) > 1 and isinstance(given, exp.Query):
                values = self.query(given, scope).fields
            else:
                values = [self.value(one, scope) for one in (given.expressions if len(columns) > 1 else [given])]
            yield from zip(columns, renamed(values, [column.name.lower() for column in columns]), strict=False)

    def _target(self, node: exp.Expr) -> tuple[str, list[str]]:
        if isinstance(node, exp.Schema):
            columns = (
                each for each in node.expressions if isinstance(each, exp.Identifier | exp.ColumnDef | exp.Column)
            )
            return self._target(node.this)[0], [each.name.lower() for each in columns]
        assert isinstance(node, exp.Table)
        return self.notes.table_name(node), [name.lower() for name in node.alias_column_names]

    def _placed(self, fields: Sequence[Field], listed: list[str], known: Sequence[str], last: list[str]) -> list[Field]:
        """Values go by position: into the listed columns, or else the table's. Dynamic partitions come `last`."""
        names = [*(name for name in listed or known if name not in last), *last]
        if listed or (known and (len(names) == len(fields) or any(each.name == EVERY for each in fields))):
            return renamed(fields, names)[: len(names)]
        start = len(fields) - len(last)
        if start < 0 or any(each.name == EVERY for each in fields[start:]):
            return list(fields)
        return [*fields[:start], *renamed(fields[start:], last)]


def _alone(each: exp.Expr, statement: exp.MultitableInserts) -> exp.Expr:
    """One INSERT of Hive's `FROM t INSERT ... INSERT ...` or Oracle's INSERT ALL, as a statement of its own."""
    insert, source = (
        (each.this if isinstance(each, exp.ConditionalInsert) else each).copy(),
        statement.args["source"].copy(),
    )
    query = insert.expression
    if not isinstance(query, exp.Select):
        query = exp.Select(expressions=query.expressions[0].expressions if query else [exp.Star()])
        insert.set("expression", query)
    query.set("from_", exp.From(this=source.subquery() if isinstance(source, exp.Select) else source))
    if clause := statement.args.get("with_"):
        insert.set("with_", clause.copy())
    return insert
