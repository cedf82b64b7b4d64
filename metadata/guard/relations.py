"""Resolves one name in FROM: a CTE, a stored table, or a function that gives rows."""

from sqlglot import exp

from metadata.catalog import Engine
from metadata.guard import unknown
from metadata.guard.columns import all_fields
from metadata.guard.functions import TABLE_FUNCTIONS
from metadata.guard.query import Query, Read
from metadata.guard.scopes import Cte, Field, Relation, Scope, same, spell
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.verbatim import quoted


def table_relation(node: exp.Table, scope: Scope, query: Query) -> Relation:
    alias = node.args.get("alias")
    query.settle(node)
    if not node.db and (cte := _find_cte(node.name, scope, query)):
        spell(node, "this", cte.name)
        return Relation(node.alias_or_name, renamed(cte.fields, alias))
    name = f"{node.db}.{node.name}" if node.db else node.name
    table = query.catalog.table(name)
    if table is None:
        raise unknown.unknown_table(name, query)
    if not query.policy.can_read(table.full_name):
        raise unknown.denied_table(table, query)
    spell(node, "this", table.name)
    if table.schema or node.db:
        spell(node, "db", table.schema or query.catalog.default_schema)
    query.reads.append(read := Read(node, table))
    relation = Relation(node.alias_or_name, read=read)
    if alias and alias.columns:
        fields = all_fields(relation, query)
        read.used.update(field.name for field in fields)
        return Relation(relation.alias, renamed(fields, alias))
    if alias:
        spell(alias, "this", alias.name)
    return relation


def _find_cte(name: str, scope: Scope, query: Query) -> Cte | None:
    namesakes = [cte for cte in scope.ctes if same(cte.name, name, False)]
    if namesakes and query.catalog.engine not in (Engine.SQLITE, Engine.DUCKDB):
        exact = [cte for cte in namesakes if cte.name == name]
        namesakes = exact if exact or query.catalog.table(name) else namesakes
    return namesakes[0] if namesakes else None


def function_relation(node: exp.Expr, engine: Engine) -> tuple[Relation, list[exp.Expr]]:
    """The rows of a call such as GENERATE_SERIES(...), and its arguments."""
    call = node.this if isinstance(node, exp.Table | exp.Lateral) else node
    name = "unnest" if isinstance(call, exp.Unnest) else call.name.lower() if isinstance(call, exp.Anonymous) else ""
    if name not in TABLE_FUNCTIONS or node.args.get("db"):
        raise refuse(Code.NOT_ALLOWED, _("FROM takes tables, subqueries and a few functions that make series."))
    alias = node.args.get("alias") or call.args.get("alias")
    columns = TABLE_FUNCTIONS[name]
    if alias and engine is Engine.POSTGRESQL and columns == (name,):
        columns = (alias.name,)
    fields = renamed([Field(column) for column in columns], alias)
    if isinstance(counter := call.args.get("offset"), exp.Identifier):
        fields.append(Field(counter.name))
    return Relation(alias.name if alias else "", fields), call.expressions


def renamed(fields: list[Field], alias: exp.TableAlias | None) -> list[Field]:
    """The fields under the names of `AS t(a, b)`. The alias is quoted, as the names that refer to it will be."""
    if alias is None:
        return fields
    for identifier in alias.find_all(exp.Identifier):
        identifier.args["quoted"] = True
    names = [column.name for column in alias.columns]
    padded = [*fields, *(Field(name) for name in names[len(fields) :])]
    return [*(field._replace(name=name) for field, name in zip(padded, names, strict=False)), *fields[len(names) :]]


def keep_from_ctes(node: exp.Table, query: Query) -> None:
    """Names a stored table's schema if a CTE has its name, so that the CTE cannot stand in for it."""
    if not node.db and node.name.casefold() in query.cte_names:
        is_file = query.catalog.engine in (Engine.SQLITE, Engine.DUCKDB)
        schema = query.catalog.default_schema or ("main" if is_file else None)
        if schema is None:
            raise refuse(Code.AMBIGUOUS, _("A table is called {name} too, so rename the CTE.").format(name=node.name))
        node.set("db", quoted(schema))
