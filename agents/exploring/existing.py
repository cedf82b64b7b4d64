"""Makes a query read only the rows that exist, so that no model can forget a soft delete or a later version.

SELECT COUNT(*) FROM orders AS o  ->  SELECT COUNT(*) FROM (SELECT id FROM orders WHERE is_deleted = 0) AS o
"""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

from sqlglot import exp

from agents.exploring.layout import Layout
from metadata.access.policy import Policy
from metadata.existence import Existence, existing_rows
from metadata.guard.names import resolve_names
from metadata.guard.nodes import allow_known_nodes, require_query
from metadata.guard.query import Query
from metadata.guard.relations import keep_from_ctes
from metadata.verbatim import quoted


def resolved(tree: exp.Expr, layout: Layout, policy: Policy) -> Query:
    query = Query(tree.copy(), layout.catalog, policy, is_free=True)
    for step in (require_query, allow_known_nodes, resolve_names):
        step(query)
    return query


def on_existing_rows(
    tree: exp.Expr, layout: Layout, policy: Policy, today: date, every_day: Collection[str]
) -> exp.Expr:
    """Of the tables in `every_day`, all copies and all history are kept for the query to choose from."""
    query, engine, is_changed = resolved(tree, layout, policy), layout.catalog.engine, False
    for read in query.reads:
        table, node = read.table, read.node
        rules = layout.existences(table) or [Existence()]
        rule = rules[0] if len({each.filter for each in rules}) == 1 else replace(rules[0], filter=None)
        if rule.is_plain and not table.needs_final:
            continue
        readable = [column.name for column in table.columns if policy.can_read(table.full_name, column.name)]
        columns = [name for name in readable if name in read.used] or readable[:1]
        rows = existing_rows(table, rule, engine, None if table.full_name in every_day else today, columns)
        for inner in rows.find_all(exp.Table):
            keep_from_ctes(inner, query)
        alias = node.args.get("alias") or exp.TableAlias(this=quoted(node.name))
        place = node.parent if isinstance(node.parent, exp.Final) else node
        place.replace(exp.Subquery(this=rows, alias=alias, joins=node.args.get("joins")))
        is_changed = True
    return query.tree if is_changed else tree
