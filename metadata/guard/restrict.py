"""Replaces each read of a restricted table with a subquery of the permitted rows and columns, masks included.

SELECT o.phone FROM orders AS o
->  SELECT o.phone FROM (SELECT <mask of phone> AS phone FROM orders WHERE region = 'east') AS o
"""

from sqlglot import exp

from metadata.access.rows import PermittedRows
from metadata.access.stored import TableGrant
from metadata.existence import Mark
from metadata.guard.fence import fence
from metadata.guard.query import Query, Read
from metadata.guard.relations import keep_from_ctes
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, refuse
from metadata.verbatim import quoted


def apply_access(query: Query) -> None:
    if query.policy.is_unrestricted:
        return
    for read in query.reads:
        if read.node.meta.get("mark") is Mark.LATEST_COPY:
            continue
        grants = _covering_grants(read, query)
        limits_rows = all(grant.rules for grant in grants)
        if limits_rows:
            query.limited_by_access = True
            query.notes.append(limited_note())
        if limits_rows or read.is_loose or _hides_cells(read, grants, query):
            _replace(read, grants, query)


def limited_note() -> str:
    return _("This covers only the rows that your access allows.")


def _covering_grants(read: Read, query: Query) -> list[TableGrant]:
    """The grants that allow, each by itself, all that this read does. One's rows never meet another's columns."""
    policy, table = query.policy, read.table.full_name
    grants = [
        grant
        for grant in policy.grants_on(table)
        if not any(map(grant.denies, read.used)) and all(policy.shows(grant, name) for name in read.computed)
    ]
    if grants:
        return grants
    if masked := sorted(name for name in read.computed if policy.is_masked(table, name)):
        message = _(
            "The column {column} of {table} is masked. It can be displayed, "
            "but not used to group, join, filter, sort or compute."
        )
        raise policy.refusal(table, message.format(column=masked[0], table=table))
    message = _("None of your grants allows these columns of {table} together: {columns}.")
    raise policy.refusal(table, message.format(table=table, columns=listed(sorted(read.used))))


def _hides_cells(read: Read, grants: list[TableGrant], query: Query) -> bool:
    """Free SQL does not even get to stand beside a hidden column, in case the engine reads a name in another way."""
    names = [column.name for column in read.table.columns] if query.is_free else read.used
    return not any(not grant.rules and all(query.policy.shows(grant, name) for name in names) for grant in grants)


def _replace(read: Read, grants: list[TableGrant], query: Query) -> None:
    node = read.node
    place = node.parent if isinstance(node.parent, exp.Final) else node
    rows = PermittedRows(read.table, query.catalog, query.policy)
    columns = [column.name for column in read.table.columns if column.name in read.used]
    permitted = rows.query(grants, columns, final=place is not node)
    query.notes += rows.notes
    query.lacks_attribute |= bool(rows.notes)
    for name in columns:
        if not any(query.policy.shows(grant, name) for grant in grants):
            query.notes.append(_("The column {column} is masked.").format(column=name))
    if query.cte_names or query.value_names:
        _keep_from_capture(permitted, query)
    if query.is_free and permitted.args.get("where"):
        fence(permitted, read, place)
    alias = node.args.get("alias") or exp.TableAlias(this=quoted(node.name))
    place.replace(exp.Subquery(this=permitted, alias=alias, joins=node.args.get("joins")))


def _keep_from_capture(permitted: exp.Select, query: Query) -> None:
    """Nothing that the query names in WITH may stand in for a table that a rule reads."""
    for node in permitted.walk():
        if isinstance(node, exp.Table):
            keep_from_ctes(node, query)
        elif isinstance(node, exp.Column) and node.table in query.value_names:
            raise refuse(Code.AMBIGUOUS, _("A table is called {name} too, so rename the CTE.").format(name=node.table))
