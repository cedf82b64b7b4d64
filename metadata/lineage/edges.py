"""Lineage as values. Every name is in lower case."""

from dataclasses import dataclass
from enum import StrEnum

from metadata.problems import Problem

Place = tuple[str, str]  # a table and one of its columns
ROWS = ""  # for a column's name: which rows the table has
EVERY = "*"  # for a column's name: all of them, where they are not known or not named


class StepKind(StrEnum):
    FILTER = "filter"
    JOIN = "join"
    GROUPING = "grouping"
    DEDUPLICATION = "deduplication"
    CAST = "cast"
    CALCULATION = "calculation"


class Doubt(StrEnum):
    NONE = ""
    AMBIGUOUS = "ambiguous"  # the column is not qualified, and several tables could have it
    TEXT_SEARCH = "text_search"  # the statement did not parse


@dataclass(frozen=True, slots=True)
class Step:
    """Something that happens to a value or to its rows on the way."""

    kind: StepKind
    sql: str
    columns: tuple[Place, ...] = ()  # the stored columns that it reads
    comment: str = ""  # what the script says beside it


@dataclass(frozen=True, slots=True)
class Edge:
    """A value flows into a column or, where `to_column` is ROWS, decides which rows the table gets."""

    from_table: str
    from_column: str
    to_table: str
    to_column: str
    steps: tuple[Step, ...] = ()
    line: int = 1
    doubt: Doubt = Doubt.NONE

    @property
    def expression(self) -> str:
        return last_calculation(self.steps)


@dataclass(frozen=True, slots=True)
class Parsed:
    """One script. Settings, grants and the like move no data, and are not counted as statements."""

    edges: tuple[Edge, ...]
    statements: int
    problems: tuple[Problem, ...]  # one for each statement that fell back to a text search


def last_calculation(steps: tuple[Step, ...]) -> str:
    """Empty for a plain copy."""
    return next((step.sql for step in reversed(steps) if step.kind is StepKind.CALCULATION), "")
