from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.comparing import compare

ORDERED, MORE = {"ordered": True}, {"allow_more": True}
SERIES = [["2026-01-01", 5], ["2026-03-01", 7]]
TWO, GROWTH = [["2026-01-01", 5, 1]], [["2026-01-01", 20, 10, 1.0]]
# What is expected, a result that is the same, one that is not, and the options.
PAIRS = [
    ([["a", 1], ["b", 2]], [[2, "b"], [1, "a"]], [[1, "b"], [2, "a"]], {}),
    ([["a", 1], ["a", 1]], [["a", 1], ["a", 1]], [["a", 1]], {}),
    ([["a", 2], ["b", 1]], [[2, "a"], [1, "b"]], [["b", 1], ["a", 2]], ORDERED),
    ([["a", 2], ["b", 2], ["c", 1]], [["b", 2], ["a", 2], ["c", 1]], [["a", 2], ["c", 1], ["b", 2]], ORDERED),
    ([["a"], ["b"]], [["a"], ["b"]], [["b"], ["a"]], ORDERED),
    ([[Decimal("12345678901234567.89")]], [["12345678901234567.890"]], [["12345678901234567.88"]], {}),
    ([["1.0000000001"]], [["1.00000000010"]], [["1.0000000002"]], {}),
    ([[9007199254740993]], [["9007199254740993"]], [["9007199254740992"]], {}),
    ([[0.1 + 0.2]], [["0.30"]], [["0.3000001"]], {}),
    ([[123456789012.34]], [[123456789012.34003]], [[123456789012.35]], {}),
    ([[0]], [[1e-12]], [[None]], {}),
    ([["00731"]], [["00731"]], [[731]], {}),
    ([[True]], [[1]], [[0]], {}),
    ([[float("nan")]], [["NaN"]], [[0]], {}),
    ([[date(2026, 1, 1)]], [[datetime(2026, 1, 1)]], [["2026-01-01 00:00:01"]], {}),
    ([[20, 10, 1.0]], [[1.0, 20, 10]], [[10, 20, 1.0]], {}),
    ([[1]], [[1]], [[1, 2]], {}),
    ([[1, 1]], [[2, 1, 1]], [[1, 2, 3]], MORE),
    (SERIES, [*SERIES, ["2026-02-01", None]], [*SERIES, ["2026-02-01", 1]], MORE),
    (TWO, [*TWO, ["2026-02-01", 0, None]], [*TWO, ["2026-02-01", 900, 0]], MORE),
    ([[5, "2026-01-01"]], [SERIES[0], ["2026-02-01", 0]], SERIES, MORE),
    (GROWTH, [*GROWTH, ["2026-02-01", 9, None, None]], [*GROWTH, ["2026-02-01", 9, 9, 0.0]], MORE),
    (SERIES, SERIES, [*SERIES, ["2026-02-01", None]], {}),
    ([["a", 1]], [["a", 1]], [["a", 1], ["b", 0]], MORE),
    ([], [[None, 0]], [[None, 3]], MORE),
    ([], [], [["a"]], MORE),
]


@pytest.mark.parametrize(("expected", "same", "other", "options"), PAIRS)
def test_what_counts_as_the_same(expected, same, other, options):
    assert compare(expected, same, **options).is_same
    found = compare(expected, other, **options)
    assert not found.is_same
    assert found.difference


def test_it_says_when_floats_were_compared():
    assert [compare([[cell]], [["1.5"]]).is_exact for cell in (Decimal("1.50"), 1.5)] == [True, False]


@given(
    st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.integers(0, 3), st.integers(0, 10**14)), min_size=1),
    st.permutations(range(3)),
    st.randoms(),
)
def test_shuffling_changes_nothing_and_a_cent_does(table, columns, random):
    expected = [(name, count, Decimal(cents).scaleb(-2)) for name, count, cents in table]
    actual = [[name, count, cents / 100] for name, count, cents in table]
    random.shuffle(actual)
    assert compare(expected, [[row[at] for at in columns] for row in actual]).is_same
    actual[0][2] += 0.01
    assert not compare(expected, actual).is_same
