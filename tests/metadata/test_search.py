import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from metadata.search.bm25 import Field, Index, Part, best, term_scores
from metadata.search.neighbours import Links

FIELDS = [Field("name", 3, 0.75), Field("body", 1, 0.5)]
WORDS = ["ship", "date", "shipdate", "cost", "price"]
parts = st.builds(Part, st.integers(0, 4), st.sampled_from(FIELDS), st.lists(st.sampled_from(WORDS)), st.booleans())


def scores(indexes, *terms):
    sights = [index.seen_by(bool) for index in indexes]
    return np.concatenate([each.sum(axis=0) for each in term_scores(sights, dict.fromkeys(terms, 1.0))])


@settings(max_examples=60)
@given(st.lists(parts, max_size=12))
def test_hidden_parts_change_no_score(given_parts):
    visible = [part for part in given_parts if part.need]
    assert np.allclose(scores([Index(5, given_parts)], *WORDS), scores([Index(5, visible)], *WORDS))


def test_a_rare_word_outweighs_one_that_is_common_in_another_index():
    small = Index(2, [Part(0, FIELDS[0], ["cost"], True), Part(1, FIELDS[0], ["price"], True)])
    large = Index(9, [Part(at, FIELDS[0], ["cost"], True) for at in range(9)])
    assert best(scores([small, large], "cost", "price"), 1).tolist() == [1]


def test_a_word_is_found_at_either_end_of_a_longer_one_but_counts_for_less():
    names = ["shipdate", "date", "update", "dateofsale", "validates"]
    index = Index(5, [Part(at, FIELDS[0], [name], True) for at, name in enumerate(names)])
    assert best(scores([index], "date"), 5).tolist() == [1, 0, 3]


def test_a_table_that_links_two_matches_ranks_above_a_lone_match():
    by_term = np.array([[1.0, 0, 0, 1, 0], [0, 0, 1, 0, 0]])
    assert best(Links([(0, 1), (1, 2)]).scores(by_term), 9).tolist() == [0, 2, 1, 3]
