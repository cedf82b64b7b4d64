"""Lineage from SQL against sqllineage's default mode: uv run --with sqllineage python -m benchmarks lineage FILE

FILE has a JSON object on each line, with `sql` and perhaps `dialect`.
"""

import json
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from metadata.lineage.reading import parse_script


def ours(sql: str, dialect: str) -> bool:
    parsed = parse_script(sql, dialect, target="result")
    return bool(parsed.edges) and not parsed.problems


def theirs(sql: str, dialect: str) -> bool:
    try:
        return bool(import_module("sqllineage.runner").LineageRunner(sql, dialect=dialect).get_column_lineage())
    except import_module("sqllineage.exceptions").SQLLineageException:
        return False


def timed(read: Callable[[str, str], bool], case: dict[str, str]) -> tuple[float, bool]:
    start = time.process_time()
    found = read(case["sql"], case.get("dialect", "ansi"))
    return (time.process_time() - start) * 1000, found


def main(path: Path) -> None:
    warnings.simplefilter("ignore")
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    readers = {"AskData": ours, "sqllineage": theirs}
    for read in readers.values():
        timed(read, {"sql": "INSERT INTO t SELECT a FROM s"})  # imports are not timed
    times = []
    for name, read in readers.items():
        spent, found = zip(*(timed(read, case) for case in cases), strict=True)
        times.append(spent)
        print(
            f"{name}: {sum(found)} of {len(cases)}, median {statistics.median(spent):.1f} ms, all {sum(spent):.0f} ms"
        )
    ratios = [slow / fast for fast, slow in zip(*times, strict=True)]
    overall = sum(times[1]) / sum(times[0])
    print(f"faster: {overall:.0f}x in all, median {statistics.median(ratios):.0f}x, least {min(ratios):.0f}x")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
