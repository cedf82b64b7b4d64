"""Times the period grammar on everyday questions and on the worst long texts, and `normalise` on many values.

uv run python -m benchmarks.periods
"""

from datetime import date
from functools import partial
from statistics import median
from time import process_time
from timeit import repeat, timeit

from metrics.periods.reading import PeriodContext, find_periods
from metrics.text import normalise

CONTEXT = PeriodContext(date(2026, 5, 13))
QUESTIONS = (
    "上个月华东各门店的销售额是多少",
    "2025年1月到6月每月的订单数同比",
    "那华南呢",
    "近7天销量前五的商品",
    "2026年2月14日到23日的退款金额",
    "revenue by category last year",
    "top 5 customers by revenue in q1 2025",
    "orders from 2025-03-10 to 2025-04-18",
    "what was the refund rate in march vs april 2025?",
)
REPEATED = (
    "1-",
    "1/1 ",
    "1月到",
    "从今天止",
    "march ",
    "q1 2025 ",
    "2月30日",
    "the week of monday of ",
    "一",
    "one ",
    "x",
)


def milliseconds(text: str, number: int) -> float:
    return (
        min(repeat(partial(find_periods, text, CONTEXT), timer=process_time, number=number, repeat=5)) / number * 1000
    )


def main() -> None:
    print(f"first call: {timeit(partial(find_periods, '', CONTEXT), number=1) * 1000:.1f} ms")
    times = [milliseconds(question, 20) for question in QUESTIONS]
    print(f"a question: median {median(times):.3f} ms, slowest {max(times):.3f} ms")
    worst, piece = max((milliseconds((piece * 2000)[:2000], 1), piece) for piece in REPEATED)
    print(f"2,000 characters: slowest {worst:.0f} ms, for {piece!r} repeated")
    for form in ("Customer {}", "華東第{}門店"):
        values = [form.format(number) for number in range(500_000)]
        seconds = timeit(lambda values=values: list(map(normalise, values)), timer=process_time, number=1)
        print(f"normalise 500,000 like {values[1]!r}: {seconds:.2f} s")


if __name__ == "__main__":
    main()
