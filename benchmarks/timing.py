"""Timing a piece of work, and printing the figures."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median
from time import perf_counter

Clock = Callable[[], float]


def timed(work: Callable[[], object], runs: int = 1, clock: Clock = perf_counter) -> list[float]:
    """The milliseconds of each run."""
    times = []
    for _ in range(runs):
        began = clock()
        work()
        times.append((clock() - began) * 1000)
    return times


def report(name: str, times: Sequence[float]) -> None:
    print(f"{name:<48} best {min(times):9.2f} ms   median {median(times):9.2f} ms", flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown."""
    for cells in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(map(str, cells)), "|")
