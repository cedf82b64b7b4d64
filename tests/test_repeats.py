import pytest

from tests.repeats import pick, traits

INSERT = "INSERT INTO t (a) VALUES (%s)"


def test_the_picked_tests_have_every_trait_and_the_cheaper_of_two_is_taken():
    tests = {"dear": ({"a", "b"}, 9), "cheap": ({"a", "b"}, 2), "part": ({"b"}, 2), "rare": ({"b", "c"}, 99)}
    assert pick(tests) == {"cheap", "rare"}


def test_more_of_the_same_data_is_nothing_new():
    assert traits(INSERT + ", (NULL), (%s)", ["other", 7]) == traits(INSERT, ["plain"])


@pytest.mark.parametrize("value", ["a\0", "\ud800", '"\\u0000"', "[NaN]", "华东", "a" * 101, 2**15, 2**31], ids=ascii)
def test_an_awkward_value_is_new(value):
    assert traits(INSERT, [value]) > traits(INSERT, ["plain"])
