import re

import pytest

from agents.asking import ask
from agents.conversations.memory import Memories, memories_of
from metrics.query import Measure


@pytest.fixture
def user(shop, client):
    client.force_login(user := shop.user("analysts"))
    return user


def page_of(client, answer):
    return client.get(f"/c/{answer.conversation}/").text


@pytest.mark.parametrize("path", ["/", "/c/any/", "/memory/"])
def test_pages_need_a_sign_in(db, client, path):
    assert client.get(path).url == f"/sign-in/?next={path}"


def test_an_empty_page_offers_questions_that_work(user, client):
    starters = re.findall(r'<button name="question" value="(.+?)"', client.get("/").text)
    assert starters
    assert {ask(user, starter).status for starter in starters} == {"answered"}


def test_an_answer_shows_where_it_came_from(user, client):
    page = page_of(client, ask(user, "revenue by channel in April 2026"))
    for shown in (
        "<td>online</td>",
        "Computed from approved definitions",
        "2026-04-01 to 2026-04-30",
        "Paid order lines, after discounts.",
        "company standard",
        "gross revenue",
        "SUM(",
    ):
        assert shown in page


def test_a_note_is_shown_once(user, client):
    answer = ask(user, "revenue recently by region")
    assert [page_of(client, answer).count(note) for note in answer.notes] == [1] * len(answer.notes) != []


def test_cells_and_questions_stay_text(shop, user, client):
    shop.run("UPDATE stores SET name = '<img src=x>' WHERE id = 1")
    cells, question = page_of(client, ask(user, "revenue by store")), page_of(client, ask(user, '"><img src=x>'))
    assert "<td>&lt;img src=x&gt;</td>" in cells
    assert "&quot;&gt;&lt;img src=x&gt;" in question
    assert "<img src=x" not in cells + question


def test_no_inline_script_is_allowed_or_needed(user, client):
    reply = client.get("/")
    assert "default-src 'self'" in reply["Content-Security-Policy"]
    assert "unsafe" not in reply["Content-Security-Policy"]
    assert not re.search(r"<script(?! src)|<style| style=| on\w+=", reply.text)


def test_conversations_are_private(shop, user, client):
    own, other = ask(user, "revenue by city"), ask(shop.user("analysts"), "revenue by tier")
    assert own.conversation in client.get("/").text
    assert other.conversation not in client.get("/").text
    statuses = [client.get(f"/c/{key}/").status_code for key in (own.conversation, other.conversation, "nonsense")]
    assert statuses == [200, 404, 404]


def test_memories_are_listed_and_deleted_by_their_user_alone(shop, user, client):
    own, other = (
        Memories(each).add_caliber(shop.source, shop.definitions, Measure(metric="active_customers", caliber=caliber))
        for each, caliber in ((user, "paying"), (shop.user("analysts"), "ordering"))
    )
    assert own.describe() in client.get("/memory/").text
    assert other.describe() not in client.get("/memory/").text
    for pk in (own.pk, other.pk, 10**30):
        client.post(f"/memory/{pk}/forget")
    assert (memories_of(user).count(), memories_of(other.user).count()) == (0, 1)
