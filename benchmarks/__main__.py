"""Times each feature through each door, at the usual size and at ten times that. Or runs one topic."""

import argparse
import runpy
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.features.doors import DOORS
from benchmarks.features.measuring import measure
from benchmarks.timing import print_table

SIZES = {"usual": 1, "large": 10}
TOPICS = {
    "backup": "Backup and restore",
    "browser": "What a person waits for in Chromium",
    "compiler": "Compiling, against MetricFlow",
    "documents": "The recall of the search over documents",
    "guard": "The guard, against sqlglot alone",
    "lineage": "Lineage from SQL, against sqllineage",
    "load": "Many users at once, and memory",
    "reader": "Reading questions and periods",
    "scan": "Compiled SQL, against direct SQL",
    "snapshot": "A large catalog and a large result on each engine",
    "tokens": "The size of a rung 3 prompt",
}


def options() -> argparse.Namespace:
    topics = "\n".join(f"  {name:<11}{about}" for name, about in TOPICS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog=f"topics, as python -m benchmarks TOPIC:\n{topics}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--feature", nargs="+", default=[""], metavar="TEXT", help="those whose names hold the text")
    parser.add_argument("--door", nargs="+", choices=DOORS, default=DOORS)
    parser.add_argument("--size", choices=SIZES, help="only this one")
    parser.add_argument("--seed", type=int, default=1, help="another gives another company and other questions")
    return parser.parse_args()


def time_features(given: argparse.Namespace) -> None:
    usual, large = figures = {}, {}
    for into, (size, factor) in zip(figures, SIZES.items(), strict=True):
        if given.size in (None, size):
            print(f"The {size} size:", file=sys.stderr)
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                into |= process.submit(measure, factor, given.seed, given.feature, given.door).result()
    if not (rows := usual | large):
        raise SystemExit("No such feature is offered through those doors.")

    def cells(row: tuple[str, str]) -> list[str]:
        times = ("" if row not in each else f"{each[row]:,.0f}" if each[row] else "failed" for each in figures)
        return [*row, *times, f"{large[row] / usual[row]:.1f}" if usual.get(row) and large.get(row) else ""]

    print_table(["Feature", "Door", "Usual, ms", "Ten times, ms", "Ratio"], map(cells, rows))
    if None in (*usual.values(), *large.values()):
        raise SystemExit("Some calls failed.")


if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1] in TOPICS:
        runpy.run_module(f"benchmarks.{sys.argv.pop(1)}", run_name="__main__", alter_sys=True)
    else:
        time_features(options())
