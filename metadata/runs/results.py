"""What the executor gives back."""

from collections.abc import Iterator
from dataclasses import dataclass

from metadata.connectors import ResultColumn, Row


@dataclass(frozen=True, slots=True)
class Result:
    columns: tuple[ResultColumn, ...]
    rows: tuple[Row, ...]
    truncated: bool
    sql: str
    limited_by_access: bool
    notes: tuple[str, ...]
    snapshot_version: int
    tables: tuple[str, ...]
    lacks_attribute: bool = False  # a row rule let nothing through, and the notes say why

    @property
    def shows_nothing(self) -> bool:
        """To someone who lacks an attribute that their rule needs, a count of 0 would pass for a fact."""
        return self.lacks_attribute and not any(map(any, self.rows))


@dataclass(frozen=True, slots=True)
class Stream:
    columns: tuple[ResultColumn, ...]
    rows: Iterator[Row]
    sql: str
    limited_by_access: bool
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Estimate:
    sql: str
    scanned_rows: int | None  # None where the engine gives no estimate
    notes: tuple[str, ...]
