"""Says why a name cannot be used. Suggestions come only from what the user may see."""

from metadata.catalog import Dropped, Table
from metadata.guard.query import Query
from metadata.guard.scopes import Relation, same
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, did_you_mean, refuse


def unknown_table(name: str, query: Query) -> Refusal:
    policy = query.policy
    for gone in query.catalog.dropped:
        if (
            not gone.column
            and same(gone.table, name, False)
            and (policy.can_read(gone.table) or policy.is_closed(gone.table))
        ):
            message = _("The table {table} was dropped on {date}.").format(table=gone.table, date=gone.on)
            return refuse(Code.NOT_FOUND, message, _replacement(gone) if policy.can_read(gone.replacement) else "")
    visible = (table.full_name for table in query.catalog.tables if policy.can_read(table.full_name))
    return refuse(Code.NOT_FOUND, _("There is no table {table}.").format(table=name), did_you_mean(name, visible))


def denied_table(table: Table, query: Query) -> Refusal:
    if query.policy.is_closed(table.full_name):
        message = _("The table {table} is closed until its access rules are repaired after a schema change.")
    else:
        message = _("You have no access to the table {table}.")
    return query.policy.refusal(table.full_name, message.format(table=table.full_name))


def denied_column(table: Table, column: str, query: Query) -> Refusal:
    message = _("You have no access to the column {column} of {table}.")
    return query.policy.refusal(table.full_name, message.format(column=column, table=table.full_name))


def unknown_column(name: str, relations: list[Relation], query: Query) -> Refusal:
    tables = {relation.read.table.full_name for relation in relations if relation.read}
    for gone in query.catalog.dropped:
        if gone.table in tables and same(gone.column, name, False) and query.policy.can_read(gone.table, gone.column):
            message = _("The column {column} of {table} was dropped on {date}.")
            advice = _replacement(gone) if query.policy.can_read(gone.table, gone.replacement) else ""
            return refuse(Code.NOT_FOUND, message.format(column=gone.column, table=gone.table, date=gone.on), advice)
    near = did_you_mean(name, dict.fromkeys(name for relation in relations for name in visible_names(relation, query)))
    return refuse(Code.NOT_FOUND, _("There is no column {column}.").format(column=name), near)


def visible_names(relation: Relation, query: Query) -> list[str]:
    if relation.read is None:
        return [field.name for field in relation.fields]
    table = relation.read.table
    return [column.name for column in table.columns if query.policy.can_read(table.full_name, column.name)]


def _replacement(gone: Dropped) -> str:
    return _("Use {name} instead.").format(name=gone.replacement) if gone.replacement else ""
