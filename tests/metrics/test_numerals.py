from itertools import pairwise
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from metrics.numerals import find_numbers

CASES = yaml.safe_load(Path(__file__).with_name("numerals.yaml").read_text("utf-8"))


@pytest.mark.parametrize(("kind", "text", "values"), [(k, *case) for k in CASES for case in CASES[k].items()])
def test_values(kind, text, values):
    found = [(number.value, type(number.value), number.is_percent, number.is_ordinal) for number in find_numbers(text)]
    assert found == [(value, type(value), kind == "percent", kind == "ordinal") for value in values]


def test_a_span_covers_sign_scale_and_percent():
    text = "低于-1.5万或百分之二十, 3rd"
    assert [text[number.start : number.end] for number in find_numbers(text)] == ["-1.5万", "百分之二十", "3rd"]


def in_chinese(number):
    for name, size in (("亿", 10**8), ("万", 10**4), ("千", 1000), ("百", 100), ("十", 10)):
        if number >= size:
            high, low = divmod(number, size)
            return in_chinese(high) + name + ("零" * (low < size // 10) + in_chinese(low) if low else "")
    return "零一二三四五六七八九"[number]


@given(st.integers(0, 10**12 - 1))
def test_any_whole_number_is_read_back(number):
    for text in (in_chinese(number), f"{number:,}"):
        assert [found.value for found in find_numbers(text)] == [number]


@given(st.lists(st.sampled_from([*"019.,-% 零一两十百万亿点成第k", "百分之", "one ", "hundred ", "a "]), max_size=30))
def test_any_text_gives_ordered_spans(pieces):
    spans = find_numbers("".join(pieces))
    assert all(span.start < span.end for span in spans)
    assert all(one.end <= other.start for one, other in pairwise(spans))
