"""One size from start to end: the company, its home, the server, and each chosen row."""

import sys
from statistics import median

from benchmarks.features.company import Company, Size
from benchmarks.features.doors import COMMAND, Doors
from benchmarks.features.scene import ROWS, Row, Scene
from benchmarks.stage import Failed, scratch_home, serving, start_django

Figures = dict[tuple[str, str], float | None]  # milliseconds by feature and door; None where a call failed


def measure(factor: int, seed: int, features: list[str], doors: list[str]) -> Figures:
    """It opens the home in this process, so each size needs a process of its own."""

    def is_chosen(row: Row) -> bool:
        return row.door in doors and any(part.lower() in row.feature.lower() for part in features)

    with scratch_home() as folder:
        start_django()
        # These use the models, so they wait for the home.
        from benchmarks.features import asking, chatting, curating, history  # noqa: F401  (each adds its rows)

        scene = Scene(Company(folder, Size().times(factor), seed))
        loaded = {row: _time(row, scene) for row in curating.LOADING_ROWS}
        history.add_history(scene.company)
        with serving("serve") as server:
            scene.doors = Doors(server)
            times = {row: _time(row, scene) for row in filter(is_chosen, ROWS)} | loaded
    return {(row.feature, row.door): time for row, time in times.items() if is_chosen(row)}


def _time(row: Row, scene: Scene) -> float | None:
    """The median. A command starts cold whenever it is run, so it is run once."""
    scene.spent.clear()
    scene.company.words.seed(f"{scene.company.seed} {row.feature} {row.door}")  # the same calls, whatever ran before
    try:
        for _ in range(1 if row.door == COMMAND else row.runs):
            row.call(scene, row.door)
    except Failed as failure:
        print(f"{row.feature}, {row.door}: FAILED {failure}", file=sys.stderr)
        return None
    (waited, cpu), first = map(median, zip(*scene.spent, strict=True)), scene.spent[0]
    figures = f"{waited:8.1f} ms, CPU {cpu:8.1f}; the first {first.waited:7.0f} ms, CPU {first.cpu:6.0f}"
    print(f"{row.feature:<42}{row.door:<13}{figures}", file=sys.stderr)
    return waited
