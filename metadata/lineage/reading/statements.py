"""Reads the statements that write: which value lands in which column of which table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp

from metadata.lineage.edges import EVERY, Place, Step
from metadata.lineage.reading.notes import Notes
from metadata.lineage.reading.queries import QueryReader
from metadata.lineage.reading.relations import Deciders, Field, Relation, Scope, renamed

_TABLE_KINDS = ("TABLE", "VIEW", "MATERIALIZED VIEW")
_NAMED_PARTITIONS = ("Doris", "StarRocks", "Oracle")  # in these, PARTITION (p) does not name a column
_SHORT_LIVED = (exp.TemporaryProperty, exp.VolatileProperty)


class Write(NamedTuple):
    table: str
    fields: Sequence[Field]
    deciders: Deciders
    is_new: bool = False  # the statement creates the table
    is_temporary: bool = False
    empties: bool = False  # what the table held is gone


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
        case exp.Delete():
            yield reader.delete(node)
        case exp.TruncateTable() if not node.args.get("partition"):
            tables = (each for each in node.expressions if not each.find(exp.Partition))
            yield from (Write(notes.table_name(table), [], {}, empties=True) for table in tables)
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
            is_by_name = into or (node.args.get("kind") == "TABLE" and self.notes.engine == "MySQL")
            write = self.defined(table, query, () if is_by_name else names, self.scope_of(node, Scope()))
        else:
            names = [*self.notes.columns(self._target(like.this)[0])] if like else names
            partitions = (
                each for one in properties.find_all(exp.PartitionedByProperty) for each in one.this.expressions
            )
            names += [each.name.lower() for each in partitions if each.name.lower() not in names]
            if node.args.get("exists") and not properties.find(*_SHORT_LIVED):
                names = [*self.notes.schema.columns(table)] or names  # it may have gained columns since
            write = Write(table, [Field(name) for name in names], {}, is_new=True)
        return write._replace(is_new=not into, is_temporary=bool(properties.find(*_SHORT_LIVED)))

    def alter(self, node: exp.Alter) -> Iterator[Write]:
        created = self.notes.created
        for action in node.args.get("actions") or ():
            if isinstance(action, exp.Query):
                yield self.defined(self._target(node.this)[0], action)
            elif isinstance(action, exp.AlterRename) and isinstance(action.this, exp.Table):
                action.this.set("db", action.this.args.get("db") or node.this.args.get("db"))  # it stays in its schema
                yield self.defined(self.notes.table_name(action.this), node.this)
            elif isinstance(action, exp.SwapTable):
                # The table that the script has built is the one that is put in place.
                built, live = sorted((node.this, action.this), key=lambda t: self.notes.table_name(t) not in created)
                yield self.defined(self.notes.table_name(live), built)
            elif isinstance(action, exp.ColumnDef | exp.Schema) and created.get(table := self._target(node.this)[0]):
                added = (each.name.lower() for each in action.find_all(exp.ColumnDef))
                created[table] = tuple(dict.fromkeys((*created[table], *added)))

    def insert(self, node: exp.Insert) -> Write:
        table, names = self._target(node.this)
        query = node.expression or node.args.get("source")
        fields = self.query(query, self.scope_of(node, Scope())).fields if query else []
        partition = node.this.find(exp.Partition) or node.args.get("partition")
        is_by_column = isinstance(partition, exp.Partition) and self.notes.engine not in _NAMED_PARTITIONS
        parts = partition.expressions if partition and is_by_column else []
        fixed = {part.this.name.lower() for part in parts if isinstance(part, exp.EQ)}
        dynamic = [part.name.lower() for part in parts if not isinstance(part, exp.EQ)]
        if not node.args.get("by_name"):
            fields = self._placed(
                fields, names, [name for name in self.notes.columns(table) if name not in fixed], dynamic
            )
        if conflict := node.args.get("conflict"):
            fields = [*fields, *self._upserted(node, conflict, table, fields)]
        return Write(table, fields, self.deciders, empties=bool(node.args.get("overwrite")) and not partition)

    def _upserted(self, node: exp.Insert, conflict: exp.Expr, table: str, offered: Sequence[Field]) -> list[Field]:
        # MySQL's assignments can also name the query's tables. A second reader keeps their conditions from doubling.
        reader, query = _StatementReader(self.notes), node.expression
        read = reader.scope_of(query or node, reader.scope_of(node, Scope()))
        if conflict.args.get("duplicate") and query and query.args.get("from_"):
            reader.add_source(query.args["from_"], read)
            reader.add_joins(query, read)
        read.relations.append(Relation(offered, alias="excluded"))
        for call in list(conflict.find_all(exp.Anonymous)):
            if call.name.upper() == "VALUES" and call.expressions:
                call.replace(exp.column(call.expressions[0].name, "excluded"))
        scope = Scope(read, relations=[self.notes.stored(table, node.this.find(exp.Table).alias_or_name)])
        return [field for _to, field in self._assignments(conflict.expressions, scope)]

    def update(self, node: exp.Update) -> Iterator[Write]:
        others = [node.args["from_"]] if node.args.get("from_") else []
        scope, own, steps = self._changed_rows(node, node.this, others)
        if others:
            _prefer_others(own, node.expressions)
        for to, field in self._assignments(node.expressions, scope):
            table, column = _assigned(to, own, [own] if others else scope.relations, scope)
            yield Write(table, self.result([field._replace(name=column)], scope, steps).fields, self.deciders)

    def delete(self, node: exp.Delete) -> Write:
        using, named = node.args.get("using") or [], node.args.get("tables")  # as in DELETE t FROM s JOIN t
        others = [*(using if isinstance(using, list) else [using]), *([node.this] if named and node.this else [])]
        scope, own, _steps = self._changed_rows(node, named[0] if named else node.this, others)
        table = own.table or own.rows[0].table
        if len(scope.relations) == 1 and own.table and not (node.args.get("where") or node.args.get("limit")):
            return Write(table, [], {}, empties=True)
        return Write(table, [], self.deciders)

    def merge(self, node: exp.Merge) -> Write:
        scope = self.scope_of(node, Scope())
        steps = [*self.add_source(node.this, scope), *self.add_source(node.args["using"], scope)]
        steps += self.conditions(node.args.get("on") or None, scope, is_join=True)
        own, *others = scope.relations
        own.is_optional = True
        _prefer_others(own, [each for each in node.find_all(exp.EQ) if isinstance(each.parent, exp.Update)])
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

    def _changed_rows(
        self, node: exp.Expr, target: exp.Expr, others: list[exp.Expr]
    ) -> tuple[Scope, Relation, list[Step]]:
        scope = self.scope_of(node, Scope())
        steps = [step for other in others for step in self.add_source(other, scope)]
        # T-SQL names the target by an alias that FROM gives it.
        if (own := None if target.alias else scope.relation(self._target(target)[0])) is None:
            count = len(scope.relations)
            steps += self.add_source(target, scope)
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
        fits = len(names) == len(fields) or (len(names) > len(fields) and self.notes.engine == "Postgres")
        if listed or (known and (fits or any(each.name == EVERY for each in fields))):
            return renamed(fields, names)[: len(names)]
        start = len(fields) - len(last)
        if start < 0 or any(each.name == EVERY for each in fields[start:]):
            return list(fields)
        return [*fields[:start], *renamed(fields[start:], last)]


def _prefer_others(own: Relation, assignments: Sequence[exp.Expr]) -> None:
    """Where the target's columns are unknown, a bare name is taken for one of them only if the statement sets it."""
    if EVERY in own.named:
        own.gives_columns = False
        for name in (column.name.lower() for each in assignments for column in each.this.find_all(exp.Column)):
            own.named[name] = own.find(name)


def _assigned(to: exp.Column, own: Relation, writable: Sequence[Relation], scope: Scope) -> Place:
    """The stored column. MySQL sets those of any joined table, and T-SQL sets them through a CTE."""
    name = to.name.lower()
    holder = scope.relation(to.table.lower()) if to.table else next((r for r in writable if name in r.named), None)
    return (holder or own).find(name).origins[0][:2]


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
    if condition := isinstance(each, exp.ConditionalInsert) and each.expression:
        query.where(condition.copy(), copy=False)
    if clause := statement.args.get("with_"):
        insert.set("with_", clause.copy())
    return insert
