"""Conversations, review and confirmed answers, over the shop."""

import pytest
from django.contrib.auth.models import Group
from django.urls import reverse

from agents.conversations.listing import delete_conversation
from agents.documents.library import store_text
from agents.models import Conversation, Document, ReviewItem, Turn
from askdata.bots import confirming
from askdata.models import Bot, Ticket
from metadata.access.grants import set_attributes
from tests.admin_pages import address

pytestmark = pytest.mark.one_database_is_enough

APRIL = "revenue in April 2026"


@pytest.fixture
def owner(shop, client):
    def sign_in(*groups, **attributes):
        client.force_login(user := shop.user("data_owner", *groups, **attributes))
        shop.source.owners.add(user)
        return user

    return sign_in


def listed(client, **query):
    return client.get(reverse("admin:askdata_ticket_changelist"), query)


def test_a_conversation_for_each_sender_and_thread(shop, chat):
    chat.link(shop.user("analysts"))
    chat.link(shop.user("regional", region="华南"), "bo")
    chat.post(APRIL)
    chat.say("what about East?")  # before the first is answered
    for part in ("255", "approved definitions", "2026-04-01", "2026-04-30", "Paid order lines, after discounts."):
        assert part in chat.texts[0]
    assert "200" in chat.texts[1]
    assert "茶叶 | 120" in chat.say("by category").reply.replace("tea leaves", "茶叶")
    assert chat.say("by category", thread="other").answer["status"] != "answered"
    assert "45" in chat.say("2026年4月销售额", sender="bo").reply
    assert "255" not in chat.texts[-1]

    assert "\n2. " in chat.say("active customers in April 2026").reply
    second = Ticket.objects.first().answer["options"][1]["say"]
    assert (chat.say("２").answer["calibers"], str(Turn.objects.last())) == (["active_customers:ordering"], second)
    assert (chat.say(" ", is_group=True).status, "as text" in chat.texts[-1]) == ("sent", True)


def test_a_ticket_outlives_its_conversation(shop, chat, client, owner):
    chat.link(shop.user("analysts"))
    ticket = chat.say(APRIL, is_group=True)
    delete_conversation(Conversation.objects.get())
    owner("analysts")
    assert "255" in client.get(address(ticket)).text
    assert "255" in chat.say(APRIL, is_group=True).reply


def test_a_reply_to_a_group_waits_for_a_reviewer_whose_access_covers_it(shop, chat, client, owner):
    chat.link(shop.user("analysts"))
    ticket = chat.say(APRIL, is_group=True)
    assert (ticket.status, chat.replies) == ("held", [])

    client.force_login(shop.user("data_owner", "analysts"))  # of no source
    assert client.post(address(ticket), {"action": "approve"}).status_code == 404

    owner("regional", region="华南")
    queue = client.get(reverse("admin:agents_reviewitem_changelist"))
    page = client.get(address(ticket.review), follow=True)
    assert not any(APRIL in each.text or "255.00" in each.text for each in (queue, page, listed(client)))
    assert "does not cover this answer" in client.post(address(ticket), {"action": "approve"}).text
    assert listed(client, q="255").context["cl"].result_count == 0
    assert listed(client, reply__contains="255").status_code == 400
    client.post(address(ticket.review), {"status": "accepted"})
    assert (chat.work().status, ReviewItem.objects.get().status) == ("held", "open")

    reviewer = owner("analysts")
    assert APRIL in listed(client, q="255", status__exact="held", document__isempty=1).text
    for action in ("approve", "approve", "reject"):
        client.post(address(ticket), {"action": action})
        chat.work()
    assert chat.texts == [ticket.reply]
    assert ReviewItem.objects.values_list("status", "reviewer").get() == ("accepted", reviewer.pk)

    rejected = chat.say(APRIL, is_group=True)
    for action in ("reject", "approve", "retry"):
        client.post(address(rejected), {"action": action})
    assert (chat.work().status, len(chat.replies)) == ("rejected", 1)

    Bot.objects.update(reviews_group_replies=False)
    assert chat.say(APRIL, is_group=True).status == "sent"


def test_a_group_is_told_why_no_reply_comes(shop, chat, admin_client):
    chat.link(shop.user("analysts"))
    ticket = chat.say(APRIL, is_group=True)
    for _ in range(2):
        admin_client.post(address(ticket), {"action": "reject", "note": "255 is confidential"})
        chat.work()
    page = admin_client.get(reverse("admin:askdata_ticket_changelist"), headers={"accept-language": "zh"}).text
    assert "已驳回" in page.split('id="result_list"')[1].split("</table>")[0]
    chat.say("2026年4月销售额", is_group=True)
    waits, rejected, chinese = (notice["text"] for notice in chat.notices)
    assert ("waits for review" in waits, "cannot post" in rejected, "审核" in chinese) == (True, True, True)
    assert not any(char.isdigit() for char in waits + rejected + chinese)
    assert len({ticket.key.hex, *(key for _, key in chat.attempts)}) == 4  # none passes for a repeat

    chat.status = 404
    assert chat.say(APRIL, is_group=True).status == "held"


def test_the_askers_access_is_checked_again_at_sending(shop, chat, admin_client):
    asker = chat.link(shop.user("regional", "staff", region="华东"))
    document = store_text("returns", "Returns policy", "Teapots may be returned within 30 days.", asker.groups.all())
    questions = (APRIL, "What is the returns policy for teapots?")
    first, second = ([chat.say(text, is_group=True, thread=text) for text in questions] for _ in range(2))

    def approved(ticket):
        admin_client.post(address(ticket), {"action": "approve"})
        chat.work()
        return Ticket.objects.get(pk=ticket.pk).status

    assert [approved(ticket) for ticket in first] == ["sent", "sent"]
    assert "[1] Returns policy" in chat.texts[1]
    set_attributes(asker, {"region": "华南"})
    document.groups.clear()
    assert [approved(ticket) for ticket in second] == ["withheld", "withheld"]
    assert len(chat.replies) == 2
    assert "cannot post" in chat.notices[-1]["text"]


def test_a_confirmed_answer_reaches_only_its_groups_until_it_is_withdrawn(shop, chat, client, owner):
    chat.link(shop.user("analysts"))
    chat.link(shop.user("regional", region="华南"), "bo")
    ticket = chat.say(APRIL)
    owner("analysts")
    draft = client.get(address(ticket)).context["form"].initial
    assert "after discounts" in draft["answer"]
    assert "255" not in draft["answer"]

    question = "What is the policy on month-end closing?"

    def confirm(*groups, **more):
        chosen = list(Group.objects.filter(name__in=groups).values_list("pk", flat=True))
        given = {"question": question, "answer": "April closed at 255.", "groups": chosen}
        return client.post(address(ticket), {"action": "confirm", **given, **more})

    assert "groups" in confirm().context["form"].errors
    assert "does not cover the original answer: regional." in confirm("analysts", "regional").text
    assert not Document.objects.exists()

    confirm("analysts")
    assert "255. (As answered on" in chat.say(question).reply
    assert "255" not in chat.say(question, sender="bo").reply
    confirm("regional", answer="Ask finance after the third working day.", widens="on")
    assert "Ask finance" in chat.say(question, sender="bo").reply

    client.post(address(ticket), {"action": "withdraw"})
    assert "Ask finance" not in chat.say(question, sender="bo").reply
    assert not Document.objects.exists()


@pytest.mark.parametrize("question", ["销售额月结什么时候完成？", "How much revenue was restated in April 2026?"])
def test_a_confirmed_question_is_found_although_it_names_a_metric(shop, chat, admin_user, question):
    groups = list(chat.link(shop.user("analysts")).groups.all())
    chat.link(shop.user("regional", region="华南"), "bo")
    confirming.confirm(chat.say(question), admin_user, question, "Ask finance.", groups)
    confirming.confirm(chat.say(APRIL), admin_user, APRIL, "Ask finance.", groups)
    assert "Ask finance" in chat.say(question[:-1].lower()).reply
    assert "Ask finance" not in chat.say(question, sender="bo").reply
    for figure in (APRIL, "How much revenue was restated in March 2026?"):
        assert "Ask finance" not in chat.say(figure).reply
