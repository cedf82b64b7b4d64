"""Caps the rows of the final result, and of nothing that is counted on the way.

SELECT a FROM t LIMIT 5000  ->  SELECT a FROM t LIMIT 500
"""

from sqlglot import exp

from metadata.guard.query import Query


def limit_rows(query: Query) -> None:
    if query.limit is None:
        return
    tree = query.tree
    clause = tree.args.get("limit")
    offset = tree.args.get("offset")
    is_by_group = any(part and part.expressions for part in (clause, offset))
    own = _plain_count(clause) if clause and not is_by_group else None
    if own is not None and own <= query.limit:
        return
    if isinstance(tree, exp.Subquery) or (clause and own is None):
        inner = exp.Subquery(this=tree, alias=exp.TableAlias(this=exp.to_identifier("capped")))
        tree = query.tree = exp.Select(expressions=[exp.Star()], from_=exp.From(this=inner))
        clause = None
    by_group = clause and clause.this  # LIMIT 1 BY shop, before a plain LIMIT
    tree.set("limit", exp.Limit(this=by_group, expression=exp.Literal.number(query.limit)))


def _plain_count(clause: exp.Expr) -> int | None:
    """The number of rows, unless the clause is computed, a percentage, or takes in ties."""
    count = clause.args.get("count" if isinstance(clause, exp.Fetch) else "expression")
    options = clause.args.get("limit_options")
    if options and (options.args.get("percent") or options.args.get("with_ties")):
        return None
    return int(count.name) if isinstance(count, exp.Literal) and count.is_int else None
