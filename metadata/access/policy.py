"""What one user may see in one source, as a plain value."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache, cached_property
from hashlib import sha256

from metadata.access.stored import Grant, TableGrant
from metadata.catalog import Catalog
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse


@dataclass(frozen=True)
class Policy:
    """`Policy()` sees nothing. Tables are named by `Table.full_name`."""

    grants: tuple[Grant, ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()
    sensitive: frozenset[tuple[str, str]] = frozenset()  # (table, column), masked whatever the grants say
    owners: tuple[tuple[str, str], ...] = ()  # (table, whom to ask); the table "" stands for the source
    today: date = field(default_factory=date.today)  # the real day, never the one that a request names
    catalog: Catalog | None = None  # the snapshot against which grants are open or closed
    is_unrestricted: bool = False

    @staticmethod
    @cache
    def unrestricted() -> "Policy":
        return Policy(is_unrestricted=True)

    @property
    def may_run_sql(self) -> bool:
        return self.is_unrestricted or any(grant.sql for grant in self.grants)

    @cached_property
    def for_free_sql(self) -> "Policy":
        """Free SQL reads through the grants that allow it, and through no other."""
        return replace(self, grants=tuple(grant for grant in self.grants if grant.sql))

    @cached_property
    def attribute_names(self) -> frozenset[str]:
        """The attributes that the rules compare."""
        rules = (rule for grant in self.grants for entry in grant.tables for rule in entry.rules)
        return frozenset(name for rule in rules for name, _kind in rule.attributes)

    def can_read(self, table: str, column: str | None = None) -> bool:
        """Whether some of the table's rows, or of the column's cells, can be shown. They may be masked."""
        return self.is_unrestricted or any(not (column and grant.denies(column)) for grant in self.grants_on(table))

    def is_masked(self, table: str, column: str) -> bool:
        grants = [grant for grant in self.grants_on(table) if not grant.denies(column)]
        return bool(grants) and all(self.masks(grant, column) for grant in grants)

    def limits_rows(self, table: str) -> bool:
        return not self.is_unrestricted and all(grant.rules for grant in self.grants_on(table))

    def sees_whole(self, table: str, column: str) -> bool:
        """Whether every cell of the column is visible, so that its profile and its values may be shown too."""
        grants = self.grants_on(table)
        return self.is_unrestricted or any(not grant.rules and self.shows(grant, column) for grant in grants)

    def masks(self, grant: TableGrant, column: str) -> bool:
        return grant.masks(column) or (grant.table, column.casefold()) in self._sensitive

    def shows(self, grant: TableGrant, column: str) -> bool:
        return not grant.denies(column) and not self.masks(grant, column)

    def grants_on(self, table: str) -> tuple[TableGrant, ...]:
        """The grants that allow the table, less those that a schema change has closed."""
        if table not in self._open:
            self._open[table] = tuple(
                grant for grant in self._written_on(table) if not (self.catalog and grant.is_closed(self.catalog))
            )
        return self._open[table]

    def is_closed(self, table: str) -> bool:
        return not self.grants_on(table) and bool(self._written_on(table))

    def refusal(self, table: str, message: str) -> Refusal:
        """A refusal that says whom to ask."""
        owners = dict(self.owners)
        if owner := owners.get(table) or owners.get(""):
            return refuse(Code.PERM_DENIED, message, _("Ask the data's owner, {owner}.").format(owner=owner))
        return refuse(Code.PERM_DENIED, message, _("Ask a data owner."))

    @cached_property
    def fingerprint(self) -> str:
        """The same in every process for as long as the access is the same. Store it beside a result."""
        if self.is_unrestricted:
            return "unrestricted"
        entries = [entry for grant in self.grants for entry in grant.tables]
        content = (
            sorted(grant.model_dump_json() for grant in self.grants),
            sorted(pair for pair in self.attributes if pair[0] in self.attribute_names),
            sorted(self.sensitive),
            sorted(entry.table for entry in entries if self.catalog and entry.is_closed(self.catalog)),
        )
        return sha256(repr(content).encode()).hexdigest()[:32]

    def covers(self, fingerprint: str) -> bool:
        """Whether a result that was made under the policy with this fingerprint may be shown under this one."""
        return self.is_unrestricted or fingerprint == self.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def _written_on(self, table: str) -> list[TableGrant]:
        known = self.catalog.table(table) if self.catalog else None
        return [entry for grant in self.grants if (entry := grant.on(known.full_name if known else table))]

    @cached_property
    def _open(self) -> dict[str, tuple[TableGrant, ...]]:
        return {}

    @cached_property
    def _sensitive(self) -> frozenset[tuple[str, str]]:
        return frozenset((table, column.casefold()) for table, column in self.sensitive)
