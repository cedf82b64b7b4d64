import re
from datetime import date
from importlib.resources import files
from itertools import pairwise

from metrics.definitions import NamedPeriod
from metrics.periods.calendar import EARLIEST
from metrics.periods.reading import PeriodContext, find_periods
from metrics.text import normalise
from tests.fuzzing import EDGE_DAYS, NUMBERS, ODD, fuzz, mutated, period_phrases

RULES = "".join(sorted(file.read_text("utf-8") for file in (files("metrics.periods") / "grammar").iterdir()))
WORDS = sorted({word.replace("_", " ") for word in re.findall(r"\w+", re.sub(r"<.*?>|->.*|#.*|.* = ", " ", RULES))})
SALE = NamedPeriod(
    names=["618", "春节"], dates={2024: ("2024-02-29", "2024-03-01"), 2026: ("2025-12-30", "2026-01-02")}
)


def two_texts(rng):
    texts = [mutated(rng, period_phrases(), [WORDS, WORDS, period_phrases(), NUMBERS, ODD]) for _ in range(2)]
    return texts, date.fromisoformat(rng.choice([*EDGE_DAYS, "0001-01-01", "9999-12-31"])), rng.choice([None, 1, 4, 12])


def check_spans(given):
    """The second text follows up the first."""
    (texts, today, fiscal_year_start), previous = given, None
    for text in map(normalise, texts):
        context = PeriodContext(today, previous and previous.start.year, previous, fiscal_year_start, (SALE,))
        spans = find_periods(text, context)
        assert all(one.end <= other.start for one, other in pairwise(spans))
        for span in spans:
            assert 0 <= span.start < span.end <= len(text)
            is_dated = span.period or (span.relative and not span.problem)  # a step back is clear even so
            assert [bool(is_dated), bool(span.problem), span.all_time].count(True) == 1
            if previous := span.period:
                assert previous.start <= previous.end <= previous.whole_end
                assert not span.open_start or previous.end >= EARLIEST


def test_any_text_gives_ordered_spans_that_each_say_one_thing():
    fuzz(600, two_texts, check_spans)
