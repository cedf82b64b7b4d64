"""What a search finds."""

from dataclasses import dataclass
from enum import StrEnum

from agents.releases.saved import Template


class Kind(StrEnum):
    TABLE = "table"
    CALIBER = "caliber"
    APPROVED = "approved"


@dataclass(frozen=True, slots=True)
class Hit:
    kind: Kind
    source: str
    name: str  # a table's full name, `metric:caliber`, or an approved query's key
    score: float  # comparable only among hits of one kind in one search
    template: Template | None = None
