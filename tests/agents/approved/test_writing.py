import pytest
from django.urls import reverse

from agents.models import ApprovedQuery
from agents.releases.drafts import draft_parts
from evaluation.publishing import publish
from metadata.problems import Refusal
from metadata.sources import refresh
from tests.admin_pages import address, submit

COUNT = "SELECT COUNT(*) FROM orders"
BOTH = f"{COUNT} WHERE ordered_at >= :period_start AND ordered_at < :period_after"
REFUSED = [
    ("tickets {period}", {"sql": COUNT}, "both ends"),
    ("tickets {period}", {"sql": f"{COUNT} WHERE ordered_at >= :period_start"}, "both ends"),
    ("tickets {period}", {"sql": f"{BOTH} OR ordered_at > '2025-04-01'"}, "fixed date 2025-04-01"),
    ("tickets last month", {"sql": f"{COUNT} WHERE ordered_at > '2020-01-01'"}, "fixed date"),
    ("tickets {region}", {"sql": COUNT}, "does not use :region"),
    ("tickets {regoin}", {"sql": COUNT}, "Did you mean region"),
    ("tickets {?}", {"sql": COUNT}, "taken out"),
    ("tickets {orders.id}", {"sql": COUNT}, "text column"),
    ("tickets {period}\ntickets", {"sql": BOTH}, "same gaps"),
    ("{period}", {"sql": BOTH}, "some words"),
    ("tickets", {"sql": BOTH}, "No gap in the question fills"),
    ("tickets", {"sql": f"{COUNT} WHERE status = ?"}, "taken out"),
    ("tickets", {"sql": "DELETE FROM orders"}, ""),
    ("tickets", {"sql": "SELECT nothing_here FROM orders"}, "nothing_here"),
    ("tickets", {"sql": "SELECT 'open"}, "unclosed"),
    ("tickets", {}, "either SQL or"),
    ("tickets", {"sql": COUNT, "same_as": "orders"}, "either SQL or"),
    ("tickets", {"same_as": "orders last month"}, "dates that change"),
    ("tickets", {"same_as": "zorblats"}, "cannot read"),
    ("tickets {number}", {"same_as": "orders"}, "no place"),
    ("tickets", {"request": '{"measures": [{"metric": "nothing"}]}'}, "published metrics"),
    ("tickets", {"request": '{"measure": 1}'}, "measure"),
]


def test_a_query_that_could_give_a_wrong_number_is_refused(write):
    for question, given, reason in REFUSED:
        errors = write(question, **given)
        assert errors and reason in errors.as_text(), (question, given)
    assert not ApprovedQuery.objects.exists()
    assert write("tickets {period}", f"{BOTH} AND ordered_at < '9999-12-31'") == {}
    assert write("tickets since launch", f"{COUNT} WHERE ordered_at > '2020-01-01'") == {}
    assert write("all tickets", request='{"measures": [{"metric": "order_count"}]}') == {}
    assert "already answers" in write("Tickets {period}?", BOTH).as_text()


def test_saving_again_changes_nothing(write, shop_owner):
    write("tickets {period}", BOTH)
    write("stars last month", same_as="top 3 stores by revenue last month")
    before = draft_parts(["approved"])
    for row in ApprovedQuery.objects.all():
        assert submit(shop_owner, address(row)).status_code == 302
    assert draft_parts(["approved"]) == before
    assert "stars {period}" in shop_owner.get(reverse("admin:agents_approvedquery_changelist")).text


def test_a_schema_change_stops_a_new_query_but_not_the_release(shop, write, approve, talk):
    approve("roster", "SELECT area FROM stores")
    write("sizes", "SELECT MAX(area) FROM stores")
    shop.run("ALTER TABLE stores DROP COLUMN area")
    refresh(shop.source)
    with pytest.raises(Refusal, match="sizes"):
        publish(parts=draft_parts())
    ApprovedQuery.objects.filter(question="sizes").delete()
    publish(parts=draft_parts())
    assert (talk("roster").status, talk("roster").error.code) == ("declined", "NOT_FOUND")
