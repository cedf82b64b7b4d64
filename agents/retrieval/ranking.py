"""Ranks one kind of thing over several sources."""

from collections.abc import Sequence

import numpy as np

from agents.releases import Published
from agents.retrieval.entries import template_entries
from agents.retrieval.hits import Hit, Kind
from agents.retrieval.shelves import Seen, Shelf, shelf_of
from agents.saved import Template
from agents.source_view import SourceView
from metadata.search.bm25 import best, term_scores


def seen_shelves(kind: Kind, view: SourceView, release: Published, own: Sequence[Template] = ()) -> list[Seen]:
    shelves = [shelf_of(kind, view.source, view.definitions, release.content.approved.get(view.name, ()))]
    if own:
        shelves.append(Shelf(view.source, template_entries(own)))
    return [shelf.seen_by(view, for_sql=kind is Kind.TABLE) for shelf in shelves]


def rank(kind: Kind, shelves: Sequence[Seen], terms: dict[str, float], limit: int) -> list[Hit]:
    by_term = term_scores([seen.sight for seen in shelves], terms)
    scores = np.concatenate([seen.links.scores(each) for seen, each in zip(shelves, by_term, strict=True)])
    starts = np.cumsum([0, *(len(seen.shelf.names) for seen in shelves)])
    hits = []
    for place in best(scores, limit):
        number = int(starts.searchsorted(place, "right")) - 1
        shelf, at = shelves[number].shelf, place - starts[number]
        hits.append(Hit(kind, shelf.source.name, shelf.names[at], float(scores[place]), shelf.templates[at]))
    return hits
