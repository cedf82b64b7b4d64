"""Everything that a change to one column or table can reach."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum

from metadata.lineage.edges import EVERY, ROWS, Place


class Reach(StrEnum):
    """The nearest first."""

    DIRECT = "direct"  # it reads what changes
    INDIRECT = "indirect"  # it reads something that is affected
    POTENTIAL = "potential"  # every way to it has a link that is in doubt


Reached = dict[str, set[str]]  # columns by table; ROWS stands for the whole table
_Links = dict[str, dict[str, list[Place]]]  # by the table and the column that is read


class Graph:
    def __init__(self, edges: Iterable[tuple[str, str, str, str, str]]) -> None:
        """Each edge is its two ends, and its doubt."""
        self._certain: _Links = defaultdict(lambda: defaultdict(list))
        self._doubtful: _Links = defaultdict(lambda: defaultdict(list))
        names: dict[str, str] = {}  # one copy of each keeps the graph small, and a walk within the processor's cache
        one = names.setdefault
        for from_table, from_column, to_table, to_column, doubt in edges:
            links = self._doubtful if doubt else self._certain
            links[from_table][one(from_column, from_column)].append(
                (one(to_table, to_table), one(to_column, to_column))
            )

    def affected(self, table: str, column: str = ROWS) -> dict[Reach, Reached]:
        """Each column once, at its nearest. A cycle ends where it comes back."""
        seen: Reached = {table: {column}}
        found = {Reach.DIRECT: self._step(seen, seen, in_doubt=False)}
        found[Reach.INDIRECT] = self._spread(found[Reach.DIRECT], seen, in_doubt=False)
        start = {name: columns for name, columns in seen.items() if self._has_doubts(name)}
        return found | {Reach.POTENTIAL: self._spread(start, seen, in_doubt=True)}

    def _spread(self, frontier: Reached, seen: Reached, *, in_doubt: bool) -> Reached:
        added: Reached = {}
        while frontier := self._step(frontier, seen, in_doubt=in_doubt):
            _add(added, frontier)
        return added

    def _step(self, frontier: Reached, seen: Reached, *, in_doubt: bool) -> Reached:
        """What is new one link further on. It is added to `seen`."""
        found: Reached = defaultdict(set)
        for table, columns in frontier.items():
            for targets in self._targets(table, columns, in_doubt):
                for to_table, to_column in targets:
                    found[to_table].add(to_column)
        new: Reached = {}
        for table, columns in found.items():
            named = columns - {EVERY} | {ROWS} if EVERY in columns else columns
            if fresh := named.difference(seen.get(table, ())):
                new[table] = fresh
        _add(seen, new)
        return new

    def _targets(self, table: str, columns: set[str], in_doubt: bool) -> Iterator[list[Place]]:
        for links in (self._certain, self._doubtful) if in_doubt else (self._certain,):
            own = links.get(table, {})
            yield from own.values() if ROWS in columns else filter(None, map(own.get, columns))
            if in_doubt and ROWS not in columns:
                # A star over unknown columns probably passes each one on under its own name.
                for to_table, to_column in own.get(EVERY, ()):
                    yield [(to_table, name) for name in (columns if to_column == EVERY else [to_column])]

    def _has_doubts(self, table: str) -> bool:
        return table in self._doubtful or EVERY in self._certain.get(table, ())


def _add(reached: Reached, more: Reached) -> None:
    for table, columns in more.items():
        reached.setdefault(table, set()).update(columns)
