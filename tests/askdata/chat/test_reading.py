"""An answer as it is laid out: its lead, its table, its freshness, and a long conversation's pages."""

import re
from datetime import date

import pytest

from agents.answers import Answer, AnswerColumn
from agents.asking import ask
from askdata import presentation
from askdata.chat import earlier
from askdata.chat.tables import table_rows
from metadata.language import speaking
from metrics.definitions import in_language

pytestmark = pytest.mark.one_database_is_enough


def column_of(cells, language="en", **column):
    column = AnswerColumn(**{"name": "x", "label": "x", "type": "decimal", "role": "value"} | column)
    answer = Answer(status="answered", text="", language=language, columns=[column], rows=[[cell] for cell in cells])
    return table_rows(answer)


def seen(html):
    return re.findall(r'<td[^>]*>(?:<span aria-hidden="true">)?([^<]*)', html)


@pytest.mark.parametrize(
    ("cells", "language", "column", "shown"),
    [
        (["271944.68", "50000", "-900", None, 0], "zh", {}, ["27.19万", "5.00万", "-0.09万", "–", "0"]),
        (["350000000", "120000000", "12"], "zh", {}, ["3.50亿", "1.20亿", "0.00000012亿"]),
        (["2500000", "1200000"], "en", {}, ["2.50M", "1.20M"]),
        (["9000000", "12", "15"], "zh", {}, ["9,000,000.00", "12.00", "15.00"]),
        (["9999"], "en", {}, ["9,999.00"]),
        ([20260105], "zh", {"role": "detail", "type": "integer"}, ["20260105"]),
        ([0.25], "en", {"role": "growth"}, ["+25%"]),
        ([0.25, -0.131, 0.3815, None], "en", {"role": "growth"}, ["+25.00%", "-13.10%", "+38.15%", "–"]),
        ([1], "en", {"role": "dimension", "value_labels": {"1": "<b>"}}, ["&lt;b&gt;"]),
    ],
)
def test_a_column_has_one_scale(cells, language, column, shown):
    assert seen(column_of(cells, language, **column)) == shown


@pytest.mark.parametrize(
    ("cell", "role", "is_blank"), [(None, "value", True), (0, "value", False), (None, "detail", False)]
)
def test_a_total_over_no_facts_has_no_table(cell, role, is_blank):
    columns = [AnswerColumn(name="x", label="x", type="decimal", role=role)]
    assert presentation.is_blank(Answer(status="answered", text="", columns=columns, rows=[[cell]])) is is_blank


def test_every_digit_is_kept_for_hovering_and_for_sorting():
    html = column_of(["9007199254740993", "9007199254740992", None, "-12345678901234567.89"])
    exact = ["9,007,199,254,740,993", "9,007,199,254,740,992", "-12,345,678,901,234,567.89"]
    assert re.findall(r'title="(.*?)"', html) == exact
    assert re.findall(r'data-order="(.*?)"', html) == ["2", "1", "", "0"]
    assert '<span class="unseen">-12,345,678,901,234,567.89</span>' in html


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("Acme Inc. had the highest sales in Apr 2026, at $1.50.", " Limited to East."),
        ("2026年4月，销售额为 1.50元。", "统计范围：华东。"),
        ("Sales came to 5.", ""),
    ],
)
def test_the_lead_is_the_first_sentence(first, rest):
    assert presentation.lead(Answer(status="answered", trust="governed", text=first + rest)) == (first, rest.strip())


@pytest.mark.parametrize(
    ("text", "chinese", "english"),
    [
        ("zh: 已支付。\nen: Paid.\nNo tests.", "已支付。", "Paid.\nNo tests."),
        ("en: Paid.", "Paid.", "Paid."),
        *((text, text, text) for text in ("已支付。\nGMV - refunds", "Paid.\nen: route", "en: a\nen: b", "")),
    ],
)
def test_a_definition_is_shown_in_the_readers_language_and_never_cut(text, chinese, english):
    with speaking("zh"):
        assert in_language(text) == chinese
    assert in_language(text) == english


def test_earlier_turns_come_page_by_page_and_only_to_their_user(shop, client, monkeypatch):
    monkeypatch.setattr(earlier, "MOST_TURNS", 2)
    client.force_login(user := shop.user("analysts"))
    questions, conversation = [f"revenue in {year}" for year in range(2022, 2027)], None
    for question in questions:
        conversation = ask(user, question, conversation=conversation).conversation
    pages, addresses = [], [f"/c/{conversation}/"]
    for address in addresses:
        page = client.get(address).text
        pages.append(re.findall(r'<p class="question">(.*?)</p>', page))
        addresses += re.findall(r'class="earlier quiet" hx-get="(.*?)"', page)
    assert pages == [questions[3:], questions[1:3], questions[:1]]
    assert client.get(f"/c/{conversation}/before/unknown").status_code == 404
    client.force_login(shop.user("analysts"))
    assert client.get(addresses[1]).status_code == 404


def test_freshness_tells_a_limited_asker_nothing_past_their_period(shop):
    question, today = "revenue in March 2026", date(2026, 12, 1)
    users = shop.user("analysts"), shop.user("regional", region="华东")
    whole, limited = (ask(user, question, today=today) for user in users)
    assert whole.data_through == date(2026, 5, 12)
    assert presentation.freshness(limited) == "Data reaches the end of the period"
    assert limited.data_through == date(2026, 3, 31)
    assert [presentation.is_access_note(limited, note) for note in limited.notes] == [True]
