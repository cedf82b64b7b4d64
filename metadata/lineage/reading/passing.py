"""Takes the tables that a script only passes through out of its edges.

a.x -> tmp.y, tmp.y -> b.z   becomes   a.x -> b.z
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from metadata.lineage.edges import EVERY, ROWS, Edge, Place, Step
from metadata.lineage.reading.relations import joined


class Passage:
    """Statements are added in their order, so a table that is filled twice gives each reader what it held then."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self._spend = spend
        self._held: dict[str, dict[str, list[Edge]]] = {}  # by table and column
        self._whole: set[str] = set()  # the held tables that have nothing but what the script put there
        self._read: set[Place] = set()
        self._edges: list[Edge] = []

    def add(self, table: str, edges: Iterable[Edge], *, is_passed: bool, replaces: bool) -> None:
        # A column that is made from itself keeps what it held, unless the table is replaced.
        edges = (edge for edge in edges if replaces or (edge.from_table, edge.from_column) != (table, edge.to_column))
        direct = [found for edge in edges for found in self._direct(edge) if not _is_loop(found)]
        direct = list(dict.fromkeys(direct)) if self._held else direct
        if not is_passed:
            self._held.pop(table, None)
            self._edges += direct
            return
        if replaces:
            self._whole.add(table)
        if replaces or table not in self._held:
            self._held[table] = defaultdict(list)
        for edge in direct:
            self._held[table][edge.to_column].append(edge)

    def guess(self, edges: Iterable[Edge]) -> None:
        """What a text search found. It is not followed further."""
        self._edges += edges

    def edges(self, lasting: Callable[[str], bool]) -> list[Edge]:
        """Those too that end in a lasting table, in a column which nothing went on to read."""
        held = (edge for columns in self._held.values() for edges in columns.values() for edge in edges)
        ends = [edge for edge in held if lasting(edge.to_table) and (edge.to_table, edge.to_column) not in self._read]
        edges = [*self._edges, *ends]
        # That a table is read at all needs saying only where none of its columns is.
        pairs = {(edge.from_table, edge.to_table) for edge in edges if edge.from_column or edge.to_column}
        return [
            edge
            for edge in edges
            if edge.from_column or edge.to_column or (edge.from_table, edge.to_table) not in pairs
        ]

    def _direct(self, edge: Edge) -> Iterator[Edge]:
        if self._held:
            edge = replace(edge, steps=tuple(map(self._restated, edge.steps)))
        if (held := self._held.get(edge.from_table)) is None:
            yield edge
            return
        if edge.from_column == EVERY:
            earlier = [each for column, edges in held.items() if column != ROWS for each in edges]
        else:
            earlier = held.get(edge.from_column) or (held.get(EVERY, []) if edge.from_column else [])
        if not earlier and edge.from_table not in self._whole:
            yield edge
        for each in earlier:
            if edge.from_table != edge.to_table:
                self._read.add((each.to_table, each.to_column))
            self._spend(1 + len(each.steps) + len(edge.steps))
            is_star = each.from_column == each.to_column == EVERY
            is_count = edge.from_column == ROWS and edge.to_column != ROWS
            yield replace(
                edge,
                from_table=each.from_table,
                from_column=edge.from_column if is_star or is_count else each.from_column,
                to_column=each.to_column if edge.to_column == EVERY else edge.to_column,
                steps=joined(each.steps, edge.steps),
                doubt=each.doubt or edge.doubt,
            )

    def _restated(self, step: Step) -> Step:
        """With the stored columns behind those of a passed table."""
        if not any(table in self._held for table, _column in step.columns):
            return step
        places: list[Place] = []
        for table, column in step.columns:
            held = self._held.get(table)
            behind = (held.get(column) or held.get(EVERY, [])) if held is not None else None
            if behind is None or not (behind or table in self._whole):
                places.append((table, column))
            else:
                places += ((e.from_table, column if e.from_column == EVERY else e.from_column) for e in behind)
        self._spend(len(places))
        return replace(step, columns=tuple(dict.fromkeys(places)))


def _is_loop(edge: Edge) -> bool:
    return edge.from_table == edge.to_table and edge.to_column in (edge.from_column, ROWS)
