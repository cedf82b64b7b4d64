"""Finds the periods in a question: parse, choose the longest phrases, then give each its dates."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from metrics.periods.calendar import Grain
from metrics.periods.chart import TOKEN, Cell, Grammar, Words
from metrics.periods.dating import Mention, date_mentions
from metrics.periods.phrases import fixed, ranges, relative
from metrics.periods.spans import PeriodContext, PeriodSpan, Shift
from metrics.periods.terminals import mark_terminals
from metrics.text import normalise

__all__ = ["PeriodContext", "PeriodSpan", "Shift", "find_periods"]

# A period is never cut out of a longer number or code, such as A-2025, 2025-001, $2025 or 1.5月.
_CODE_BEFORE = re.compile(
    r"(?<=[a-z])(?![0-9]{4}年)[0-9]|(?<=[0-9])[a-z]|(?<=[a-z0-9][-/_])[0-9]|(?<=[0-9][.:])[0-9]"
    r"|(?<=[0-9][-/])[a-z]|(?<=[#$¥€£_@])[a-z0-9]"
)
_CODE_AFTER = re.compile(r"(?<=[0-9])(?:[a-z%]|[-/_][a-z0-9]|[.:][0-9]|,[0-9]{3}\b)|(?<=[a-z])(?:[-/]?[0-9]|[_@])")


def find_periods(text: str, context: PeriodContext) -> list[PeriodSpan]:
    """The periods in normalised text, left to right. They do not overlap."""
    tokens = list(TOKEN.finditer(text))
    words = tuple(token[0] for token in tokens)
    chart: list[Cell] = [{} for _ in range(len(tokens) + 1)]
    mark_terminals(text, tokens, chart, context.today.year)
    _named_words(context).mark(words, chart)
    _grammar().parse(words, chart)
    mentions = []
    for first, after in _longest_phrases(chart):
        start, end = tokens[first].start(), tokens[after - 1].end()
        if not (_CODE_BEFORE.match(text, start) or _CODE_AFTER.match(text, end)):
            mentions.append(Mention(start, end, text[start:end], chart[first]["period"][after]))
    return date_mentions(mentions, context)


def _longest_phrases(chart: Sequence[Cell]) -> Iterator[tuple[int, int]]:
    """Token ranges. None lies wholly inside a `no_period`, and neither of those starts inside a `word`."""
    taken = in_word = ruled_out = 0
    splits_pairs = any("comparing" in cell for cell in chart) and not any("versus" in cell for cell in chart)
    for position, cell in enumerate(chart):
        if position < max(taken, in_word):
            continue
        ruled_out = max([ruled_out, *cell.get("no_period", ())])
        ends = [end for end in cell.get("period", ()) if not (splits_pairs and end in cell.get("pair", ()))]
        if ends:
            taken = max(ends)
            if taken > ruled_out:
                yield position, taken
        else:
            in_word = max(cell.get("word", ()), default=0)


@cache
def _grammar() -> Grammar:
    kinds = vars(fixed) | vars(relative) | vars(ranges)
    constants = {"yes": True, "no": False, "nothing": None} | {unit.value: unit for unit in Grain}
    files = sorted((Path(__file__).parent / "grammar").glob("*.rules"))
    return Grammar((line for file in files for line in file.read_text("utf-8").splitlines()), kinds | constants)


def _named_words(context: PeriodContext) -> Words:
    words = Words()
    for period in context.named:
        for name in period.names:
            phrase = _normalised(name)
            words.add(phrase, "named_figure" if phrase.isdigit() else "named", fixed.Named(period))
    return words


_normalised = lru_cache(maxsize=4096)(normalise)
