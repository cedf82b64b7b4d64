"""Keys in order, so that those with a given start are found by bisection, however many there are."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from metadata.language import language_of
from metrics.reading.sounds import syllables


class Spellings:
    """Holds keys as `key_of` makes them. The first `sounded` Chinese ones can also be found by pinyin."""

    def __init__(self, keys: Iterable[str], sounded: int) -> None:
        self._keys, self._sounded = sorted(keys), sounded

    def __contains__(self, key: str) -> bool:
        return next(self.starting(key), None) == key

    def starting(self, start: str) -> Iterator[str]:
        return _starting(self._keys, start)

    def sounding(self, letters: str) -> Iterator[str]:
        """The keys whose pinyin, or its initials, start with these letters."""
        return (line.partition("\t")[2] for line in _starting(self._sounds, letters))

    @cached_property
    def _sounds(self) -> list[str]:
        lines = set()
        for key in islice((key for key in self._keys if language_of(key) == "zh"), self._sounded):
            parts = syllables(key.replace(" ", ""))
            lines |= {f"{''.join(parts)}\t{key}", f"{''.join(part[0] for part in parts)}\t{key}"}
        return sorted(lines)


def _starting(ordered: list[str], start: str) -> Iterator[str]:
    for at in range(bisect_left(ordered, start), len(ordered)):
        if not ordered[at].startswith(start):
            return
        yield ordered[at]
