"""A grant as it is stored: everything that it needs from the definitions is copied in, so no release can widen it."""

from functools import cached_property

from metadata.catalog import Catalog, Kind
from metadata.existence import Existence
from metadata.frozen import Frozen


class Need(Frozen):
    """A column that a rule, a denial or a mask relies on."""

    table: str
    column: str
    kind: Kind | None = None  # set where a change of type would change the meaning

    def is_met(self, catalog: Catalog) -> bool:
        table = catalog.table(self.table)
        column = table.column(self.column) if table else None
        return column is not None and self.kind in (None, column.kind)


class Link(Frozen):
    """A many-to-one join along which a rule travels."""

    columns: tuple[tuple[str, str], ...]  # pairs of this table's column and the parent's
    parent: "Route"
    as_of: str | None = None  # this table's column that holds the day on which the parent's history is read


class Route(Frozen):
    """How a rule reaches one table: as a condition on the table itself, or through a link."""

    table: str
    existence: Existence = Existence()
    condition: str | None = None  # qualified SQL, with ATTRIBUTE('name', 'kind') for each attribute
    link: Link | None = None
    by_row: bool = True  # False: each copy or history row follows its key's row that exists today


class Rule(Frozen):
    """One row rule on one table. A row passes by any route: there is one for each role that the table plays."""

    written: str
    routes: tuple[Route, ...]
    attributes: tuple[tuple[str, Kind], ...] = ()


class TableGrant(Frozen):
    table: str
    rules: tuple[Rule, ...] = ()  # all must hold
    deny: tuple[str, ...] = ()
    mask: tuple[str, ...] = ()
    needs: tuple[Need, ...] = ()

    def denies(self, column: str) -> bool:
        return column.casefold() in map(str.casefold, self.deny)

    def masks(self, column: str) -> bool:
        return column.casefold() in map(str.casefold, self.mask)

    def is_closed(self, catalog: Catalog) -> bool:
        return not all(need.is_met(catalog) for need in self.needs)


class Grant(Frozen):
    tables: tuple[TableGrant, ...] = ()
    every_table: bool = False  # `all` with nothing held back, which also takes in tables made later
    sql: bool = False

    def on(self, table: str) -> TableGrant | None:
        return TableGrant(table=table) if self.every_table else self._tables.get(table)

    @cached_property
    def _tables(self) -> dict[str, TableGrant]:
        return {entry.table: entry for entry in self.tables}
