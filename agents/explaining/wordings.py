"""Matches a question against a wording that a skill lists, such as "has {table} been loaded"."""

import re
from functools import lru_cache

from metrics.text import normalise

SLOTS = ("table", "topic")
_SLOT = re.compile(r"\s*\{(\w*)\}\s*")
_GAP = r"(?!(?<=[a-z0-9_])[a-z0-9_]) ?"  # never inside a word: "is {topic}" does not match "issues"
_ENDING = " ?!.。"


def slots_in(wording: str, question: str) -> dict[str, str] | None:
    """The words in each slot, if the whole question is so worded."""
    if not (found := _pattern(wording).fullmatch(normalise(question).rstrip(_ENDING))):
        return None
    return {name: _as_typed(words, question) for name, words in found.groupdict().items()}


def is_sound(wording: str) -> bool:
    """It has words of its own, each slot at most once, and words between its slots."""
    parts = _parts(wording)
    words, slots = parts[::2], parts[1::2]
    has_words = any(char.isalnum() for char in "".join(words)) and all(words[1:-1])
    return has_words and not {"{", "}"} & set("".join(words)) and sorted(slots) == sorted(set(slots) & set(SLOTS))


@lru_cache(maxsize=1024)
def _pattern(wording: str) -> re.Pattern[str]:
    slot = _GAP + r"(?P<{}>\S.{{0,99}}?)" + _GAP
    parts = enumerate(_parts(wording))
    return re.compile("".join(slot.format(part) if place % 2 else re.escape(part) for place, part in parts))


def _parts(wording: str) -> list[str]:
    return _SLOT.split(normalise(wording).rstrip(_ENDING))


def _as_typed(words: str, question: str) -> str:
    """Another system's names may depend on letter case."""
    found = re.search(re.escape(words), question, re.IGNORECASE)
    return found[0] if found else words
