"""Where the unfinished name begins, and what could finish it.

Chinese has no spaces, so the text is walked from the left, over each word that is whole, until the rest of it
is the start of a name.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from metrics.completion.shelves import Entry, Shelf
from metrics.periods.reading import PeriodContext, find_periods
from metrics.reading.atoms import ATOM
from metrics.reading.vocabulary import vocabulary
from metrics.text import normalise

LOOKS_BACK = 60  # characters
MOST_OFFERED = 8
_MOST_WEIGHED = 24  # keys from one shelf


class Completion(NamedTuple):
    typed: str = ""  # the end of the text, which an entry replaces
    entries: Sequence[Entry] = ()


def finish(text: str, shelves: Sequence[Shelf], periods: PeriodContext) -> Completion:
    text = text[-LOOKS_BACK:].rpartition("\n")[2]
    plain = "".join(map(_plain, text))
    found = list(ATOM.finditer(plain))
    atoms, space = [atom[0] for atom in found], " " if text[-1:].isspace() else ""
    period_ends = {span.start: span.end for span in find_periods(plain, periods)}
    at = 0
    while at < len(atoms):
        start, key = found[at].start(), " ".join(atoms[at:])
        if _says_enough(key) and (entries := _entries(key, space, shelves)):
            return Completion(text[start:], entries)
        in_period = sum(atom.end() <= period_ends.get(start, 0) for atom in found[at:])
        at += max(in_period, _whole_word(atoms[at:], shelves))
    return Completion()


def _plain(character: str) -> str:
    """One character for one, so that offsets still fit the text."""
    return plain if len(plain := normalise(character)) == 1 else character


def _says_enough(key: str) -> bool:
    """One letter starts too much, and "by" or "of" is far likelier to be itself than the start of a name."""
    kinds = set(vocabulary().words.get(key, ())) - {"filler"}
    is_slight = key.isascii() and len(key) <= (3 if kinds else 1)
    return not is_slight and "glue" not in kinds


def _whole_word(atoms: Sequence[str], shelves: Sequence[Shelf]) -> int:
    """How many atoms the longest known word at the start has, and at least one."""
    longest = 1
    for size in range(2, len(atoms) + 1):
        key = " ".join(atoms[:size])
        shelves = [shelf for shelf in shelves if any(shelf.spellings.starting(key))]
        if key in vocabulary().words or _named_exactly(key, shelves):
            longest = size
    return longest


def _named_exactly(key: str, shelves: Sequence[Shelf]) -> list[Entry]:
    return [entry for shelf in shelves if key in shelf.spellings for entry in shelf.entries(key) if not entry.is_inner]


def _entries(key: str, space: str, shelves: Sequence[Shelf]) -> list[Entry]:
    """What is already typed in full is not offered, by this name or another."""
    exact = _named_exactly(key, shelves)
    takes_inner = len(key) > 2 and not exact and not space
    spelt = (entry for shelf in shelves for entry in _weighed(shelf, shelf.spellings.starting(key + space)))
    ranked = sorted((entry for entry in spelt if takes_inner or not entry.is_inner), key=_rank)
    if key.isascii() and key[0].isalpha() and not exact and not space:
        letters = key.replace(" ", "")
        sounded = (entry for shelf in shelves for entry in _weighed(shelf, shelf.spellings.sounding(letters)))
        ranked += sorted((entry for entry in sounded if not entry.is_inner), key=_rank)
    seen, offered = {(entry.kind, entry.meaning) for entry in exact}, []
    for entry in ranked:
        if (entry.kind, entry.meaning) not in seen:
            seen.add((entry.kind, entry.meaning))
            offered.append(entry)
    return offered[:MOST_OFFERED]


def _weighed(shelf: Shelf, keys: Iterator[str]) -> Iterator[Entry]:
    return (entry for key in islice(keys, _MOST_WEIGHED) for entry in shelf.entries(key))


def _rank(entry: Entry) -> tuple[bool, int, bool, int, str]:
    return entry.is_inner, entry.kind, bool(entry.about), len(entry.text), entry.text
