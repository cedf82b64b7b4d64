"""Finds a word at either end of a name that was written without a break, such as `shipdate` or `custaddress`."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

_SHORTEST = 4  # a shorter word starts or ends too many others by chance
_SHORTEST_REST = 3


class GluedWords:
    def __init__(self, terms: Iterable[str]) -> None:
        self._forwards = sorted(term for term in terms if _is_word(term, _SHORTEST + _SHORTEST_REST))
        self._backwards = sorted(term[::-1] for term in self._forwards)

    def holding(self, stem: str) -> Iterator[str]:
        if _is_word(stem, _SHORTEST):
            # Only a name's end is stemmed, so at its start "categori" is still "category".
            yield from _starting(self._forwards, stem[:-1] + "y" if stem.endswith("i") else stem)
            yield from (term[::-1] for term in _starting(self._backwards, stem[::-1]))


def _starting(terms: list[str], start: str) -> Iterator[str]:
    found = terms[bisect_left(terms, start) : bisect_left(terms, start + "~")]
    return (term for term in found if len(term) >= len(start) + _SHORTEST_REST)


def _is_word(term: str, length: int) -> bool:
    return len(term) >= length and term.isascii() and term.isalpha()
