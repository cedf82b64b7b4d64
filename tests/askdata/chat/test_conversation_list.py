import html
import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone

from agents.asking import ask
from agents.conversations.feedback import give_feedback
from agents.conversations.listing import delete_conversation, find_conversations
from agents.models import Conversation, ReviewItem, Turn
from askdata.chat.sidebar import PAGE
from metadata.problems import Refusal


@pytest.fixture
def user(shop, client):
    client.force_login(user := shop.user("analysts"))
    return user


def test_search_covers_titles_and_questions(shop, user):
    ask(user, "华南呢 100%", conversation=ask(user, "revenue by city").conversation)
    ask(user, "orders")
    ask(shop.user("analysts"), "revenue by tier")
    for words, titles in {
        "": ["orders", "revenue by city"],
        "REVENUE": ["revenue by city"],
        "华南 city": ["revenue by city"],
        "%": ["revenue by city"],
        "华南 orders": [],
        "language": [],
    }.items():
        assert [each.title for each in find_conversations(user, words)] == titles, words


def test_scrolling_lists_each_conversation_and_day_once(user, client):
    made = Conversation.objects.bulk_create(Conversation(user=user, title=f"n{n}") for n in range(2 * PAGE + 5))
    Conversation.objects.update(updated_at=timezone.now())
    Conversation.objects.filter(pk=made[0].pk).update(updated_at=timezone.now() - timedelta(days=1))
    pages, addresses = "", ["/conversations/"]
    while addresses:
        pages += (page := client.get(html.unescape(addresses[0])).text)
        addresses = re.findall(r'hx-get="(/conversations/\?.+?)"', page)
    assert sorted(re.findall(r"<span>(n\d+)</span>", pages)) == sorted(each.title for each in made)
    assert re.findall("<h2>(.+?)</h2>", pages) == ["Today", "Yesterday"]
    assert client.get("/conversations/?time=soon").status_code == 400


def test_only_its_user_renames_or_deletes(shop, user, client):
    own, other = (Conversation.objects.create(user=each, title="old") for each in (user, shop.user("analysts")))
    for action in ("rename", "delete"):
        assert client.post(f"/conversations/{other.pk}/{action}", {"title": "new"}).status_code == 404
        assert client.get(f"/conversations/{other.pk}/{action}").status_code == 404
    for title in (" ", "x" * 101):
        assert "1 to 100 characters" in client.post(f"/conversations/{own.pk}/rename", {"title": title}).text
    assert "&lt;b&gt; new" in client.post(f"/conversations/{own.pk}/rename", {"title": " <b>\x00\nnew"}).text
    assert Conversation.objects.filter(title="<b> new", updated_at=own.updated_at).exists()
    client.post(f"/conversations/{own.pk}/delete")
    assert list(Conversation.objects.all()) == [other]


def test_deleting_keeps_the_audit_log_and_what_is_under_review(user, client):
    conversation = ask(user, "revenue in April 2026").conversation
    doubted = ask(user, "and South?", conversation=conversation)
    ask(user, "by channel", conversation=conversation)
    give_feedback(user, doubted.turn, False, "Too low")
    audited = apps.get_model("metadata.AuditEntry").objects
    before = audited.count()
    delete_conversation(Conversation.objects.get())
    assert audited.count() == before > 0
    assert ReviewItem.objects.get().turn.key == doubted.turn
    assert [str(turn) for turn in Turn.objects.all()] == ["revenue in April 2026", "and South?"]
    assert not find_conversations(user)
    assert client.get(f"/c/{conversation}/").status_code == 404
    with pytest.raises(Refusal, match="no conversation"):
        ask(user, "revenue", conversation=conversation)
