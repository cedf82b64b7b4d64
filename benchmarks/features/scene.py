"""What a feature's benchmark is given, and the list of those benchmarks."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from benchmarks.features.company import Company
from benchmarks.features.doors import Doors


class Spent(NamedTuple):
    waited: float  # in milliseconds
    cpu: float


@dataclass
class Scene:
    company: Company
    doors: Doors = field(init=False)  # once the server is up
    spent: list[Spent] = field(default_factory=list)

    @contextmanager
    def timing(self) -> Iterator[None]:
        """Around the call alone: what prepares it and what checks it are not timed."""
        cpu, began = _cpu_of_children(), time.perf_counter()
        yield
        self.spent.append(Spent((time.perf_counter() - began) * 1000, (_cpu_of_children() - cpu) * 1000))


class Row(NamedTuple):
    feature: str
    door: str
    call: Callable[[Scene, str], object]
    runs: int


ROWS: list[Row] = []


def feature(name: str, *doors: str, runs: int = 9) -> Callable[[Callable[[Scene, str], object]], None]:
    return lambda call: ROWS.extend(Row(name, door, call, runs) for door in doors)


def _cpu_of_children() -> float:
    """The seconds that commands, the server and its worker have used. Those still running count only on Linux."""
    ended = os.times()
    return ended.children_user + ended.children_system + _cpu_below(os.getpid())


def _cpu_below(parent: int) -> float:
    seconds = 0.0
    for listing in Path(f"/proc/{parent}/task").glob("*/children"):
        with suppress(OSError):  # it has just ended
            for child in map(int, listing.read_text().split()):
                seconds += time.clock_gettime(~child << 3 | 2) + _cpu_below(child)  # as clock_getcpuclockid numbers it
    return seconds
