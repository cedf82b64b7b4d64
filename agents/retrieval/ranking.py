"""Ranks one kind of thing over several sources, by its words and, where there are vectors, by its meaning."""

from collections.abc import Collection, Sequence

import numpy as np
from django.utils.functional import cached_property

from agents.gateway import Gateway, Role
from agents.releases.current import Published
from agents.releases.saved import Template
from agents.retrieval.entries import template_entries
from agents.retrieval.hits import Hit, Kind
from agents.retrieval.shelves import Seen, Shelf, shelf_of
from agents.retrieval.vectors import Vectors
from agents.source_view import SourceView
from metadata.problems import Refusal
from metadata.search.bm25 import Floats, best, term_scores

NEAREST = 50
MEANING = 0.5  # what the nearest passage gains, as a part of the best score by words


class Meaning:
    """One question's vector. It is asked for at most once, and only if there are stored ones to compare it with."""

    def __init__(self, text: str, gateway: Gateway | None) -> None:
        self._text, self._gateway = text, gateway if gateway and gateway.has(Role.EMBED) else None

    def nearness(self, shelves: Sequence[Seen]) -> list[Floats]:
        """From 1 for the nearest entry down to 0, since each model has its own scale."""
        found = [(similarity, at, places) for at, seen in enumerate(shelves) for places, similarity in self._near(seen)]
        found = sorted(found, reverse=True)[:NEAREST]
        rows = [np.zeros(len(seen.shelf.names)) for seen in shelves]
        for similarity, at, places in found:
            high, low = found[0][0], found[-1][0]
            rows[at][places] = (similarity - low) / (high - low) if high > low else 1
        return rows

    def _near(self, seen: Seen) -> list[tuple[list[int], float]]:
        return [(seen.passages[key], near) for key, near in self.nearest(seen.shelf.key, seen.passages)]

    def nearest(self, shelf: str, among: Collection[str]) -> list[tuple[str, float]]:
        """Digests with their cosine similarity. There are none without a working model."""
        if not self._gateway or not among:
            return []
        vectors = Vectors(shelf, self._gateway.model_name(Role.EMBED))
        return vectors.nearest(self._vector, among, NEAREST) if vectors.rows.exists() and self._vector else []

    @cached_property
    def _vector(self) -> list[float]:
        try:
            return self._gateway.embed([self._text])[0] if self._gateway else []
        except Refusal as refusal:
            refusal.raise_if_cancelled()
            return []  # the words alone still rank


def seen_shelves(kind: Kind, view: SourceView, release: Published, own: Sequence[Template] = ()) -> list[Seen]:
    shelves = [shelf_of(kind, view.source, view.definitions, release.content.approved.get(view.name, ()))]
    if own:
        shelves.append(Shelf(view.source, "drafts", template_entries(own)))
    return [shelf.seen_by(view, for_sql=kind is Kind.TABLE) for shelf in shelves]


def rank(kind: Kind, shelves: Sequence[Seen], terms: dict[str, float], meaning: Meaning, limit: int) -> list[Hit]:
    by_term = term_scores([seen.sight for seen in shelves], terms)
    nearness = meaning.nearness(shelves)
    if any(row.any() for row in nearness):
        # Nearness counts as one more term, so that it too reaches a table's neighbours.
        weight = MEANING * max(each.sum(axis=0).max(initial=1) for each in by_term)
        by_term = [np.vstack([each, weight * row]) for each, row in zip(by_term, nearness, strict=True)]
    scores = np.concatenate([seen.links.scores(each) for seen, each in zip(shelves, by_term, strict=True)])
    starts = np.cumsum([0, *(len(seen.shelf.names) for seen in shelves)])
    hits = []
    for place in best(scores, limit):
        number = int(starts.searchsorted(place, "right")) - 1
        shelf, at = shelves[number].shelf, place - starts[number]
        hits.append(Hit(kind, shelf.source_name, shelf.names[at], float(scores[place]), shelf.templates[at]))
    return hits
