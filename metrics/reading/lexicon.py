"""Every name that a source's questions can use, built once from a release and the stored values."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple

from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.definitions import Caliber, Definitions, Dimension, Metric, Value
from metrics.joins import JoinGraph
from metrics.query import Measure
from metrics.reach import MetricReach
from metrics.reading.atoms import key_of
from metrics.reading.vocabulary import vocabulary

LONGEST_VALUE = 100  # characters; longer cells are prose, which nobody types to filter by
_FEW_VALUES = 50
_SHORTEST_INFLECTED = 5  # below this, a word and its seeming plural are often two words: new, news


class Stored(NamedTuple):
    dimension: str
    value: Value


class Lexicon:
    """Looks up keys. The kinds that it gives are:

    measure    a metric, or one of its calibers
    counted    what a metric counts ("visit"), which names it after "how many"
    variant    a word that sets a caliber apart from the metric's others
    dimension  a dimension's name
    role       a part of one, which can settle whose value a word is
    noun       what the rows of a dataset are
    value      a stored value, by any of its names
    term       a glossary entry
    """

    def __init__(self, definitions: Definitions, values: Mapping[str, Iterable[Value]]) -> None:
        self.definitions = definitions
        self.joins = JoinGraph(definitions)
        self.reach = MetricReach(definitions, self.joins)
        self.names: dict[str, dict[str, tuple[Any, ...]]] = defaultdict(dict)
        self.values: dict[str, tuple[Stored, ...]] = {}
        self.stored: dict[str, list[Stored]] = {}  # by dimension, where they are few enough to be counted aloud
        self._endings: dict[str, set[str]] = {}  # the last characters of each dimension's values
        for metric in definitions.metrics:
            self._add_metric(metric)
        for dimension in definitions.dimensions:
            self._add_dimension(dimension)
            self._add_values(dimension, values.get(dimension.name, ()))
        self._add_nouns()
        for term in definitions.terms:
            for name in term.names:
                self._add("term", key_of(name), term.name)
        roles = [(key, kinds["role"]) for key, kinds in self.names.items() if "role" in kinds]
        numbers = (dimension for dimension in definitions.dimensions if dimension.type == "number")
        roles += [(key, self.names[key]["dimension"]) for each in numbers for key in map(key_of, each.names) if key]
        self._role_stems = {vocabulary().stem(key): {"role": dimensions} for key, dimensions in roles}
        self._longest = _longest_by_first_atom(vocabulary().words, self.names, self.values)

    def longest(self, first_atom: str) -> int:
        """How many atoms the longest key that starts with this one has."""
        return self._longest.get(first_atom, 1)

    def senses(self, key: str) -> dict[str, Any]:
        found = dict(self.names.get(key, ()))
        if stored := self.values.get(key):
            found["value"] = stored
        if key[-1].isascii() and key[-1].isalpha():
            found = self._inflected(key, found) | found
            if not found and " " not in key and key not in vocabulary().words:
                found = dict(self._role_stems.get(vocabulary().stem(key), ()))  # "paid", for "payment method"
        return found

    def sized_in(self, unit: str) -> tuple[str, ...]:
        """The dimensions that are named for what a unit measures, such as "age"."""
        return self._role_stems.get(unit, {}).get("role", ())

    def headed_by(self, character: str) -> tuple[str, ...]:
        """The only dimension whose name ends in it, if all of its values do too: 馆 for 场馆, as in 东湖馆."""
        named = [
            dimension.name
            for dimension in self.definitions.dimensions
            if any(key_of(name).endswith(f" {character}") for name in dimension.names)
        ]
        return tuple(named) if len(named) == 1 and self._endings.get(named[0]) == {character} else ()

    def stored_under(self, dimension: str, name: Value, may_see: Callable[[Stored], bool]) -> list[Value]:
        known = self.values.get(key_of(str(name)), ())
        return [each.value for each in known if each.dimension == dimension and may_see(each)]

    def _inflected(self, key: str, exact: Mapping[str, Any]) -> dict[str, Any]:
        singular = vocabulary().singular(key)
        other = singular if singular != key else key + "s"
        found = dict(self.names.get(other, ()))
        if other != singular:
            found.pop("measure", None)  # "order" is not the metric "orders"
        if len(key) >= _SHORTEST_INFLECTED and other in self.values:
            found["value"] = self.values[other]
        if exact.keys() & {"measure", "dimension", "value", "term"}:
            found = {kind: found[kind] for kind in found.keys() - {"measure", "value", "term"}}
        return found

    def _add(self, kind: str, key: str, meaning: object) -> None:
        if key and meaning not in (known := self.names[key].get(kind, ())):
            self.names[key][kind] = (*known, meaning)

    def _add_metric(self, metric: Metric) -> None:
        keys = [key_of(name) for name in (*metric.names, metric.name)]
        for key in keys:
            self._add("measure", key, Measure(metric=metric.name))
            for thing in vocabulary().counted_by(key) if all(map(counts, metric.calibers)) else ():
                self._add("counted", thing, Measure(metric=metric.name))
                for caliber in (each for each in metric.calibers if counts_rows(each) and not each.filter):
                    self._add("noun", thing, caliber.dataset)
        for caliber in metric.calibers:
            measure = Measure(metric=metric.name, caliber=caliber.name)
            for key in map(key_of, caliber.names):
                if key not in keys:
                    self._add("measure", key, measure)
                    self._add("variant", _without(key, keys), measure)
            for word in filter(None, (caliber.name, caliber.department) if len(metric.calibers) > 1 else ()):
                self._add("variant", key_of(word), measure)

    def _add_dimension(self, dimension: Dimension) -> None:
        for key in map(key_of, (*dimension.names, dimension.name)):
            self._add("dimension", key, dimension.name)
            if dimension.type != "time":
                for part in _parts(key):
                    self._add("role", part, dimension.name)

    def _add_nouns(self) -> None:
        """A dataset's name, and a word that starts the names of several of its dimensions."""
        for dataset in self.definitions.datasets:
            self._add("noun", vocabulary().singular(key_of(dataset.name)), dataset.name)
        starts: Counter[tuple[str, str]] = Counter()
        for dimension in self.definitions.dimensions:
            keys = map(key_of, dimension.names)
            starts.update({(part, dimension.dataset) for key in keys for part in _parts(key) if key.startswith(part)})
        for (part, dataset_name), count in starts.items():
            if count > 1:
                self._add("noun", part, dataset_name)

    def _add_values(self, dimension: Dimension, values: Iterable[Value]) -> None:
        if dimension.type != "category":
            return
        # A bundle may write the code 1 where the column holds "1".
        stored = {str(value): value for value in (*dimension.values, *values)}
        if len(stored) <= _FEW_VALUES:
            self.stored[dimension.name] = [Stored(dimension.name, value) for value in stored.values()]
        names = {text: key_of(text) for text in stored if len(text) <= LONGEST_VALUE}
        self._endings[dimension.name] = {key[-1] for key in names.values() if key}
        for text, key in names.items():
            self._add_value(key, Stored(dimension.name, stored[text]))
        for value, aliases in dimension.values.items():
            for alias in aliases:
                self._add_value(key_of(alias), Stored(dimension.name, stored[str(value)]))
        for key, texts in _place_names(dimension, names).items():
            if len(texts) == 1 and all(other.dimension != dimension.name for other in self.values.get(key, ())):
                self._add_value(key, Stored(dimension.name, stored[texts[0]]))

    def _add_value(self, key: str, stored: Stored) -> None:
        if key and stored not in (known := self.values.get(key, ())):
            self.values[key] = (*known, stored)


def unknown_value(dimension: Dimension, value: Value) -> Refusal:
    message = _("I found no {dimension} named “{value}”, and will not guess.")
    return refuse(Code.NOT_FOUND, message.format(dimension=dimension.label, value=str(value)[:40]))


def counts(caliber: Caliber) -> bool:
    return (caliber.aggregate or "").lstrip().upper().startswith("COUNT")


def counts_distinct(caliber: Caliber) -> bool:
    return counts(caliber) and "DISTINCT" in (caliber.aggregate or "").upper()


def counts_rows(caliber: Caliber) -> bool:
    return (caliber.aggregate or "").upper().replace(" ", "") == "COUNT(*)"


def _parts(key: str) -> Iterator[str]:
    atoms = key.split(" ")
    parts = (" ".join(atoms[start:end]) for start, end in combinations(range(len(atoms) + 1), 2))
    return (part for part in parts if len(part) > 2 and part != key and "glue" not in vocabulary().words.get(part, ()))


def _without(name: str, metric_names: list[str]) -> str:
    """What a caliber's name adds to its metric's name, less any word for "caliber"."""
    for inner in sorted(metric_names, key=len, reverse=True):
        name = f" {name} ".replace(f" {inner} ", " ").strip()
    atoms = name.split(" ")
    ends = (end for end in range(1, len(atoms)) if "caliber" in vocabulary().words.get(" ".join(atoms[end:]), ()))
    return " ".join(atoms[: next(ends, None)])


def _place_names(dimension: Dimension, keys: Mapping[str, str]) -> dict[str, list[str]]:
    names = [key_of(name) for name in dimension.names] or [""]
    found = defaultdict(list)
    for stored, said, hint in vocabulary().place_names:
        if any(map(hint.search, names)):
            for text, key in keys.items():
                if match := stored.fullmatch(key):
                    found[match.expand(said)].append(text)
    return found


def _longest_by_first_atom(*tables: Iterable[str]) -> dict[str, int]:
    longest: dict[str, int] = {}
    for keys in tables:
        for key in keys:
            if size := key.count(" "):
                first = key[: key.index(" ")]
                longest[first] = max(longest.get(first, 0), size + 1)
    return longest
