"""Whether one person's access shows all that another's does."""

from metadata.access.policy import Policy
from metadata.access.stored import TableGrant
from metadata.catalog import Catalog, Table


def uncovered_tables(own: Policy, other: Policy, catalog: Catalog) -> list[str]:
    """The tables in which `other` may show a cell that `own` does not. In doubt, a table is among them."""
    if own.is_unrestricted:
        return []
    return [
        table.full_name
        for table in catalog.tables
        if other.is_unrestricted
        or not all(
            any(_covers(own, mine, other, theirs, table) for mine in own.grants_on(table.full_name))
            for theirs in other.grants_on(table.full_name)
        )
    ]


def _covers(own: Policy, mine: TableGrant, other: Policy, theirs: TableGrant, table: Table) -> bool:
    for column in (column.name for column in table.columns if not theirs.denies(column.name)):
        if mine.denies(column) or (own.masks(mine, column) and not other.masks(theirs, column)):
            return False
    values, their_values = dict(own.attributes), dict(other.attributes)
    shared = [
        rule
        for rule in mine.rules
        if rule in theirs.rules and all(values.get(name) == their_values.get(name) for name, _kind in rule.attributes)
    ]
    if len(shared) < len(mine.rules):
        return False
    # Which rows pass a further rule tells what its columns hold.
    return all(rule in shared for rule in theirs.rules) or all(
        own.sees_whole(need.table, need.column) for need in theirs.needs if need.kind
    )
