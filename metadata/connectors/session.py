"""What each engine provides: one open, read-only connection. Pooling, limits and failures are the connector's."""

import re
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any, ClassVar

from metadata.catalog import Catalog, Kind
from metadata.connectors.failures import Cause
from metadata.connectors.settings import ConnectionSettings
from metadata.language import gettext as _
from metadata.problems import Code, refuse

BATCH_ROWS = 2000
CONNECT_SECONDS = 5
# The server's own limit is a little later than ours. It ends the query if this process dies.
GRACE_SECONDS = 1

Row = tuple[Any, ...]
Converter = Callable[[Any], object]


@dataclass(frozen=True, slots=True)
class ResultColumn:
    name: str
    kind: Kind


class Session(ABC):
    errors: ClassVar[tuple[type[Exception], ...]]  # what the driver raises
    views: ClassVar[str]  # a query for each view's schema, name and SQL
    version: str  # such as "MySQL 8.4.3"

    def __init__(self, settings: ConnectionSettings) -> None:
        self.settings = settings
        self.zone: tzinfo = settings.zone

    @staticmethod
    @abstractmethod
    def cause(error: Exception) -> Cause: ...

    @abstractmethod
    def execute(self, sql: str, timeout: float) -> tuple[list[ResultColumn], Iterator[Row]]:
        """Starts one statement. Its rows are fetched as they are read."""

    @abstractmethod
    def read_catalog(self, timeout: float) -> Catalog: ...

    @abstractmethod
    def estimate(self, sql: str, timeout: float) -> int | None: ...

    @abstractmethod
    def interrupt(self) -> None:
        """Stops the running statement. It is called from another thread, and never raises."""

    @abstractmethod
    def is_current(self) -> bool:
        """Whether an idle session may be used again. It must still reach the source as it is now."""

    @abstractmethod
    def close(self) -> None:
        """Closes without reading the rest of a result."""

    def is_spent(self) -> bool:
        """Whether it should be closed as soon as its query is over."""
        return False

    def can_write(self, timeout: float) -> bool:
        return False

    def warnings(self, timeout: float) -> list[str]:
        return []

    def fetch(self, sql: str, timeout: float) -> list[Row]:
        return list(self.execute(sql, timeout)[1])

    def in_zone(self, instant: datetime) -> datetime:
        return instant.astimezone(self.zone)


def converted(rows: Iterator[Row], converters: Sequence[Converter | None]) -> Iterator[Row]:
    """The rows, with each column's converter applied to the cells that are not NULL."""
    if not any(converters):
        return rows
    return (
        tuple(cell if to is None or cell is None else to(cell) for to, cell in zip(converters, row, strict=True))
        for row in rows
    )


def single_precision(number: float) -> float:
    """2.55 as it was stored, not the 2.549999952316284 that a driver makes of a four-byte float."""
    stored = struct.pack("f", number)
    shorter = (float(f"{number:.{digits}g}") for digits in range(6, 10))
    return next((short for short in shorter if struct.pack("f", short) == stored), number)


def kinds_by_type(types: Mapping[Kind, str]) -> dict[str, Kind]:
    return {name: kind for kind, names in types.items() for name in names.split()}


def supported_version(product: str, version: str, minimum: str) -> str:
    """The product and its version, for display. An older server is refused now, not at its first CTE."""
    if _numbers(version) < _numbers(minimum):
        message = _("The source runs {product} {version}. AskData needs {product} {minimum} or later.")
        raise refuse(Code.SOURCE_UNAVAILABLE, message.format(product=product, version=version, minimum=minimum))
    return f"{product} {version}"


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
