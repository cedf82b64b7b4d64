"""Everything that a change to one column or table can reach."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum

from metadata.lineage.edges import EVERY, ROWS


class Reach(StrEnum):
    """The nearest first."""

    DIRECT = "direct"  # it reads what changes
    INDIRECT = "indirect"  # it reads something that is affected
    POTENTIAL = "potential"  # every way to it has a link that is in doubt


Reached = dict[str, set[str]]  # columns by table; ROWS stands for the whole table
_Node = str  # a table and a column, in one string: sets of these are several times faster than sets of pairs
_BETWEEN = "\0"


class Graph:
    def __init__(self, edges: Iterable[tuple[str, str, str, str, str]]) -> None:
        """Each edge is its two ends, and its doubt."""
        self._certain: dict[_Node, list[_Node]] = defaultdict(list)
        self._doubtful: dict[_Node, list[_Node]] = defaultdict(list)
        self._stars: dict[str, list[tuple[str, str]]] = defaultdict(list)
        nodes: dict[_Node, _Node] = {}
        for from_table, from_column, to_table, to_column, doubt in edges:
            to = f"{to_table}{_BETWEEN}{ROWS if to_column == EVERY else to_column}"
            to, links = nodes.setdefault(to, to), self._doubtful if doubt else self._certain
            links[f"{from_table}{_BETWEEN}"].append(to)
            if from_column == EVERY:
                self._stars[from_table].append((to_table, to_column))
            elif from_column:
                start = f"{from_table}{_BETWEEN}{from_column}"
                links[nodes.setdefault(start, start)].append(to)

    def affected(self, table: str, column: str = ROWS) -> dict[Reach, Reached]:
        """Each column once, at its nearest. A cycle ends where it comes back."""
        start = f"{table}{_BETWEEN}{column}"
        direct = set(self._certain.get(start, ())) - {start}
        seen = direct | {start}
        indirect = self._spread(direct, seen, in_doubt=False)
        has_doubts = bool(self._doubtful or self._stars)
        potential = self._spread(seen.copy(), seen, in_doubt=True) if has_doubts else set()
        return {reach: _by_table(nodes) for reach, nodes in zip(Reach, (direct, indirect, potential), strict=True)}

    def _spread(self, frontier: set[_Node], seen: set[_Node], *, in_doubt: bool) -> set[_Node]:
        """Adds to `seen`, and gives what it added."""
        added: set[_Node] = set()
        follows_certain = not in_doubt  # those of the first frontier have been followed by then
        while frontier:
            found: set[_Node] = set()
            if follows_certain:
                found.update(*filter(None, map(self._certain.get, frontier)))
            if in_doubt:
                found.update(*filter(None, map(self._doubtful.get, frontier)), self._through_stars(frontier))
            frontier, follows_certain = found - seen, True
            seen |= frontier
            added |= frontier
        return added

    def _through_stars(self, nodes: set[_Node]) -> Iterator[_Node]:
        """A star over unknown columns probably passes a column on under its own name."""
        for node in nodes if self._stars else ():
            table, _between, column = node.partition(_BETWEEN)
            for to_table, to_column in self._stars.get(table, ()):
                yield f"{to_table}{_BETWEEN}{column if to_column == EVERY else to_column}"


def _by_table(nodes: set[_Node]) -> Reached:
    found: Reached = defaultdict(set)
    for node in nodes:
        table, _between, column = node.partition(_BETWEEN)
        found[table].add(column)
    return dict(found)
