"""The search behind one keystroke, among few and many stored values."""

import random
from datetime import date
from time import process_time

from metrics.completion.finishing import finish
from metrics.completion.shelves import dimension_shelves
from metrics.definitions import Dataset, Definitions, Dimension
from metrics.reading.cover import period_context
from metrics.reading.lexicon import Lexicon

TEXTS = ["上个月丁", "上个月丁丂", "revenue by region for item 12", "last month dy", "ding", "很长的一句话" * 20]
DEFINITIONS = Definitions(
    source="shop",
    datasets=(Dataset(name="items", table="items"),),
    dimensions=(Dimension(name="item", dataset="items", sql="name"),),
)


def measure(count: int) -> None:
    chance, characters = random.Random(1), [chr(0x4E00 + at) for at in range(3000)]
    values = [f"item {at}" if at % 2 else "".join(chance.choices(characters, k=5)) for at in range(count)]
    lexicon, periods = Lexicon(DEFINITIONS, {"item": values}), period_context(DEFINITIONS, date(2026, 5, 13))
    start = process_time()
    shelves = list(dimension_shelves(lexicon).values())
    built = process_time()
    finish("dy", shelves, periods)
    print(f"{count:,} values: shelves {built - start:.2f} s, first pinyin {process_time() - built:.2f} s")
    for text in TEXTS:
        start = process_time()
        found = [finish(text, shelves, periods) for _ in range(50)]
        print(f"  {(process_time() - start) / 50 * 1000:5.2f} ms  {len(found[0].entries)} entries  {text[-30:]}")


if __name__ == "__main__":
    for size in (1000, 500_000):
        measure(size)
