"""How long reading takes, for a small company and for one with 2,000 metrics and 500,000 values.

Run: uv run python -m benchmarks reader
"""

import resource
import statistics
from contextlib import suppress
from datetime import date
from time import perf_counter

from benchmarks.words import Words
from metadata.problems import Refusal
from metrics.definitions import Caliber, Dataset, Definitions, Dimension, Join, Level, Metric
from metrics.reading.context import ReadingContext
from metrics.reading.lexicon import Lexicon
from metrics.reading.outcomes import Request
from metrics.reading.reader import read

FORMS = (
    "{m} last month",
    "Could you show me the top 5 {d} by {m} in Q3 2025, excluding {v}?",
    "monthly {m} and {n} for {v} this year, YoY",
    "{d} with {m} of at least 20k since March",
    "上个月{v}的{m}是多少",
    "麻烦帮我看下2025年下半年各{d}的{m}占比，谢谢",
    "今年{m}同比增长最快的三个{d}",
    "{v}和{w}近7天的{m}分别是多少",
)
HOSTILE = {
    "one word repeated": "{m} " * 2000,
    "a list of values": "{v}, " * 2000,
    "dates": "2025年3月到" * 2000,
    "unknown words": "".join(f"鑫{chr(0x4E00 + i)}的" for i in range(700)),
    "ranges": "1月到" * 2000,
    "weeks": "the week of monday of " * 2000,
    "fillers": "please " * 2000,
}


def name(rng: Words) -> str:
    return rng.name(chinese=rng.random() < 0.5)


def company(rng: Words, metrics: int, dimensions: int, values: int) -> tuple[Definitions, dict[str, list[str]]]:
    caliber = Caliber(name="all", level=Level.COMPANY, dataset="facts", aggregate="SUM(x)", time="day")
    categories = [Dimension(name=f"d{i}", names=(name(rng),), dataset="things", sql=f"c{i}") for i in range(dimensions)]
    definitions = Definitions(
        source="generated",
        datasets=(
            Dataset(name="facts", table="facts", joins=(Join(to="things", columns={"thing": "id"}),)),
            Dataset(name="things", table="things", key=("id",)),
        ),
        dimensions=(Dimension(name="day", dataset="facts", sql="day", type="time"), *categories),
        metrics=tuple(Metric(name=f"m{i}", names=(name(rng), name(rng)), calibers=(caliber,)) for i in range(metrics)),
    )
    return definitions, {each.name: [name(rng) for _ in range(values // dimensions)] for each in categories}


def milliseconds(question: str, context: ReadingContext) -> tuple[float, bool]:
    began, outcome = perf_counter(), None
    with suppress(Refusal):
        outcome = read(question, context)
    return (perf_counter() - began) * 1000, isinstance(outcome, Request)


def measure(metrics: int, dimensions: int, values: int) -> None:
    rng = Words(5)
    definitions, stored = company(rng, metrics, dimensions, values)
    began = perf_counter()
    context = ReadingContext(Lexicon(definitions, stored), date(2026, 5, 13))
    built = perf_counter() - began

    def words() -> dict[str, str]:
        (m, n), (d, e) = rng.sample(definitions.metrics, 2), rng.sample(definitions.dimensions[1:], 2)
        v, w = rng.sample(stored[e.name], 2)
        return {"m": m.names[0], "n": n.names[1], "d": d.names[0], "v": v, "w": w}

    times, was_read = zip(
        *(milliseconds(rng.choice(FORMS).format(**words()), context) for _ in range(2000)), strict=True
    )
    worst = max((milliseconds(form.format(**words())[:2000], context)[0], kind) for kind, form in HOSTILE.items())
    print(
        f"{metrics:,} metrics, {values:,} values: median {statistics.median(times):.2f} ms, "
        f"p99 {statistics.quantiles(times, n=100)[-1]:.2f} ms, {sum(was_read)} of {len(times)} read; "
        f"slowest 2,000 characters {worst[0]:.0f} ms ({worst[1]}); lexicon built in {built:.2f} s; "
        f"process peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
    )


if __name__ == "__main__":
    measure(metrics=20, dimensions=10, values=1000)
    measure(metrics=2000, dimensions=200, values=500_000)
