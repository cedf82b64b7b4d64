"""Near misses: typos, homophones and pinyin. They are offered, never assumed."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, groupby, islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from metadata.language import language_of
from metrics.reading.atoms import key_of
from metrics.reading.lexicon import Lexicon
from metrics.reading.outcomes import Unread
from metrics.reading.sounds import syllables

_MOST_UNKNOWN = 3
_MOST_SOUNDED = 20_000  # names given a pinyin form; the definitions' own come first
_OFFERED = 3


class NearNames:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def corrections(self, unread: Unread) -> Iterator[str]:
        """The question with its unknown words replaced by names that are nearly them, likeliest first."""
        if not unread.unknown or len(unread.places) > _MOST_UNKNOWN:
            return
        fixes = [self._fixes(unread, place) for place in unread.places]
        if not all(fixes):
            return
        for first in fixes[0][:_OFFERED]:
            text, until = unread.text, len(unread.text)
            for start, end, name in sorted({first, *(found[0] for found in fixes[1:])}, reverse=True):
                if end <= until:
                    text, until = text[:start] + name + text[end:], start
            yield text

    def _fixes(self, unread: Unread, place: tuple[int, int]) -> list[tuple[int, int, str]]:
        found = []
        for start, end in unread.stretches:
            if start <= place[0] and place[1] <= end:
                found += [
                    (distance, start - end, start, end, name) for name, distance in self._near(unread.text[start:end])
                ]
        return list(dict.fromkeys((start, end, name) for _, _, start, end, name in sorted(found)))

    def _near(self, words: str) -> Iterator[tuple[str, float]]:
        is_chinese = language_of(words) == "zh"
        for name in self._lexicon.names.get(key_of(words), {}).get("role", ()):
            yield self._lexicon.definitions.dimension[name].label, 0  # a part of a dimension's name
        if len(words) > 1:
            sound = _sound(words) if is_chinese else words.replace(" ", "")
            yield from ((name, 0) for name in self._by_sound.get(sound, ()))
        if edits := _edits_allowed(words, is_chinese):
            # Leaving out or adding a whole word or character is no slip: it says something else.
            slack = 0 if is_chinese else edits
            alike = list(chain(*(self._by_length.get(len(words) + more, ()) for more in range(-slack, slack + 1))))
            for name, distance, _ in process.extract(
                words, alike, scorer=OSA.distance, score_cutoff=edits, limit=_OFFERED
            ):
                if is_chinese or name.count(" ") == words.count(" "):
                    yield name, distance / len(words)

    @cached_property
    def _names(self) -> list[str]:
        named = (key for key, kinds in self._lexicon.names.items() if kinds.keys() & {"measure", "dimension", "term"})
        return [key.replace(" ", "") if language_of(key) == "zh" else key for key in (*named, *self._lexicon.values)]

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        return {length: list(names) for length, names in groupby(sorted(self._names, key=len), len)}

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        sounds: dict[str, list[str]] = {}
        chinese = (name for name in self._names if len(name) > 1 and language_of(name) == "zh")
        for name in islice(chinese, _MOST_SOUNDED):
            sounds.setdefault(_sound(name), []).append(name)
        return sounds


def _edits_allowed(words: str, is_chinese: bool) -> int:
    """One for each of these lengths that the words reach."""
    return bisect_right((3,) if is_chinese else (4, 9), len(words))


def _sound(words: str) -> str:
    return "".join(syllables(words))
