"""Pinyin without tones, from pypinyin's two dictionaries. Importing the library itself would take 25 to 60 MB."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path
from threading import Lock

# The files are JSON, but parsing one whole would leave the heap as large as the library does.
_ENTRY = re.compile(r'"([^"]+)":\s*("[^"]*"|\[[^:]*\])')
_FIRST_READING = re.compile(r'(?:^|\[)\s*"([^",]+)')
_LONGEST_PHRASE = 10
_loading = Lock()


def syllables(words: str) -> list[str]:
    """One for each Chinese character. A run of anything else stays as it is."""
    with _loading:
        usual, phrases = _usual(), _irregular()
    found: list[str] = []
    for is_chinese, characters in groupby(words, lambda character: ord(character) in usual):
        run = "".join(characters)
        found += _sounded(run, usual, phrases) if is_chinese else [run]
    return found


def _sounded(run: str, usual: dict[int, str], phrases: dict[str, str]) -> list[str]:
    """From the left, and the longest phrase first."""
    found: list[str] = []
    while ahead := run[len(found) : len(found) + _LONGEST_PHRASE]:
        starts = (ahead[:length] for length in range(len(ahead), 1, -1))
        found += next(filter(None, map(phrases.get, starts)), usual[ord(ahead[0])]).split()
    return found


@cache
def _usual() -> dict[int, str]:
    return {int(code): said for code, said in _entries("pinyin_dict.json")}


@cache
def _irregular() -> dict[str, str]:
    """The phrases that do not sound just as their characters do."""
    usual = _usual()
    return {phrase: said for phrase, said in _entries("phrases_dict.json") if said != " ".join(phrase).translate(usual)}


def _entries(name: str) -> Iterator[tuple[str, str]]:
    path = Path(str(distribution("pypinyin").locate_file("pypinyin")), name)
    for entry in _ENTRY.finditer(path.read_text("utf-8")):
        yield entry[1], " ".join(map(_toneless, _FIRST_READING.findall(entry[2])))


@cache
def _toneless(syllable: str) -> str:
    """As on a keyboard, ü is v."""
    return unicodedata.normalize("NFD", syllable).replace("u\u0308", "v").encode("ascii", "ignore").decode()
