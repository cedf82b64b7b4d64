"""A grant as an owner writes it, and the plain description of datasets that it is resolved against."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from metadata.existence import Existence
from metadata.frozen import Frozen


class AccessEntry(Frozen):
    """One entry under a bundle's `access`."""

    group: str = Field(min_length=1, max_length=150)
    tables: Literal["all"] | tuple[str, ...]
    sql: bool = False
    rows: dict[str, str] = {}  # by table, by dataset, or by "table as dataset"
    deny: tuple[str, ...] = ()
    mask: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class RoleJoin:
    to: str
    columns: tuple[tuple[str, str], ...]
    # The joining table's column with the day on which a history is read; "" if no plain column holds it.
    as_of: str | None = None


@dataclass(frozen=True, slots=True)
class Role:
    """A table in a role, which a bundle calls a dataset."""

    name: str
    table: str
    existence: Existence = Existence()  # noqa: RUF009 (frozen)
    joins: tuple[RoleJoin, ...] = ()
