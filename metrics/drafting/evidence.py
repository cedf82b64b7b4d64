"""The questions that drafting puts to the data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sqlglot import exp

from metadata.catalog import Column, Table
from metadata.existence import stored_rows
from metrics.compiler import nodes

SAMPLE_ROWS = 1000


@dataclass(frozen=True, slots=True)
class Evidence:
    rows: Callable[[exp.Select, int], Sequence[Sequence[object]]]  # runs a query, up to a number of rows

    def sample(self, table: Table, columns: Sequence[Column]) -> list[list[object]]:
        """The first values of each column."""
        query = nodes.select([nodes.column("a", column.name) for column in columns], stored_rows(table, "a"))
        rows = self.rows(query, SAMPLE_ROWS)
        return [[row[at] for row in rows] for at in range(len(columns))]

    def distinct(self, table: Table, column: str) -> list[object]:
        return [row[0] for row in self.rows(_distinct(table, [column]), SAMPLE_ROWS)]

    def is_unique(self, table: Table, columns: Sequence[str]) -> bool:
        """In the whole table."""
        query = nodes.select(
            [nodes.column("a", name) for name in columns], stored_rows(table, "a"), groups=len(columns)
        )
        return not self.rows(nodes.having(query, nodes.compare(nodes.count_rows(), "gt", nodes.number(1))), 1)

    def share_found(self, table: Table, target: Table, columns: Mapping[str, str]) -> float:
        """Of a sample of the table's different references, the share that the target holds."""
        own = _distinct(table, list(columns)).limit(SAMPLE_ROWS, copy=False)
        matches = [nodes.compare(nodes.column("a", a), "eq", nodes.column("b", b)) for a, b in columns.items()]
        join = nodes.left_join(_distinct(target, list(columns.values())).subquery("b", copy=False), matches)
        found = exp.Count(this=nodes.column("b", next(iter(columns.values()))))
        query = nodes.select([nodes.count_rows(), found], own.subquery("a", copy=False), joins=[join])
        ((total, matched),) = self.rows(query, 1)
        return matched / total if isinstance(matched, int) and isinstance(total, int) and total else 0


def _distinct(table: Table, columns: Sequence[str]) -> exp.Select:
    filled = [nodes.not_null(nodes.column("a", name)) for name in columns]
    outputs = [nodes.column("a", name) for name in columns]
    return nodes.select(outputs, stored_rows(table, "a"), where=filled).distinct(copy=False)
