"""How much of a source's lineage one person may see. Anyone in the source may know that a table exists, and whose."""

from collections.abc import Iterable

from django.contrib.auth.models import User

from metadata.access.grants import policy_for
from metadata.access.withholding import rows_are_withheld
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.lineage.edges import EVERY, ROWS, Place
from metadata.lineage.naming import find_table, lineage_name
from metadata.missing import missing_table
from metadata.models import LineageEdge, Source
from metadata.notes import source_owners
from metadata.problems import Code, Refusal, did_you_mean, refuse
from metadata.snapshots import catalog_of


class TableCard(Frozen):
    name: str
    layer: str = ""
    owner: str = ""
    is_restricted: bool = False
    is_missing: bool = False  # a script names it, but the snapshot does not have it


class Sight:
    """For the length of one request. It takes names in any letter case."""

    def __init__(self, user: User, source: Source) -> None:
        self.source, self.catalog, self.policy = source, catalog_of(source), policy_for(user, source)

    def table_name(self, table: str) -> str:
        """As the source spells it."""
        known = self.catalog.table(table)
        return known.full_name if known else table

    def column_name(self, table: str, column: str) -> str:
        """As the source spells it, or EVERY in place of a name that is denied."""
        if column and not self.can_read(table, column):
            return EVERY
        known = self.catalog.table(table)
        found = known.column(column) if known else None
        return found.name if found else column

    def can_read(self, table: str, column: str = ROWS) -> bool:
        return self.policy.can_read(self.table_name(table), None if column in (ROWS, EVERY) else column)

    def shows_sql_on(self, places: Iterable[Place]) -> bool:
        """SQL can quote a column's values, so a masked column hides it too."""
        return self.policy.is_unrestricted or all(
            self.can_read(table, column) and not self.policy.is_masked(self.table_name(table), column)
            for table, column in places
        )

    def shows_figures_from(self, places: Iterable[Place]) -> bool:
        """A figure that was computed elsewhere covers every row. If nothing says what it read, it may be anything."""
        if rows_are_withheld():
            return False
        whole = [self.policy.sees_whole(self.table_name(table), column) for table, column in self.spelt_out(places)]
        return self.policy.is_unrestricted or (bool(whole) and all(whole))

    def spelt_out(self, places: Iterable[Place]) -> list[Place]:
        """With each of a table's columns, where the place names none."""
        found = []
        for table, column in places:
            known = self.catalog.table(table) if column in (ROWS, EVERY) else None
            found += [(table, each.name) for each in known.columns] if known else [(table, column)]
        return found

    def cards(self, tables: Iterable[str]) -> list[TableCard]:
        names = list(dict.fromkeys(map(self.table_name, tables)))
        rows = self.source.tables.filter(name__in=names).values_list("name", "layer", "owner")
        notes, owners = {name: (layer, owner) for name, layer, owner in rows}, source_owners(self.source)
        return [
            TableCard(
                name=name,
                layer=notes.get(name, ("", ""))[0],
                owner=notes.get(name, ("", ""))[1] or owners,
                is_restricted=not self.can_read(name),
                is_missing=self.catalog.table(name) is None,
            )
            for name in names
        ]

    def place(self, table: str, column: str = ROWS) -> Place:
        """What someone asked about, as lineage names it. It may have been dropped, or be known only from scripts."""
        name, known = lineage_name(self.catalog, table), find_table(self.catalog, table)
        if not known and not self._was_known(name, ROWS):
            if self.policy.is_unrestricted:
                raise Refusal(missing_table(self.catalog, table, Code.NOT_FOUND))
            raise refuse(Code.NOT_FOUND, _("The source has no table named {name}.").format(name=table))
        if column and not self.can_read(name, column):
            message = _("{name} is restricted.").format(name=f"{table}.{column}" if self.can_read(name) else table)
            raise self.policy.refusal(self.table_name(name), message)
        if column and not (known and known.column(column)) and not self._was_known(name, column.lower()):
            near = (each.name for each in (known.columns if known else ()) if self.can_read(name, each.name))
            message = _("The table {table} has no column named {name}.").format(table=table, name=column)
            raise refuse(Code.NOT_FOUND, message, did_you_mean(column, near))
        return name, column.lower()

    def _was_known(self, table: str, column: str) -> bool:
        if any(gone.table.lower() == table and gone.column.lower() in (ROWS, column) for gone in self.catalog.dropped):
            return True
        edges = LineageEdge.objects.filter(script__source=self.source)
        reads, writes = edges.filter(from_table=table), edges.filter(to_table=table)
        if column:
            reads, writes = reads.filter(from_column=column), writes.filter(to_column=column)
        return f"{table}{column}".isprintable() and (reads.exists() or writes.exists())
