"""Which texts hold each term, in a few flat arrays that can be saved as they are."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from metadata.search.glued import GluedWords

GLUED = 0.5  # a match with one end of a longer word, beside a whole word's 1


class Postings:
    """The texts of the nth term are `texts[starts[n] : starts[n + 1]]`, each as often as it holds the term."""

    def __init__(self, terms: Iterable[str], starts: NDArray[np.intp], texts: NDArray[np.int32]) -> None:
        self.terms, self.starts, self.texts = dict(zip(terms, itertools.count())), starts, texts
        self._glued = GluedWords(self.terms)

    @classmethod
    def of(cls, texts: Iterable[Sequence[str]]) -> Self:
        numbers: dict[str, int] = defaultdict(itertools.count().__next__)
        lengths, occurrences = [], array("i")
        for terms in texts:
            lengths.append(len(terms))
            occurrences.extend(map(numbers.__getitem__, terms))
        ids = np.asarray(occurrences)
        places = np.repeat(np.arange(len(lengths), dtype=np.int32), np.array(lengths, np.intp))
        return cls(numbers, np.concatenate([[0], np.bincount(ids).cumsum()]), places[ids.argsort(kind="stable")])

    def keeping(self, kept: NDArray[np.bool_]) -> Self:
        """Only these texts, numbered anew. A term that only the others held is gone."""
        stays = kept[self.texts]
        counts = np.diff(np.concatenate([[0], stays.cumsum()])[self.starts])
        starts, places = np.concatenate([[0], counts[counts > 0].cumsum()]), kept.cumsum(dtype=np.int32) - 1
        return type(self)(itertools.compress(self.terms, counts), starts, places[self.texts[stays]])

    def matches(self, term: str) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        """The text of each match, and what the match counts for."""
        whole, inside = self._holding([term]), self._holding(self._glued.holding(term))
        return np.concatenate([whole, inside]), np.repeat([1, GLUED], [len(whole), len(inside)])

    def _holding(self, terms: Iterable[str]) -> NDArray[np.int32]:
        numbers = (self.terms[term] for term in terms if term in self.terms)
        return np.concatenate([self.texts[:0], *(self.texts[self.starts[n] : self.starts[n + 1]] for n in numbers)])
