import pytest
from django.template.loader import render_to_string

from agents.answers import Answer, Citation
from agents.documents.blocks import Paragraph, Table
from agents.documents.chunking import chunked
from askdata.chat.passages import passage_parts


@pytest.mark.parametrize(
    ("rows", "is_drawn"),
    [
        ([["Level", "Limit"], ["A", "5%"]], True),
        ([["", "Q1", "Q2"], ["East", "", "2"], ["a|b", "3", ""]], True),
        ([["Level", "Limit"], ["A | B", "5%"]], False),
        ([["Level", "Limit"]], False),
    ],
)
def test_a_table_is_drawn_as_it_was_written_or_not_at_all(rows, is_drawn):
    (chunk,) = chunked([Paragraph("Either | or.\nSee below."), Table(rows)])
    assert [part.rows for part in passage_parts(chunk.text)] == [[], rows if is_drawn else []]


def test_a_cell_stays_text():
    cited = Citation(number=1, document="Rules", document_id=1, text="<i>x\n\n<b> | b\n<img src=x> | 2")
    page = render_to_string("chat/citations.html", {"answer": Answer(status="answered", text="", citations=[cited])})
    assert all(part in page for part in ("<p>&lt;i&gt;x</p>", ">&lt;b&gt;</th>", "<td>&lt;img src=x&gt;</td>"))
