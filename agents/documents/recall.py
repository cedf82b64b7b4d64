"""The first stage: passages that share a question's words or its meaning, among those that the asker may read.

Both measures run from 0 to about 1 whatever the library and the model, so a fixed floor can say "nothing relevant".
"""

from statistics import median
from typing import NamedTuple

import numpy as np
from django.contrib.auth.models import User
from numpy.typing import NDArray

from agents.documents.access import readable_documents
from agents.documents.embedding import SHELF, UNRELATED, UNRELATED_SHELF
from agents.documents.index import PassageIndex, current_index
from agents.gateway import Gateway
from agents.retrieval.ranking import Meaning
from agents.retrieval.shelves import digest
from agents.retrieval.terms import is_joined, prose_terms, question_terms
from metadata.language import language_of
from metadata.search.bm25 import Floats, best, rarity, saturated


class Floors(NamedTuple):
    """What a passage needs to be relevant. docs/benchmarks.md shows what they cost."""

    words: float = 0.14  # its share of the words, where there is nothing else to go by
    words_despite_meaning: float = 0.25  # codes and names mean little to a model
    together: float = 0.55  # share and nearness, added
    across_languages: float = 0.35  # the same, where few words can be shared


class Match(NamedTuple):
    score: float
    is_weak: bool  # relevant, but no better matched than many a passage that does not hold the answer


FLOORS = Floors()
FIRM = Floors(0.3, 0.4, 0.75, 0.5)  # a match below these is weak
CLOSE_BEHIND = 0.8  # a passage with this much of the best relevant one's score comes too
MEANING = 0.5  # what nearness counts for, beside the share of words
DILUTION = 0.75  # BM25's b
UNSEEN_PASSAGES = 100  # a word in all of a library's three passages is not yet known to be a common one
USUAL_WORDS = 10  # a longer question says more than any one passage will repeat


def recall(user: User, query: str, gateway: Gateway, limit: int) -> dict[int, Match]:
    """The relevant passages by their ids, best first."""
    index = current_index()
    readable = list(readable_documents(user).order_by().values_list("pk", flat=True))
    visible = np.isin(index.documents, readable)
    if not visible.any():
        return {}
    share = _share_of_words(index, visible, query)
    nearness = _nearness(index, visible, Meaning(query, gateway))

    def reaching(floors: Floors) -> NDArray[np.bool_]:
        if nearness is None:
            return share >= floors.words
        floor = np.where(index.languages == language_of(query), floors.together, floors.across_languages)
        return (share >= floors.words_despite_meaning) | (share + nearness >= floor)

    scores, relevant, firm = share if nearness is None else share + MEANING * nearness, reaching(FLOORS), reaching(FIRM)
    if not relevant.any():
        return {}
    relevant |= scores >= CLOSE_BEHIND * scores[relevant].max()
    return {int(index.pks[at]): Match(float(scores[at]), not firm[at]) for at in best(scores * relevant, limit)}


def _share_of_words(index: PassageIndex, visible: NDArray[np.bool_], query: str) -> Floats:
    """Each passage's BM25 score, as a part of the most that the question could score.

    Words that no passage holds count towards that most, so a question about something else scores low everywhere.
    """
    total = int(visible.sum()) + UNSEEN_PASSAGES
    lengths = 1 - DILUTION + DILUTION * index.sizes / index.sizes[visible].mean()
    written = {term for term in prose_terms(query) if not is_joined(term)}  # the others are other spellings of these
    scores, most, words = np.zeros(len(visible)), 0.0, 0
    for term, weight in question_terms(query).items():
        counts = index.counts(term)
        places = np.flatnonzero((counts > 0) & visible)
        worth = weight * rarity(max(len(places), 1), total)
        scores[places] += worth * saturated(counts[places] / lengths[places])
        if term in written:
            most, words = most + worth, words + (weight == 1)
    if words > USUAL_WORDS:
        most *= (USUAL_WORDS / words) ** 0.5
    return scores / (most or 1)


def _nearness(index: PassageIndex, visible: NDArray[np.bool_], meaning: Meaning) -> Floats | None:
    """Cosine similarity, rescaled so that 0 is as near to the question as unrelated sentences are."""
    unrelated = meaning.nearest(UNRELATED_SHELF, {digest(text) for text in UNRELATED})
    if not unrelated or (zero := median(similarity for _key, similarity in unrelated)) > 0.999:
        return None  # no model, one that fails, or one that tells nothing apart
    digests = index.digests[visible].tolist()
    if not (nearest := dict(meaning.nearest(SHELF, set(digests)))):
        return None
    nearness = np.zeros(len(visible))
    nearness[visible] = (np.array([nearest.get(key, zero) for key in digests]) - zero).clip(0) / (1 - zero)
    return nearness
