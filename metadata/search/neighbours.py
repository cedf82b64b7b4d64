"""Scores a table together with those that it joins, since a question is seldom about one table alone."""

from collections.abc import Iterable

import numpy as np

from metadata.search.bm25 import Floats, Ints, best

SEEDS = 100  # the best tables by their own words, whose neighbours are looked at
MOST_CONSIDERED = 400
BORROWED = 0.7  # what a term counts for when it is one join further away
STEPS = 2


class Links:
    def __init__(self, pairs: Iterable[tuple[int, int]]) -> None:
        ends = np.array(sorted({(a, b) for pair in pairs for a, b in (pair, pair[::-1]) if a != b}), np.intp)
        self._from, self._to = ends.reshape(-1, 2).T.copy()

    def scores(self, by_term: Floats) -> Floats:
        """Each term counts once for a table: its own match, or the best one that it can borrow along joins.

        A table that only links two others, and that no question names, so ranks close behind them.
        """
        own: Floats = by_term.sum(axis=0)
        near = self._around(own)
        place = np.full(len(own), -1)
        place[near] = np.arange(len(near))
        inside = (place[self._from] >= 0) & (place[self._to] >= 0)
        takers, starts = np.unique(place[self._from[inside]], return_index=True)
        givers, reach = place[self._to[inside]], by_term[:, near]
        for _ in range(STEPS if len(takers) else 0):
            offered = np.maximum.reduceat(reach[:, givers], starts, axis=1)
            reach[:, takers] = np.maximum(reach[:, takers], BORROWED * offered)
        scores = own.copy()
        scores[near] = reach.sum(axis=0)
        return scores

    def _around(self, own: Floats) -> Ints:
        seeds, pull = np.zeros(len(own)), np.zeros(len(own))
        seeds[best(own, SEEDS)] = 1
        np.maximum.at(pull, self._from, (own * seeds)[self._to])
        return np.sort(
            best(np.where(seeds + pull > 0, own + BORROWED * pull + seeds * own.max(initial=0), 0), MOST_CONSIDERED)
        )
