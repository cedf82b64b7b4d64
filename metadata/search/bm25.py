"""BM25F over documents made of parts. A viewer sees only some parts, and is scored as if there were no others."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import log1p
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from metadata.search.postings import Postings

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Need = TypeVar("Need", bound=Hashable)

SATURATION = 1.2  # BM25's k1


class Field(NamedTuple):
    name: str
    weight: float
    dilution: float  # BM25's b: how much less a match counts in a longer text


class Part(NamedTuple, Generic[Need]):
    document: int
    field: Field
    terms: Sequence[str]
    need: Need  # what a viewer must be allowed to see


class Index(Generic[Need]):
    def __init__(self, size: int, parts: Iterable[Part[Need]]) -> None:
        self.size = size
        needs: dict[Need, int] = {}
        fields: dict[Field, int] = {}
        rows = []

        def texts() -> Iterator[Sequence[str]]:
            for document, field, terms, need in parts:
                rows.append(
                    (document, fields.setdefault(field, len(fields)), len(terms), needs.setdefault(need, len(needs)))
                )
                yield terms

        self._postings = Postings.of(texts())
        self._needs, self._fields = list(needs), list(fields)
        self._document, self._field, self._length, self._need = np.array(rows, np.intp).reshape(-1, 4).T.copy()

    def seen_by(self, allows: Callable[[Need], bool]) -> "Sight":
        visible = np.fromiter(map(allows, self._needs), bool, len(self._needs))[self._need]
        weights = np.zeros(len(visible))
        for number, field in enumerate(self._fields):
            chosen = visible & (self._field == number) & (self._length > 0)
            if chosen.any():
                lengths = np.bincount(self._document[chosen], self._length[chosen], self.size)
                relative = lengths[self._document[chosen]] / lengths[lengths > 0].mean()
                weights[chosen] = field.weight / (1 - field.dilution + field.dilution * relative)

        def frequencies(term: str) -> Floats | None:
            parts, worth = self._postings.matches(term)
            if not len(parts):
                return None
            return np.bincount(self._document[parts], worth * weights[parts], self.size).astype(float, copy=False)

        return Sight(np.bincount(self._document[visible], minlength=self.size) > 0, frequencies)


@dataclass(frozen=True, slots=True)
class Sight:
    """What one viewer sees of an index."""

    visible: NDArray[np.bool_]  # by document
    frequencies: Callable[[str], Floats | None]


def term_scores(sights: Sequence[Sight], terms: dict[str, float]) -> list[Floats]:
    """For each index, a row for each term that is found anywhere and a column for each document.

    A term's rarity is taken over all the indexes, so that their scores can be compared.
    """
    total = sum(np.count_nonzero(sight.visible) for sight in sights)
    rows: list[list[Floats]] = [[] for _ in sights]
    for term, weight in terms.items():
        found = [sight.frequencies(term) for sight in sights]
        if count := sum(np.count_nonzero(each) for each in found if each is not None):
            worth = weight * rarity(int(count), int(total))
            for into, sight, each in zip(rows, sights, found, strict=True):
                into.append(np.zeros(len(sight.visible)) if each is None else worth * saturated(each))
    return [np.array(each).reshape(len(each), len(sight.visible)) for each, sight in zip(rows, sights, strict=True)]


def rarity(count: int, total: int) -> float:
    """Of a term that `count` of `total` documents hold."""
    return log1p((total - count + 0.5) / (count + 0.5))


def saturated(frequencies: Floats) -> Floats:
    """Each further occurrence adds less, and all together less than 1."""
    return frequencies / (frequencies + SATURATION)


def best(scores: Floats, limit: int) -> Ints:
    """The places of the highest scores above zero, highest first. Ties keep their order."""
    places = np.flatnonzero(scores > 0)
    if len(places) > limit:
        places = places[scores[places] >= np.partition(scores[places], -limit)[-limit]]
    return places[np.argsort(-scores[places], kind="stable")[:limit]]
