"""From a thumb in the chat to an approved query or a golden case."""

from datetime import timedelta

import pytest

from agents.asking import ask
from agents.conversations.feedback import give_feedback
from agents.conversations.turns import answered_turn, history
from agents.models import ApprovedQuery, ReviewItem
from askdata.models import ApiToken
from evaluation.cases.from_answers import keep_answer
from evaluation.models import GoldenCase
from evaluation.publishing import publish_pending
from tests.admin_pages import address
from tests.evaluation.golden import run_now
from tests.shop import BUNDLE, TODAY


def converse(user, *questions, conversation=None):
    for question in questions:
        answer = ask(user, question, conversation=conversation, today=TODAY)
        conversation = answer.conversation
    return answer


def verdicts():
    return [result.verdict for result in run_now().results.all()]


@pytest.fixture
def sign_in_owner(shop, client):
    def sign_in(*groups, **attributes):
        client.force_login(user := shop.user("data_owner", *groups, **attributes))
        shop.source.owners.add(user)
        return user

    return sign_in


def test_the_latest_thumb_counts_and_only_what_needs_an_owner_is_queued(shop, client):
    client.force_login(asker := shop.user("analysts"))
    answer = converse(asker, "revenue last month")

    def queued(**given):
        assert client.post(f"/turns/{answer.turn}/feedback", given).status_code == 200
        return [item.text for item in ReviewItem.objects.all()]

    assert queued(is_helpful="true") == []
    assert queued(is_helpful="false") == [""]
    assert queued(is_helpful="false", comment=" too\x00 low ") == ["too low"]
    assert queued(is_helpful="false") == queued(is_helpful="false", comment="x" * 2001) == ["too low"]
    assert history(asker, answer.conversation)[0][1].is_helpful is False
    assert queued(is_helpful="true") == []
    assert client.post(f"/turns/{answer.turn}/feedback", {"is_helpful": "maybe"}).status_code == 400

    client.force_login(shop.user("analysts"))
    assert queued(is_helpful="false") == []


def test_the_api_takes_feedback_on_ones_own_turns(shop, client):
    asker = shop.user("analysts")
    body = {"turn": converse(asker, "revenue").turn, "is_helpful": True, "comment": "Add a target?"}
    for user, status in ((shop.user("analysts"), 404), (asker, 200)):
        headers = {"Authorization": f"Bearer {ApiToken.issue(user)}"}
        assert client.post("/api/v1/feedback", body, "application/json", headers=headers).status_code == status
    item = ReviewItem.objects.get()
    assert (item.text, item.subject, item.author, item.source) == ("Add a target?", "revenue", asker, shop.source)


@pytest.mark.parametrize(
    ("questions", "expect"),
    [
        (["revenue by region last month", "top 2"], "rows"),
        (["active customers"], "clarification"),
        (["revenue on February 30"], "refusal"),
        (["what does revenue mean"], "answer"),
    ],
)
def test_any_answer_becomes_a_passing_case_in_one_click(client, sign_in_owner, questions, expect):
    answer = converse(sign_in_owner("analysts"), *questions)
    assert "Save as a golden case" in client.get(f"/c/{answer.conversation}/").text
    for _ in range(2):
        assert "Saved as the case" in client.post(f"/turns/{answer.turn}/case").text
    case = GoldenCase.objects.get()
    assert (case.turns, case.expect, case.today, verdicts()) == (questions, expect, TODAY, ["passed"])
    assert case.rows is None  # so new data cannot break it


def test_a_case_takes_an_owner_whose_access_is_unchanged(shop, client, sign_in_owner):
    client.force_login(asker := shop.user("business_user", "analysts"))
    answer = converse(asker, "revenue")
    assert "Save as a golden case" not in client.get(f"/c/{answer.conversation}/").text
    assert "Only an owner" in client.post(f"/turns/{answer.turn}/case").text

    answer = converse(owner := sign_in_owner("analysts"), "revenue")
    owner.groups.remove(owner.groups.get(name="analysts"))
    assert "access has changed" in client.post(f"/turns/{answer.turn}/case").text
    assert not GoldenCase.objects.exists()


def test_an_owner_corrects_an_answer_as_a_case_and_an_approved_query(shop, client, sign_in_owner):
    asker = shop.user("analysts")
    give_feedback(asker, converse(asker, "takings last month").turn, False, "<b>revenue</b>")
    page, right = address(ReviewItem.objects.get()), {"question": "takings last month", "same_as": "revenue last month"}
    owner = sign_in_owner("analysts")
    assert "&lt;b&gt;revenue" in client.get(page).text
    assert client.post(page, right | {"action": "try"}).context["tried"].rows == [[("255", False)]]
    for wrong in ({"sql": "DELETE FROM orders"}, {"same_as": "takings"}, {"same_as": "revenue", "sql": "SELECT 1"}):
        for action in ("case", "approve"):
            assert client.post(page, wrong | {"question": "takings", "action": action}).context["form"].errors
    assert (ReviewItem.objects.get().status, GoldenCase.objects.count(), ApprovedQuery.objects.count()) == (
        "open",
        0,
        0,
    )

    client.post(page, right | {"action": "case"})
    assert verdicts() == ["declined"]
    client.post(page, right | {"action": "approve"})
    publish_pending()
    assert verdicts() == ["passed"]
    assert converse(asker, "takings in March").rows == ((150,),)
    assert (ReviewItem.objects.get().status, ReviewItem.objects.get().reviewer) == ("accepted", owner)


def test_a_stored_answer_is_shown_only_under_access_that_covers_it(shop, client, sign_in_owner):
    asker = shop.user("regional", region="华南")
    give_feedback(asker, converse(asker, "revenue in 珠江店", "by channel").turn, False)
    page = address(ReviewItem.objects.get())

    sign_in_owner("regional", region="华东")
    assert not any(secret in client.get(page).text for secret in ("SELECT", "珠江店", ">125<"))
    assert "does not cover" in client.post(page, {"action": "case"}).text
    sign_in_owner("analysts")
    assert all(secret in client.get(page).text for secret in ("SELECT", "珠江店", ">125<"))
    client.post(page, {"action": "case"})
    assert verdicts() == ["passed"]

    asker.conversations.all().delete()
    assert "SELECT" not in client.get(page).text
    shop.source.owners.clear()
    assert client.get(page).status_code == client.post(page, {"action": "dismiss"}).status_code == 302
    assert ReviewItem.objects.get().status == "accepted"


@pytest.mark.one_database_is_enough
def test_a_saved_answer_keeps_the_day_of_the_calendar_that_it_was_asked_by(shop):
    shop.load(BUNDLE.replace("Asia/Shanghai", "Pacific/Kiritimati"))
    source = shop.source
    source.time_zone = "Etc/GMT+12"  # 26 hours behind, so never on the same day
    source.save()
    shop.source.owners.add(owner := shop.user("data_owner", "analysts"))
    answer = ask(owner, "revenue yesterday")
    case = keep_answer(answered_turn(owner, answer.turn), owner)
    assert case.today == answer.period.end + timedelta(days=1)
