"""The languages' own words, loaded from `words/`. All are in force at once, since people mix them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from metrics.reading.atoms import key_of


@dataclass(frozen=True)
class Vocabulary:
    words: dict[str, dict[str, str]]  # by key: each kind that it can be, with its variant if the kind has any
    inflections: tuple[tuple[re.Pattern[str], str], ...]
    count_names: tuple[re.Pattern[str], ...]
    place_names: tuple[tuple[re.Pattern[str], str, re.Pattern[str]], ...]
    short_names: dict[str, str]
    name_endings: tuple[str, ...]
    previous_marks: tuple[str, ...]
    kin: dict[str, str]  # each word of a family, to the family's first
    word_ending: re.Pattern[str]
    gains: re.Pattern[str]
    why_words: dict[str, dict[str, str]]
    inquiries: dict[str, tuple[re.Pattern[str], ...]]
    charts: dict[str, tuple[str, ...]]

    def spellings(self, kind: str, variant: str) -> tuple[str, ...]:
        return tuple(key for key, kinds in self.words.items() if kinds.get(kind) == variant)

    def variants_in(self, kind: str, *names: str) -> set[str]:
        """The variants of that kind among the words of these names."""
        atoms = [key_of(name).split(" ") for name in names]
        keys = (" ".join(words[at : at + size]) for words in atoms for at in range(len(words)) for size in (1, 2, 3))
        return {self.words[key][kind] for key in keys if kind in self.words.get(key, ())}

    def singular(self, key: str) -> str:
        return next((pattern.sub(ending, key) for pattern, ending in self.inflections if pattern.search(key)), key)

    def stem(self, word: str) -> str:
        return self.kin.get(word) or self.word_ending.sub("", word)

    def counted_by(self, key: str) -> list[str]:
        """What a name says that it counts: "visit" for "number of visits"."""
        return [self.singular(found[1]) for form in self.count_names if (found := form.fullmatch(key))]


@cache
def vocabulary() -> Vocabulary:
    # The base loader keeps "on" and "no" as words.
    languages = [
        yaml.load(path.read_text("utf-8"), yaml.CBaseLoader) for path in files(__package__).joinpath("words").iterdir()
    ]

    def section(name: str) -> list[Any]:
        return [entry for language in languages for entry in language.get(name, [])]

    def patterns(name: str) -> dict[str, tuple[str, ...]]:
        return {
            kind: tuple(each for language in languages for each in language.get(name, {}).get(kind, ()))
            for kind in section(name)
        }

    def words(name: str) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for language in languages:
            for kind, variant, phrase in _entries(language.get(name, {})):
                found[key_of(phrase)][kind] = variant
        return dict(found)

    return Vocabulary(
        words("words"),
        tuple((re.compile(pattern), ending) for pattern, ending in section("inflections")),
        tuple(map(re.compile, section("count_names"))),
        tuple((re.compile(stored), said, re.compile(names)) for stored, said, names in section("place_names")),
        dict(section("short_names")),
        tuple(section("name_endings")),
        tuple(section("previous_marks")),
        {word: family[0] for family in section("kin") for word in family},
        re.compile("|".join(section("word_endings"))),
        re.compile("|".join(section("gains"))),
        words("why_words"),
        {kind: tuple(map(re.compile, listing)) for kind, listing in patterns("inquiries").items()},
        patterns("charts"),
    )


def _entries(kinds: dict[str, list[str] | dict[str, list[str]]]) -> Iterator[tuple[str, str, str]]:
    for kind, listing in kinds.items():
        for variant, phrases in (listing if isinstance(listing, dict) else {"": listing}).items():
            for phrase in phrases:
                yield from ((kind, variant, spelling) for spelling in _spellings(phrase))


def _spellings(phrase: str) -> Iterator[str]:
    """Expand each `(a|b|)` in a phrase."""
    if found := re.search(r"\(([^()]*\|[^()]*)\)", phrase):
        for choice in found[1].split("|"):
            yield from _spellings(phrase[: found.start()] + choice + phrase[found.end() :])
    else:
        yield phrase
