"""How long the demo's golden cases take with no model, and how the result comparison grows with the rows."""

import os
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial

import django


def seconds(work: Callable[[], object]) -> str:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return f"{time.perf_counter() - wall:.3f} s, {time.process_time() - cpu:.3f} s of CPU"


def measure() -> None:
    from askdata.demo.install import ensure_demo
    from askdata.management.base import prepare_home
    from evaluation.comparing import compare
    from evaluation.models import Run
    from evaluation.runs.reporting import summary
    from evaluation.runs.starting import run_now

    prepare_home()
    ensure_demo()
    for name in ("first run", "second run"):
        print(f"{name}: {seconds(run_now)}. {summary(Run.objects.latest('pk'))}")
    for count in (500, 50_000):
        rows = [[f"store {at}", at % 7, at * 1.01, at / 3] for at in range(count)]
        shuffled = [row[::-1] for row in random.Random(0).sample(rows, count)]
        print(f"comparing {count:,} rows: {seconds(partial(compare, rows, shuffled))}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("ASKDATA_")]:
            del os.environ[name]
        os.environ.update(ASKDATA_HOME=home, DJANGO_SETTINGS_MODULE="askdata.settings")
        django.setup()
        measure()
