"""Reads FROM: tables, subqueries, joins, and functions that give rows."""

from dataclasses import replace

from sqlglot import exp

from metadata.guard.scopes import is_join_tree
from metadata.lineage.edges import EVERY, ROWS, Step, StepKind
from metadata.lineage.reading.relations import Field, Origin, Relation, Scope, absorb, renamed, united
from metadata.lineage.reading.values import ValueReader


class SourceReader(ValueReader):
    def add_source(self, node: exp.Expr, scope: Scope) -> list[Step]:
        """Brings it and its joins into scope, and gives the steps that every row then goes through."""
        inner = node.this
        if isinstance(node, exp.From):
            return self.add_source(inner, scope)
        if isinstance(node, exp.Final):
            return [*self.add_source(inner, scope), Step(StepKind.DEDUPLICATION, "FINAL")]
        if isinstance(node, exp.Subquery) and not node.alias and is_join_tree(inner):
            return [*self.add_source(inner, scope), *self.add_joins(node, scope)]
        relation = self._relation(node, scope)
        for pivot in node.args.get("pivots") or ():
            relation = self._pivoted(relation, pivot)
        scope.relations.append(relation)
        return self.add_joins(node, scope)

    def add_joins(self, node: exp.Expr, scope: Scope) -> list[Step]:
        steps = []
        laterals, joins = node.args.get("laterals") or (), node.args.get("joins") or ()
        # The tree does not say which came first, so a lateral view waits until the tables that it names are there.
        early = [each for each in laterals if all(scope.relation(name) for name in _qualifiers(each))]
        for lateral in early:
            steps += self.add_source(lateral, scope)
        for join in joins:
            steps += self._join(join, scope)
        for lateral in (each for each in laterals if not any(each is done for done in early)):
            steps += self.add_source(lateral, scope)
        return steps

    def _join(self, join: exp.Join, scope: Scope) -> list[Step]:
        if join.kind == "ARRAY":
            arrays = [join.this, *join.expressions]
            fields = [self.value(each.unalias(), scope)._replace(name=each.alias_or_name.lower()) for each in arrays]
            scope.using.update({each.name: each for each in fields})
            return []
        count = len(scope.relations)
        self.notes.spend(count)
        steps = self.add_source(join.this, scope)
        left, right = scope.relations[:count], scope.relations[count:]
        steps += self.conditions(join.args.get("on"), scope, is_join=True)
        steps += [self._merge(name, left, right, scope) for name in _shared_names(join, left, right)]
        if join.kind in ("SEMI", "ANTI"):
            for relation in right:
                relation.gives_columns = False
            return steps
        optional = {"LEFT": right, "RIGHT": left, "FULL": scope.relations}.get(join.side, [])
        for relation in optional:
            relation.is_optional = True
            relation.joined_by += steps
        return [] if optional else steps

    def _merge(self, name: str, left: list[Relation], right: list[Relation], scope: Scope) -> Step:
        sides = [Scope(relations=left, using=scope.using).resolve([name]), Scope(relations=right).resolve([name])]
        scope.using[name] = Field(name, united(origin for side in sides for origin in side.origins))
        for relation in right:
            relation.merged.add(name)
        return self.clause(StepKind.JOIN, exp.Null(), scope, sides, sql=f"USING ({name})")

    def _relation(self, node: exp.Expr, scope: Scope) -> Relation:
        inner = node.this
        is_name = isinstance(inner, exp.Identifier | exp.Dot | exp.Parameter) and not inner.find(exp.Func)
        if isinstance(node, exp.Table) and is_name:
            relation = self._table(node, scope)
        elif isinstance(node, exp.Lateral) and isinstance(inner, exp.Subquery):
            relation = replace(self.query(inner, scope), alias=inner.alias.lower())
        elif isinstance(node, exp.Query | exp.Values):
            relation = self.query(node, scope if isinstance(node, exp.Values) else Scope(scope.parent, scope.ctes))
        else:
            return self._function(node, scope)
        fields = renamed(relation.fields, [name.lower() for name in node.alias_column_names])
        return Relation(fields, relation.rows, node.alias.lower() or relation.alias, relation.table)

    def _table(self, node: exp.Table, scope: Scope) -> Relation:
        if not node.db and (cte := scope.ctes.get(node.name.lower())):
            self.notes.spend(len(cte.deciders))
            for origin in cte.deciders.values():
                absorb(self.deciders, origin)
            return replace(cte.relation, alias=node.name.lower())
        name = self.notes.table_name(node)
        absorb(self.deciders, Origin(name, ROWS))
        self.touched.append((name, ROWS))
        return self.notes.stored(name, self.notes.placeholders.restore(node.name))

    def _function(self, node: exp.Expr, scope: Scope) -> Relation:
        """UNNEST, explode and the like. Each column comes from every argument, unless the two pair off."""
        call = node.this if isinstance(node, exp.Lateral | exp.Table) else node
        named = node if node.args.get("alias") else call
        names = [name.lower() for name in named.alias_column_names]
        if isinstance(call, exp.Unnest) and not (names or named.alias or scope.relations):
            return _Structs([self.value(call, scope)._replace(name="col")])
        if isinstance(call, exp.Unnest) and len(call.expressions) == len(names):
            values = [self.value(argument, scope) for argument in call.expressions]
        else:
            names = names or [named.alias.lower() or "col"]
            values = [self.value(call, scope)] * len(names)
        fields = renamed(values, names)
        # Parts of an element, as in alias.part, come from the same place as the element.
        return _Elements(fields, alias=named.alias.lower() or names[0])

    def _pivoted(self, relation: Relation, pivot: exp.Pivot) -> Relation:
        scope, choices = Scope(relations=[relation]), pivot.args.get("fields") or []
        if pivot.args.get("unpivot"):
            spread = [self.value(column, scope) for each in choices for column in _listed_columns(each)]
            names = [name.name.lower() for each in pivot.expressions for name in each.find_all(exp.Identifier)]
        else:
            spread = [self.value(each.unalias(), scope) for each in (*pivot.expressions, *(c.this for c in choices))]
            names = [column.name.lower() for column in pivot.args.get("columns") or ()]
        used = {column.name.lower() for column in pivot.find_all(exp.Column)}
        origins = united(origin for each in spread for origin in each.origins)
        fields = [*(each for each in relation.fields if each.name not in used), *(Field(n, origins) for n in names)]
        return Relation(fields, relation.rows, pivot.alias.lower() or relation.alias)


class _Elements(Relation):
    def find(self, name: str) -> Field:
        return self.named.get(name) or Field(name, united(origin for each in self.fields for origin in each.origins))


class _Structs(_Elements):
    """In (SELECT v FROM UNNEST(pairs) WHERE k = 1), the bare names are parts of an element."""

    def guesses(self, name: str) -> list[Field]:
        return [self.find(name)]


def _listed_columns(choice: exp.Expr) -> list[exp.Column]:
    return [column for each in choice.expressions for column in each.find_all(exp.Column)]


def _qualifiers(node: exp.Expr) -> set[str]:
    return {column.table.lower() for column in node.find_all(exp.Column) if column.table}


def _shared_names(join: exp.Join, left: list[Relation], right: list[Relation]) -> list[str]:
    if join.method == "NATURAL":
        return [name for each in right for name in each.named if name != EVERY and any(name in r.named for r in left)]
    return [name.name.lower() for name in join.args.get("using") or ()]
