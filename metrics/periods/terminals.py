"""The grammar's symbols that no list of words can give: numbers, by the part that each could play in a date."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from metrics.numerals import NumberSpan, find_numbers
from metrics.periods.chart import Cell
from metrics.periods.phrases.fixed import Date, In, Month, Year

_YEARS = range(1900, 2100)
_YEARS_AHEAD = 10  # a two-digit year or a bare number further ahead than this is not taken for a coming year
_NUMERALS = re.compile("[零〇一二两三四五六七八九十百千]+")
_DIGIT_BY_DIGIT = re.compile("[零〇一二][零〇一二三四五六七八九]|九[零〇一二三四五六七八九]")
_LATIN = re.compile("[a-z]")


def mark_terminals(text: str, tokens: Sequence[re.Match[str]], chart: Sequence[Cell], this_year: int) -> None:
    starts = {token.start(): index for index, token in enumerate(tokens)}
    ends = {token.end(): index + 1 for index, token in enumerate(tokens)}
    for start, end, symbol, value in _terminals(text, tokens, this_year):
        if start in starts and end in ends:
            chart[starts[start]].setdefault(symbol, {})[ends[end]] = value
    chart[-1]["stop"] = {len(tokens): None}


def _terminals(text: str, tokens: Sequence[re.Match[str]], this_year: int) -> Iterator[tuple[int, int, str, object]]:
    for token in tokens:
        word = token[0]
        if "0" <= word[0] <= "9":
            yield from ((*token.span(), *each) for each in _digits(word, this_year))
        elif len(word) > 3 and word.endswith("s"):
            yield *token.span(), "plural", None
    for run in _NUMERALS.finditer(text):
        yield from ((*run.span(), *each) for each in _chinese(run[0], this_year))
    if _LATIN.search(text):
        yield from _english(text)


def _digits(digits: str, this_year: int) -> Iterator[tuple[str, object]]:
    yield "digits", None
    if len(digits) > len("yyyymmdd"):
        return
    value = int(digits)
    if len(digits) == 4 and 1950 <= value <= this_year + _YEARS_AHEAD:
        yield "likely_year", Year(value)
        if this_year - 5 <= value <= this_year and value % 100:
            yield "recent_year", Year(value)
    elif not 1 <= value <= 12:
        yield "quantity", None
    if len(digits) <= 4:
        yield from _count(value)
    if len(digits) <= 2:
        yield "dd", value
        if 1 <= value <= 12:
            yield "mm", Month(value)
    if len(digits) == 2:
        yield from _short_year(value, this_year)
    if len(digits) == 4 and value in _YEARS:
        yield "yyyy", Year(value)
        if value % 100 == 0:
            yield "round", None
    if len(digits) in (6, 8) and 1950 <= int(digits[:4]) <= this_year + _YEARS_AHEAD and 1 <= int(digits[4:6]) <= 12:
        year, month = Year(int(digits[:4])), Month(int(digits[4:6]))
        if len(digits) == 6:
            yield "yyyymm", In(month, year)
        elif 1 <= int(digits[6:]) <= 31:
            yield "yyyymmdd", Date(month, int(digits[6:]), year)


def _count(value: int) -> Iterator[tuple[str, object]]:
    yield "n", value
    if 1 <= value <= 31:
        yield "small", value


def _short_year(value: int, this_year: int) -> Iterator[tuple[str, object]]:
    latest = this_year + _YEARS_AHEAD
    year = latest - (latest - value) % 100
    yield "yy", Year(year)
    # 25年 is a year, but 10年 and 50年 are lengths of time. Nobody gives a length as 08年 or 98年.
    if this_year - 10 <= year <= this_year + 1 or not 10 <= value < 90:
        yield "likely_yy", Year(year)


def _chinese(run: str, this_year: int) -> Iterator[tuple[str, object]]:
    if _DIGIT_BY_DIGIT.fullmatch(run):
        tens, ones = (int(find_numbers(digit)[0].value) for digit in run)
        yield from _short_year(tens * 10 + ones, this_year)
        return
    for number in find_numbers(run):
        if (number.start, number.end) == (0, len(run)) and number.value < 10_000:
            yield from _count(int(number.value))
            if number.value in _YEARS:
                yield "spelled_year", Year(int(number.value))


def _english(text: str) -> Iterator[tuple[int, int, str, object]]:
    words = [number for number in find_numbers(text) if _is_small_word(text, number)]
    for number in words:
        yield number.start, number.end, "nth_word" if number.is_ordinal else "n", number.value
        if number.value in _YEARS:
            yield number.start, number.end, "spelled_year", Year(int(number.value))
    for century, rest in pairwise(words):
        if century.value in (19, 20) and 10 <= rest.value <= 99 and rest.start == century.end + 1:
            year = Year(int(century.value * 100 + rest.value))
            yield from ((century.start, rest.end, symbol, year) for symbol in ("spelled_year", "likely_year"))


def _is_small_word(text: str, number: NumberSpan) -> bool:
    return bool(_LATIN.match(text, number.start)) and isinstance(number.value, int) and 0 < number.value < 10_000
