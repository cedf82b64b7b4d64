import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.answers import Answer, AnswerColumn, Citation
from askdata.bots.wording import LONGEST_REPLY, disarmed, reply_text

COLUMNS = (
    AnswerColumn(name="store", label="Store", type="text", role="dimension"),
    AnswerColumn(name="sold", label="Sold", type="integer", role="value"),
)


def worded(**fields):
    return reply_text(Answer(**{"status": "answered", "text": "Found.", "trust": "exploratory"} | fields))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('<at user_id="all">x</at>', '＜at user_id="all">x＜/at>'),
        ("<!channel> @here", "＜!channel> ＠here"),
        ("![a](http://host/x)", "![a]（http://host/x)"),
        ("a\u202eb\x1b", "a b "),
        ("area < 100, <=5, <3 [1] (net)", "area < 100, <=5, <3 [1] (net)"),
    ],
)
def test_text_stays_text(text, shown):
    assert disarmed(text) == shown


@given(st.text("<>@[]()a/! \n\x00`", max_size=12))
def test_no_cell_becomes_markup_or_a_line(cell):
    text = worded(columns=COLUMNS, rows=((cell, 1),))
    assert not re.search(r"<[a/!]|@|\]\(|\x00", text)
    assert text.count("\n") == worded(columns=COLUMNS, rows=(("a", 1),)).count("\n")


def test_a_long_table_says_that_it_was_cut():
    rows = tuple((f"s{number}", number * 1000) for number in range(1, 12))
    assert "s10 | 10,000\nOnly the first 10 rows" in worded(columns=COLUMNS, rows=rows)
    assert "Only the first" not in worded(columns=COLUMNS, rows=rows[:10])


def test_a_long_reply_keeps_whole_figures_and_says_where_they_came_from():
    cited = Citation(number=1, document="Returns", document_id=1, page=2, text="")
    text = worded(text="1,234,567\n" * 900 + "Late.", notes=("Late.",), citations=(cited,))
    assert len(text) <= LONGEST_REPLY
    assert set(re.findall(r"^1.*", text, re.M)) == {"1,234,567"}
    assert re.search(r"shortened.*not approved.*Dates.*Late.*\[1\] Returns · page 2$", text, re.S)
