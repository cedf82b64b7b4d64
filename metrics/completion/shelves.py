"""What can be offered. A shelf is seen whole or not at all, so access is settled before anything is searched."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from metrics.compiler.directory import ListedMetric
from metrics.completion.spellings import Spellings
from metrics.definitions import Dimension, Named, Term, Value
from metrics.reading.atoms import key_of
from metrics.reading.lexicon import LONGEST_VALUE, Lexicon

MOST_SOUNDED = 20_000  # of a source's values; the shortest lists come first


class Kind(IntEnum):
    """In the order in which they are offered."""

    METRIC = 0
    DIMENSION = 1
    TERM = 2
    VALUE = 3


class Entry(NamedTuple):
    text: str
    kind: Kind
    subject: Named | Term  # for a value, its dimension
    meaning: tuple[object, ...]  # the same for all the names of one thing
    is_inner: bool = False  # found by a later word of the name

    @property
    def about(self) -> str:
        """A value's dimension, or the usual name of anything else where this is not it."""
        return "" if self.subject.label == self.text else self.subject.label


class Shelf(NamedTuple):
    spellings: Spellings
    entries: Callable[[str], Iterable[Entry]]


def reached_dimensions(metrics: Iterable[ListedMetric]) -> dict[str, Dimension]:
    return {known.name: known for listed in metrics for each in listed.calibers for known in each.dimensions}


def names_shelf(metrics: Sequence[ListedMetric], terms: Iterable[Term]) -> Shelf:
    """These metrics, the dimensions that they reach, and the terms that need no other."""
    dimensions = reached_dimensions(metrics)
    entries: list[Entry] = []
    for listed in metrics:
        metric = listed.metric
        entries += _named(Kind.METRIC, metric, metric.names or [metric.name])
        for each in listed.calibers:
            own = [name for name in each.caliber.names if name not in metric.names]
            entries += _named(Kind.METRIC, metric, own, each.caliber.name)
    for dimension in dimensions.values():
        entries += _named(Kind.DIMENSION, dimension, dimension.names or [dimension.name])
    for term in terms:
        if all(condition.dimension in dimensions for condition in term.where):
            entries += _named(Kind.TERM, term, term.names)
    return _shelf(pair for entry in entries for pair in _from_each_word(entry))


def values_shelf(values: Iterable[tuple[Dimension, Value]]) -> Shelf:
    """Just these values, by all of their names."""
    entries = (_value(dimension, value, name) for dimension, value in values for name in _names(dimension, value))
    return _shelf((key_of(entry.text), entry) for entry in entries if len(entry.text) <= LONGEST_VALUE)


def dimension_shelves(lexicon: Lexicon) -> dict[str, Shelf]:
    """Each dimension's values over all rows. They share the lexicon's keys, and so cost a pointer each."""
    keys: defaultdict[str, list[str]] = defaultdict(list)
    for key, found in lexicon.values.items():
        for stored in found:
            keys[stored.dimension].append(key)
    shelves, room = {}, MOST_SOUNDED
    for name in sorted(keys, key=lambda name: len(keys[name])):
        entries = partial(_stored_under, lexicon, lexicon.definitions.dimension[name])
        shelves[name] = Shelf(Spellings(keys[name], room), entries)
        room = max(0, room - len(keys[name]))
    return shelves


def _stored_under(lexicon: Lexicon, dimension: Dimension, key: str) -> Iterator[Entry]:
    for value in (stored.value for stored in lexicon.values[key] if stored.dimension == dimension.name):
        names = _names(dimension, value)
        yield _value(dimension, value, next((name for name in names if key_of(name) == key), names[0]))


def _names(dimension: Dimension, value: Value) -> list[str]:
    """A bare code is no name where owners have given it one."""
    aliases = [name for known, names in dimension.values.items() if str(known) == str(value) for name in names]
    is_code = not isinstance(value, str) or value.isdigit()
    return aliases if aliases and is_code else [str(value), *aliases]


def _value(dimension: Dimension, value: Value, name: str) -> Entry:
    return Entry(name, Kind.VALUE, dimension, (dimension.name, str(value)))


def _named(kind: Kind, subject: Named | Term, names: Iterable[str], caliber: str = "") -> list[Entry]:
    return [Entry(name, kind, subject, (subject.name, caliber)) for name in names]


def _from_each_word(entry: Entry) -> Iterator[tuple[str, Entry]]:
    atoms = key_of(entry.text).split(" ")
    return ((" ".join(atoms[start:]), entry._replace(is_inner=start > 0)) for start in range(len(atoms)))


def _shelf(pairs: Iterable[tuple[str, Entry]]) -> Shelf:
    entries: Mapping[str, list[Entry]] = defaultdict(list)
    for key, entry in pairs:
        entries[key].append(entry)
    return Shelf(Spellings(entries, MOST_SOUNDED), entries.__getitem__)
