"""Which datasets a dataset reaches without multiplying its rows, and by which joins."""

from collections import deque
from dataclasses import dataclass

from metrics.definitions import Definitions, Dimension, Join


@dataclass(frozen=True, slots=True)
class Step:
    origin: str
    join: Join


Path = tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Reach:
    paths: dict[str, Path]  # the shortest path to each dataset; its own is empty
    tied: frozenset[str]  # datasets that a second path of that length also reaches


@dataclass(frozen=True, slots=True)
class Place:
    """Where a dimension is read, seen from one dataset."""

    dataset: str
    sql: str
    path: Path


class JoinGraph:
    def __init__(self, definitions: Definitions) -> None:
        self._datasets = definitions.dataset
        self._reach: dict[str, Reach] = {}

    def reach(self, start: str) -> Reach:
        if start not in self._reach:
            self._reach[start] = self._search(start)
        return self._reach[start]

    def place(self, start: str, dimension: Dimension) -> Place | None:
        """The nearest of the columns that hold the dimension, or None if `start` reaches none."""
        paths = self.reach(start).paths
        columns = {dimension.dataset: dimension.sql} | dimension.also
        places = (Place(dataset, sql, paths[dataset]) for dataset, sql in columns.items() if dataset in paths)
        return min(places, key=lambda place: len(place.path), default=None)

    def _search(self, start: str) -> Reach:
        paths: dict[str, Path] = {start: ()}
        tied = set()
        queue = deque([start])
        while queue:
            origin = queue.popleft()
            for join in self._datasets[origin].joins:
                if join.to not in self._datasets:  # only while definitions are being checked
                    continue
                path = (*paths[origin], Step(origin, join))
                if join.to not in paths:
                    paths[join.to] = path
                    queue.append(join.to)
                elif len(paths[join.to]) == len(path):
                    tied.add(join.to)
        return Reach(paths, frozenset(tied))
