"""The impact of a change, and a trace, over 200,000 stored edges: uv run python -m benchmarks.impact"""

import os
import random
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import django

LAYERS, TABLES, COLUMNS = 6, 800, 25  # each column past the first layer has two edges into it


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


def edges() -> list[dict[str, str]]:
    """The column c0 of one table feeds the whole of the first layer after it, which is the worst case."""
    chance, found = random.Random(1), []
    for layer in range(1, LAYERS):
        for table in range(TABLES):
            parents = [f"t{layer - 1}_{chance.randrange(TABLES)}" for _ in range(2)]
            for column in range(COLUMNS):
                reads = [(parent, f"c{chance.randrange(COLUMNS)}") for parent in parents]
                reads[0] = ("t0_0", "c0") if layer == 1 else reads[0]
                written = {"to_table": f"t{layer}_{table}", "to_column": f"c{column}"}
                found += [{"from_table": name, "from_column": read, **written} for name, read in reads]
    return found


def main(folder: Path) -> None:
    os.environ.update(ASKDATA_HOME=str(folder / "home"), DJANGO_SETTINGS_MODULE="askdata.settings")
    django.setup()
    from agents.releases.current import published
    from agents.tools import ToolContext
    from agents.tools.lineage import get_field_lineage
    from askdata.accounts.users import ensure_user
    from askdata.management.base import prepare_home
    from evaluation.impact import get_change_impact
    from metadata.models import LineageEdge
    from metadata.sources import add_source

    prepare_home()
    with closing(sqlite3.connect(folder / "w.db")) as database:
        database.execute("CREATE TABLE t0_0 (c0 INTEGER)")
    script = add_source("w", f"sqlite:///{folder}/w.db").scripts.create(name="all", statements=1, unread=0)
    stored = LineageEdge.objects.bulk_create(LineageEdge(script=script, line=1, **edge) for edge in edges())
    print(f"{len(stored):,} edges")
    del stored
    first = edges()[1]
    context = ToolContext(ensure_user("admin", superuser=True), published())
    impact = partial(get_change_impact, context, "w")
    print(f"first call, which loads the graph: {timed(partial(impact, 't4_1')):.0f} ms")
    for label, place in {
        "a column": (first["from_table"], first["from_column"]),
        "a table": (first["from_table"],),
        "reaching everything": ("t0_0", "c0"),
    }.items():
        found, best = impact(*place), min(timed(partial(impact, *place)) for _ in range(5))
        print(f"impact, {label}: {best:.0f} ms, {len(found.affected) + found.left_out:,} tables")
    print(f"trace: {min(timed(partial(get_field_lineage, context, 'w', 't2_1')) for _ in range(5)):.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
