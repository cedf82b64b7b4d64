"""Why a table or column that a definition names is not in the catalog."""

from metadata.catalog import Catalog, Table
from metadata.language import gettext as _
from metadata.problems import Code, Problem, did_you_mean


def missing_table(catalog: Catalog, name: str, code: Code) -> Problem:
    advice = _gone(catalog, name, "") or did_you_mean(name, (known.full_name for known in catalog.tables))
    return Problem(code, _("The source has no table named {name}.").format(name=name), advice)


def missing_column(catalog: Catalog, table: Table, name: str, code: Code) -> Problem:
    message = _("The table {table} has no column named {name}.").format(table=table.full_name, name=name)
    advice = _gone(catalog, table.full_name, name) or did_you_mean(name, (known.name for known in table.columns))
    return Problem(code, message, advice)


def _gone(catalog: Catalog, table: str, column: str) -> str:
    for dropped in catalog.dropped:
        if (dropped.table.casefold(), dropped.column.casefold()) == (table.casefold(), column.casefold()):
            if dropped.replacement:
                message = _("It was dropped on {date}; {replacement} replaces it.")
                return message.format(date=dropped.on, replacement=dropped.replacement)
            return _("It was dropped on {date}.").format(date=dropped.on)
    return ""
