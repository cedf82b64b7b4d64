"""Resolves every table and column by scope against the snapshot, and notes how each stored column is used.

WITH a AS (SELECT ID FROM Orders) SELECT id FROM a
->  WITH "a" AS (SELECT "orders"."id" FROM "orders") SELECT "a"."id" FROM "a"

sqlglot's `qualify` does more (it rewrites stars, USING and aliases, which can change the meaning) and is slower.
"""

from sqlglot import exp

from metadata.catalog import Engine
from metadata.guard import unknown
from metadata.guard.columns import all_fields, find_relation, require_readable, resolve_column
from metadata.guard.query import Query
from metadata.guard.relations import function_relation, keep_from_ctes, renamed, table_relation
from metadata.guard.scopes import (
    CASE_MATTERS,
    MAX_NAME_BYTES,
    Cte,
    Field,
    Relation,
    Scope,
    by_position,
    is_join_tree,
    spell,
)
from metadata.guard.types import kind_of
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.verbatim import quoted

MAX_COLUMNS = 2000  # in one SELECT
MAX_TABLES = 100  # in one SELECT
_MAX_OUTPUTS = 100_000  # of all the query's stars together
_QUERIES = (exp.Select, exp.SetOperation, exp.Subquery)
_LEAVES = (exp.Literal, exp.Identifier, exp.DataType)
_SEE_SIBLING_ALIASES = (Engine.DUCKDB, Engine.CLICKHOUSE)


def resolve_names(query: Query) -> None:
    _Resolver(query).fields_of(query.tree, Scope())
    # Whatever the parser puts in a place that the resolver does not know is refused, not passed on unchecked.
    for node in query.unresolved.values():
        if node.root() is query.tree:
            raise refuse(Code.NOT_ALLOWED, _("{name} is used in a way that is not allowed.").format(name=node.name))
    if query.cte_names:
        for read in query.reads:
            keep_from_ctes(read.node, query)


class _Resolver:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.engine = query.catalog.engine
        self.outputs = 0

    def fields_of(self, node: exp.Expr, outer: Scope, recursion: exp.CTE | None = None) -> list[Field]:
        """Resolves a query and gives its output. `outer` has the columns and CTEs that it can see."""
        scope = Scope(outer if outer.relations else outer.parent, outer.ctes)
        constants = self._add_ctes(node, scope)
        if isinstance(node, exp.Select):
            return self._select(node, scope, constants)
        if isinstance(node, exp.Values):
            self._compute(node, scope)
            prefix, start = {Engine.DUCKDB: ("col", 0), Engine.MYSQL: ("column_", 0)}.get(self.engine, ("column", 1))
            return [Field(f"{prefix}{start + i}") for i in range(len(node.expressions[0].expressions))]
        if isinstance(node, exp.SetOperation):
            fields = self._set_operation(node, scope, recursion)
        elif isinstance(node, exp.Subquery):
            fields = self.fields_of(node.this, scope)
        else:
            raise refuse(Code.PARSE_ERROR, _("A subquery must be a SELECT."))
        self._ending(node, scope, Relation("", fields))
        return fields

    def _add_ctes(self, node: exp.Expr, scope: Scope) -> list[exp.Expr]:
        """Brings the CTEs into scope, and gives those that ClickHouse lets name a value instead of a table."""
        clause = node.args.get("with_")
        if clause is None:
            return []
        is_recursive = clause.args.get("recursive") or self.engine is Engine.SQLITE
        for cte in clause.expressions:
            spell(cte.args["alias"], "this", cte.alias)
            if cte.args.get("scalar"):
                self.query.value_names.add(cte.alias.partition(".")[0])
            else:
                self.query.cte_names.add(cte.alias.casefold())
                _declare(cte, self.fields_of(cte.this, scope, cte if is_recursive else None), scope)
        constants = [cte for cte in clause.expressions if cte.args.get("scalar")]
        if constants and not isinstance(node, exp.Select):
            raise refuse(Code.NOT_ALLOWED, _("A value named in WITH can be used only in one plain SELECT."))
        return constants

    def _set_operation(self, node: exp.SetOperation, scope: Scope, recursion: exp.CTE | None) -> list[Field]:
        left = self.fields_of(node.this, scope)
        if recursion and isinstance(node, exp.Union):
            # Only here does the name mean the CTE on every engine. Before the UNION it may mean a table.
            _declare(recursion, left, scope)
        right = self.fields_of(node.expression, scope)
        if node.args.get("distinct") or not isinstance(node, exp.Union):
            _compute_all([*left, *right])
        others = [*right, *left[len(right) :]]  # the engine refuses sides of different widths
        return [one._replace(origins=one.origins | other.origins) for one, other in zip(left, others, strict=False)]

    def _select(self, node: exp.Select, scope: Scope, constants: list[exp.Expr]) -> list[Field]:
        args = node.args
        with_alias = [*constants, *(output for output in node.expressions if isinstance(output, exp.Alias))]
        scope.aliases.fields = [Field(output.alias) for output in with_alias]
        if source := args.get("from_"):
            self._add_source(source.this, scope)
        self._add_joins(node, scope)
        for constant in constants:
            scope.defining = constant.alias
            self._compute(constant.this, scope, sees_aliases=True)
        fields = [field for output in list(node.expressions) for field in self._output(output, scope)]
        scope.defining, result = "", Relation("", fields)
        if len(fields) > MAX_COLUMNS:
            raise refuse(Code.TOO_LARGE, _("A SELECT has more than {count} columns.").format(count=MAX_COLUMNS))
        for key in ("distinct", "prewhere", "where", "group", "having", "qualify"):
            if clause := args.get(key):
                self._compute(clause, scope, sees_aliases=True)
        for window in args.get("windows") or ():
            self._compute(window, scope, sees_aliases=True)
        if (distinct := args.get("distinct")) and not distinct.args.get("on"):
            _compute_all(fields)
        if group := args.get("group"):
            _compute_all(fields if group.args.get("all") else by_position(group.expressions, fields))
        self._ending(node, scope, result)
        for name in scope.used_aliases:
            _compute_all(result.find(name))
        return fields

    def _output(self, node: exp.Expr, scope: Scope) -> list[Field]:
        if node.is_star and isinstance(node, exp.Star | exp.Column):
            fields = self._star(node, scope)
        else:
            value = node.this if isinstance(node, exp.Alias) else node
            scope.defining, sees_aliases = node.alias, self.engine in _SEE_SIBLING_ALIASES
            if isinstance(bare := _without_parentheses(value), exp.Column) and not bare.is_star:
                field = resolve_column(bare, scope, self.query, sees_aliases)
            else:
                self._compute(value, scope, sees_aliases)
                field = Field(self._name_output(node), kind_of(value, self.query))
            if value is not node:
                spell(node, "alias", node.alias)
                field = field._replace(name=node.alias)
            fields = [field]
        for field in fields:
            field.display()
        return fields

    def _name_output(self, node: exp.Expr) -> str:
        """Most engines name an expression by its text, which qualifying would change, so the text becomes an alias."""
        if isinstance(node, exp.Alias | exp.Literal):
            return node.alias
        if self.engine is Engine.POSTGRESQL:
            call = node
            while isinstance(call, exp.Window | exp.Filter | exp.WithinGroup | exp.Cast):
                call = call.this
            return (
                call.name.lower()
                if isinstance(call, exp.Anonymous)
                else call.name
                if isinstance(call, exp.Column)
                else ""
            )
        written: str = node.meta.get("written", "")
        if written and len(written.encode()) <= MAX_NAME_BYTES and not isinstance(node.parent, exp.Alias):
            alias = node.replace(exp.Alias(alias=quoted(written)))
            alias.set("this", node)
        return written

    def _star(self, node: exp.Expr, scope: Scope) -> list[Field]:
        if isinstance(node, exp.Column):
            self.query.settle(node)
            relation = find_relation(node.table, scope)
            spell(node, "table", relation.alias)
            node.set("db", None)
            fields, star = self._all_fields(relation), node.this
        else:
            relations = [relation for relation in scope.relations if not relation.is_filter]
            fields = [f for r in relations for f in self._all_fields(r) if f.name.casefold() not in r.merged]
            if self.engine in (Engine.POSTGRESQL, Engine.MYSQL):
                fields.sort(key=lambda field: field.name.casefold() not in scope.using)
            star = node
        whole = Relation("", fields)
        for column in star.args.get("except_") or ():
            if not (left_out := whole.find(column.name)):
                raise unknown.unknown_column(column.name, scope.relations, self.query)
            self.query.settle(column)
            left_out[0].display()  # the engine must still find it
            fields = [field for field in fields if field not in left_out]
        return fields

    def _all_fields(self, relation: Relation) -> list[Field]:
        fields = all_fields(relation, self.query)
        self.outputs += len(fields)
        if self.outputs > _MAX_OUTPUTS:
            raise refuse(Code.TOO_LARGE, _("The query's stars stand for too many columns."))
        return fields

    def _ending(self, node: exp.Expr, scope: Scope, result: Relation) -> None:
        """ORDER BY, LIMIT and OFFSET. A bare name or a number in ORDER BY means an output, on every engine."""
        order, fields = node.args.get("order"), result.fields
        for term in order.expressions if order else ():
            key = term.this
            is_bare = isinstance(key, exp.Column | exp.Var) and not key.args.get("table")
            if is_bare and (outputs := self._outputs_named(key.name, result, scope)):
                self.query.settle(key)
                spell(key, "this", outputs[0].name)
                _compute_all(outputs)
            elif is_bare and key.name.upper() == "ALL" and self.engine in _SEE_SIBLING_ALIASES:
                key.replace(exp.Var(this="ALL"))
                _compute_all(fields)
            else:
                _compute_all(by_position([key], fields))
                inner = scope if isinstance(node, exp.Select) else Scope(scope.parent, scope.ctes, [result])
                self._compute(key, inner, sees_aliases=True)
            if fill := term.args.get("with_fill"):
                self._compute(fill, scope, sees_aliases=True)
        for clause in filter(None, (node.args.get("limit"), node.args.get("offset"))):
            self._compute(clause, scope, sees_aliases=True)

    def _outputs_named(self, name: str, result: Relation, scope: Scope) -> list[Field]:
        is_a_column = self.engine in CASE_MATTERS and any(relation.find(name, True) for relation in scope.relations)
        return result.find(name, True) or result.find(name, exact=is_a_column)

    def _add_source(self, node: exp.Expr, scope: Scope) -> None:
        inner, alias = node.this, node.args.get("alias")
        if isinstance(node, exp.Final) or (isinstance(node, exp.Subquery) and not alias and is_join_tree(inner)):
            self._add_source(inner, scope)
        elif isinstance(node, exp.Table) and isinstance(inner, exp.Identifier):
            scope.relations.append(table_relation(node, scope, self.query))
        elif isinstance(node, exp.Subquery | exp.Values):
            fields = self.fields_of(node, Scope(scope.parent, scope.ctes))
            scope.relations.append(Relation(node.alias, renamed(fields, alias)))
        elif isinstance(node, exp.Lateral) and isinstance(inner, exp.Subquery):
            alias = alias or inner.args.get("alias")
            scope.relations.append(Relation(alias.name if alias else "", renamed(self.fields_of(inner, scope), alias)))
        else:
            relation, arguments = function_relation(node, self.engine)
            for argument in arguments:
                self._compute(argument, scope)
            self.query.settle(node)
            scope.relations.append(relation)
        self._add_joins(node, scope)

    def _add_joins(self, node: exp.Expr, scope: Scope) -> None:
        for join in node.args.get("joins") or ():
            count = len(scope.relations)
            self._add_source(join.this, scope)
            if len(scope.relations) > MAX_TABLES:
                raise refuse(Code.TOO_LARGE, _("A SELECT joins more than {count} tables.").format(count=MAX_TABLES))
            left, right = scope.relations[:count], scope.relations[count:]
            if condition := join.args.get("on"):
                self._compute(condition, scope, self.engine is Engine.CLICKHOUSE)
            for name in self._shared_names(join, left, right):
                self._merge(name, left, right)
                scope.using.add(name.casefold())
            for relation in right:
                relation.is_filter = join.kind in ("SEMI", "ANTI") and self.engine is Engine.DUCKDB

    def _shared_names(self, join: exp.Join, left: list[Relation], right: list[Relation]) -> list[str]:
        if join.method == "NATURAL":
            ours, theirs = (Relation("", [f for r in side for f in self._all_fields(r)]) for side in (left, right))
            return [field.name for field in theirs.fields if ours.find(field.name)]
        names = join.args.get("using") or ()
        if not all(isinstance(name, exp.Identifier) for name in names):
            raise refuse(Code.PARSE_ERROR, _("USING takes only column names."))
        return [name.name for name in names]

    def _merge(self, name: str, left: list[Relation], right: list[Relation]) -> None:
        for side in (left, right):
            matches = [(relation, field) for relation in side for field in relation.find(name)]
            if not matches:
                raise unknown.unknown_column(name, side, self.query)
            for relation, field in matches:
                require_readable(relation, field, self.query)
                field.compute()
        for relation in right:
            relation.merged.add(name.casefold())

    def _compute(self, root: exp.Expr, scope: Scope, sees_aliases: bool = False) -> None:
        """Resolves an expression, all of whose columns are more than displayed."""
        stack = [root]
        while stack:
            node = stack.pop()
            if isinstance(node, exp.Column) and not node.is_star:
                resolve_column(node, scope, self.query, sees_aliases).compute()
            elif isinstance(node, _QUERIES):
                fields = self.fields_of(node, scope)
                self.query.kinds[id(node)] = fields[0].kind if len(fields) == 1 else None
                if not isinstance(node.parent, exp.Exists):
                    _compute_all(fields)
            elif isinstance(node, exp.Star | exp.Column):
                if not (isinstance(node, exp.Star) and _is_count(node.parent)):
                    _compute_all(self._star(node, scope))
            elif not isinstance(node, _LEAVES):
                stack.extend(node.iter_expressions(reverse=True))


def _declare(cte: exp.CTE, fields: list[Field], scope: Scope) -> None:
    scope.ctes = (Cte(cte.alias, renamed(fields, cte.args["alias"])), *scope.ctes)


def _compute_all(fields: list[Field]) -> None:
    for field in fields:
        field.compute()


def _without_parentheses(node: exp.Expr) -> exp.Expr:
    return _without_parentheses(node.this) if isinstance(node, exp.Paren) else node


def _is_count(node: exp.Expr | None) -> bool:
    return isinstance(node, exp.Count) or (isinstance(node, exp.Func) and node.name.lower() == "count")
