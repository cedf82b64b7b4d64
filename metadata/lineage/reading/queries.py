"""Reads a query into its output columns, each with the stored columns and the steps behind it."""

from collections.abc import Sequence

from sqlglot import exp

from metadata.guard.scopes import by_position
from metadata.language import gettext as _
from metadata.lineage.edges import EVERY, Step, StepKind
from metadata.lineage.reading.relations import Cte, Field, Relation, Scope, joined, renamed, united
from metadata.lineage.reading.sources import SourceReader
from metadata.problems import Code, refuse

MOST_ROUNDS = 10  # of a recursive CTE, in each of which a value can move to another column
# In these, an output can use the alias of an earlier one.
_LATERAL_ALIASES = {"ClickHouse", "DuckDB", "Spark", "Databricks", "Snowflake", "Redshift", "Teradata"}


class QueryReader(SourceReader):
    def query(self, node: exp.Expr, outer: Scope) -> Relation:
        scope = self.scope_of(node, outer)
        if isinstance(node, exp.Select):
            return self._select(node, scope)
        if isinstance(node, exp.SetOperation):
            return self._set_operation(node, scope)
        if isinstance(node, exp.Values):
            rows = [[self.value(cell, scope) for cell in row.expressions or [row]] for row in node.expressions]
            return Relation(_stacked(rows))
        if isinstance(node, exp.Subquery | exp.Paren):
            return self.query(node.this, scope)
        if isinstance(node, exp.Table):
            steps = self.add_source(node, scope)
            return self.result(self._expand(exp.Star(), scope), scope, steps)
        raise refuse(Code.PARSE_ERROR, _("Lineage cannot be read from this kind of statement."))

    def scope_of(self, node: exp.Expr, outer: Scope) -> Scope:
        """A new scope, with the node's CTEs."""
        scope = Scope(outer if outer.relations else outer.parent, outer.ctes)
        scope.prefers_aliases = self.notes.engine in _LATERAL_ALIASES
        clause = node.args.get("with_")
        for cte in clause.expressions if clause else ():
            if not cte.args.get("scalar"):
                self._declare(cte, scope, bool(clause and clause.args.get("recursive")))
        return scope

    def result(self, fields: Sequence[Field], scope: Scope, steps: Sequence[Step]) -> Relation:
        """Whatever thins out one side of an inner join thins out every column."""
        rows = [origin for each in scope.relations if not each.is_optional for origin in each.rows]
        shared = joined((), (*(step for origin in rows for step in origin.steps), *steps))
        rows = rows or [origin for each in scope.relations for origin in each.rows]
        passed = [each._replace(origins=self.notes.through(each.origins, shared)) for each in fields]
        return Relation(passed, self.notes.through(united(rows), shared))

    def _declare(self, cte: exp.CTE, scope: Scope, is_recursive: bool) -> None:
        name, body, names = cte.alias.lower(), cte.this.unnest(), [each.lower() for each in cte.alias_column_names]
        outside, self.deciders = self.deciders, {}

        def read(query: exp.Expr) -> list[int]:
            result = self.query(query, Scope(scope.parent, scope.ctes))
            scope.ctes = scope.ctes | {name: Cte(Relation(renamed(result.fields, names), result.rows), self.deciders)}
            self.deciders = {}
            return [len(each.origins) for each in result.fields]

        self.notes.spend(len(scope.ctes) // 10)
        if isinstance(body, exp.Union) and _recurs(body, name, is_recursive):
            size = read(_branches(body)[0])
            for _round in range(MOST_ROUNDS):
                size, before = read(body), size
                if size == before:
                    break
        else:
            read(cte.this)
        self.deciders = outside

    def _set_operation(self, node: exp.SetOperation, scope: Scope) -> Relation:
        sides = [self.query(branch, scope) for branch in _branches(node)]
        word = node.key.upper()
        steps = [Step(StepKind.DEDUPLICATION, word)] if node.args.get("distinct") else []
        if isinstance(node, exp.Except):
            sides, removed = sides[:1], [each for side in sides[1:] for each in side.fields]
            steps.append(self.clause(StepKind.FILTER, exp.Null(), scope, removed, sql=word))
        if node.args.get("by_name"):
            names = dict.fromkeys(each.name for side in sides for each in side.fields)
            fields = _stacked([[side.find(name) for name in names] for side in sides])
        else:
            fields = _stacked([side.fields for side in sides])
        fields = [each._replace(origins=self.notes.through(each.origins, steps)) for each in fields]
        return Relation(fields, self.notes.through(united(origin for side in sides for origin in side.rows), steps))

    def _select(self, node: exp.Select, scope: Scope) -> Relation:
        args = node.args
        steps = self.add_source(args["from_"], scope) if args.get("from_") else []
        steps += self.add_joins(node, scope)
        scope.windows = {window.name.lower(): window for window in args.get("windows") or ()}
        for constant in (cte for cte in node.ctes if cte.args.get("scalar")):
            scope.using[constant.alias.lower()] = self.value(constant.this, scope)
        fields: list[Field] = []
        for output in node.expressions:
            fields += self._outputs(output, scope)
            if isinstance(output, exp.Alias):
                scope.aliases[fields[-1].name] = fields[-1]
        for key in ("prewhere", "where"):
            steps += self.conditions(args.get(key), scope)
        scope.prefers_aliases = True
        if group := args.get("group"):
            kind = StepKind.GROUPING if _aggregates(node) else StepKind.DEDUPLICATION
            steps.append(self.clause(kind, group, scope, by_position(group.expressions, fields)))
        for key in ("having", "qualify"):
            steps += self.conditions(args.get(key), scope)
        if distinct := args.get("distinct"):
            steps.append(
                self.clause(StepKind.DEDUPLICATION, distinct, scope, () if distinct.args.get("on") else fields)
            )
        if limit := args.get("limit"):
            steps.append(self.clause(StepKind.DEDUPLICATION if limit.expressions else StepKind.FILTER, limit, scope))
            if order := args.get("order"):
                steps.append(self.clause(StepKind.FILTER, order, scope))
        return self.result(fields, scope, steps)

    def _outputs(self, node: exp.Expr, scope: Scope) -> list[Field]:
        if isinstance(node, exp.Star | exp.Column) and node.is_star:
            return self._expand(node, scope)
        if isinstance(node, exp.Aliases | exp.QueryTransform):
            names = (
                node.aliases if isinstance(node, exp.Aliases) else getattr(node.args.get("schema"), "expressions", [])
            )
            value = self.value(node.this or exp.Tuple(expressions=[each.copy() for each in node.expressions]), scope)
            return [value._replace(name=name.name.lower()) for name in names]
        value = self.value(node.unalias(), scope)
        name = node.alias or value.name or (isinstance(node, exp.Cast | exp.Dot | exp.Subquery) and node.output_name)
        if not name or name == EVERY:
            name = self.notes.text(node)
        return [value._replace(name=self.notes.placeholders.restore(name).lower())]

    def _expand(self, node: exp.Expr, scope: Scope) -> list[Field]:
        if isinstance(node, exp.Column):
            qualifier, star = [part.name.lower() for part in node.parts[:-1]], node.this
            if (relation := scope.relation(".".join(qualifier))) is None:  # the parts of a struct
                return [scope.resolve(qualifier)._replace(name=EVERY)]
            fields = list(map(relation.outward, relation.fields))
        else:
            star, relations = node, [each for each in scope.relations if each.gives_columns]
            own = (each.outward(one) for each in relations for one in each.fields if one.name not in each.merged)
            fields = [scope.using.get(each.name, each) for each in own]
        left_out = {column.name.lower() for column in star.args.get("except_") or ()}
        changed = {each.name: each for one in star.args.get("replace") or () for each in self._outputs(one, scope)}
        names = {each.this.name.lower(): each.alias.lower() for each in star.args.get("rename") or ()}
        fields = [changed.pop(each.name, each) for each in fields if each.name not in left_out] + [*changed.values()]
        self.notes.spend(len(fields))
        self.touched += (origin[:2] for each in fields for origin in each.origins)
        return [each._replace(name=names[each.name]) if each.name in names else each for each in fields]


def _branches(node: exp.SetOperation) -> list[exp.Expr]:
    """A long run of like operations is a deep tree, which is flattened here without recursion."""
    found, first = [node.expression], node.this
    while type(first) is type(node) and not first.args.get("with_"):
        if any(bool(first.args.get(key)) != bool(node.args.get(key)) for key in ("distinct", "by_name")):
            break
        found.append(first.expression)
        first = first.this
    return [first, *reversed(found)]


def _recurs(body: exp.Union, name: str, is_declared: bool) -> bool:
    """Some engines need no RECURSIVE. But where the first branch has the name too, it means a table."""

    def reads(node: exp.Expr) -> bool:
        return any(not table.db and table.name.lower() == name for table in node.find_all(exp.Table))

    return reads(body.expression) and (is_declared or not reads(body.this))


def _stacked(rows: Sequence[Sequence[Field]]) -> list[Field]:
    """By position, under the names of the first."""
    names = [each.name for each in rows[0]]
    columns = zip(*([*renamed(row, names), *[Field("")] * len(names)] for row in rows), strict=False)
    return [
        Field(name, united(origin for each in column for origin in each.origins))
        for name, column in zip(names, columns, strict=False)
    ]


def _aggregates(node: exp.Select) -> bool:
    """An unknown function may be an aggregate."""
    return any(output.find(exp.AggFunc, exp.Anonymous) for output in node.expressions)
