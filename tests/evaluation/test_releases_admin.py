import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse, reverse_lazy

from agents.models import ApprovedQuery, Release
from agents.releases.current import published
from evaluation.admin import waiting as waiting_module
from evaluation.models import GoldenCase
from metadata.snapshots import sync
from metrics.models import Caliber, Metric
from tests.admin_pages import address, publish_ticked, submit, waiting
from tests.shop import BUNDLE

STANDARD = BUNDLE.replace("Paid orders.", "<b>Settled</b> orders.")
TWO_TEAMS = STANDARD.replace("Customers with any order.", "Anyone who ordered.")
RELEASES = reverse_lazy("admin:agents_release_changelist")


@pytest.fixture
def lead(shop, client):
    client.force_login(shop.user("lead"))
    shop.load(TWO_TEAMS, publish=False)
    return client


def test_a_lead_publishes_one_teams_change_without_the_others(shop, lead):
    standard, other = waiting(lead)
    [line] = standard.lines
    assert line.title == "caliber orders › paid"
    assert line.fields == [("definition", "Paid orders.", "<b>Settled</b> orders.")]

    publish_ticked(lead, [standard], note="Finance asked")
    assert [item.change for item in waiting(lead)] == [other.change]
    assert shop.definitions.metric["order_count"].calibers[0].definition == "<b>Settled</b> orders."
    release = Release.objects.first()
    assert (release.number, release.note) == (2, "Finance asked")
    page = lead.get(address(release)).text
    assert "&lt;b&gt;Settled" in page
    assert "Anyone who ordered" not in page
    assert lead.post(address(release, "delete"), {"post": "yes"}).status_code == 403


def test_an_edit_that_the_lead_has_not_seen_is_not_published(shop, lead):
    seen = waiting(lead)
    shop.load(TWO_TEAMS.replace("COUNT(*)", "COUNT(store_id)", 1), publish=False)
    assert "after this page was shown" in publish_ticked(lead, seen).text
    assert "Tick at least one" in publish_ticked(lead, []).text
    assert published().number == 1


def test_a_failed_check_publishes_nothing(shop, lead):
    shop.run("INSERT INTO stores SELECT * FROM stores")
    publish_ticked(lead, waiting(lead))
    assert published().number == 1


def test_many_changes_are_chosen_together(lead, monkeypatch):
    monkeypatch.setattr(waiting_module, "MOST_LISTED", 1)
    [batch] = lead.get(RELEASES).context["batches"]
    assert (batch.is_whole, len(batch.items)) == (True, 1)
    publish_ticked(lead, [], change=batch.key)
    assert waiting(lead) == []


def test_an_owner_publishes_their_own_but_no_company_standard(shop, shop_owner):
    shop.load(TWO_TEAMS, publish=False)
    standard, other = waiting(shop_owner)
    assert "company standard for orders" in publish_ticked(shop_owner, [standard, other]).text
    assert published().number == 1
    publish_ticked(shop_owner, [other])
    assert published().number == 2


def test_an_owner_sees_only_their_own_changes(shop, lead):
    everything = waiting(lead)
    lead.force_login(user := shop.user("data_owner"))
    for url in (RELEASES, address(Release.objects.get())):
        assert "Paid orders" not in lead.get(url).text
    Metric.objects.get(name="active_customers").owners.add(user)
    assert [item.change.place.metric for item in waiting(lead)] == ["active_customers"]
    publish_ticked(lead, everything)
    assert published().number == 1


def test_a_change_shows_its_author_and_reason(shop, shop_owner):
    submit(shop_owner, address(Caliber.objects.get(name="gross")), filter="", reason="Marketing counts all")
    [item] = waiting(shop_owner)
    assert (item.edit.author, item.edit.reason) == (shop_owner.user.username, "Marketing counts all")
    assert [label for label, _link in item.effects] == ["revenue › gross revenue"]


def test_more_changes_take_no_more_queries(shop, lead, django_assert_num_queries):
    def rename(count):
        shop.load(re.sub(r"(dataset: stores, sql: .*?names: \[)", r"\1shop ", BUNDLE, count=count), publish=False)
        return len(waiting(lead))

    assert rename(1) == 1
    with CaptureQueriesContext(connection) as few:
        lead.get(RELEASES)
    count = len(few)
    assert rename(3) == 3
    with django_assert_num_queries(count):
        lead.get(RELEASES)


def test_published_calibers_that_a_sync_breaks_are_listed(shop, lead):
    shop.run("ALTER TABLE order_lines DROP discount")
    sync(shop.source)
    assert [each.title for each in lead.get(RELEASES).context["stopped"]] == ["revenue › net"]


def effect(client, shop, **query):
    address = reverse("admin:agents_release_effect", args=[shop.source.pk])
    return client.get(address, {"metric": "revenue", "caliber": "net"} | query)


def cells(rows):
    return {row["label"]: (row["old"], row["new"], row["difference"]) for row in rows}


UNDISCOUNTED = BUNDLE.replace("SUM(price * quantity - discount)", "SUM(price * quantity)")


def test_the_effect_of_a_change_by_month_and_dimension(shop, admin_client):
    # Another team's change to the formula's other operand must stay out of the comparison.
    shop.load(UNDISCOUNTED.replace("filter: status = 'paid'", "filter: status <> ''", 1), publish=False)
    request = {"measures": [{"metric": "average_order_value"}]}
    ApprovedQuery.objects.create(source=shop.source, purpose="approved", question="basket size", request=request)
    GoldenCase.objects.create(source=shop.source, key="moves", turns=["上月销售额"], expect="answer")
    GoldenCase.objects.create(source=shop.source, key="stays", turns=["门店数"], expect="answer")
    view = effect(admin_client, shop, by="region").context["view"]
    assert cells(view.total.rows) == {"All time": ("615", "665", "+50")}
    assert cells(view.months.rows)["Apr 2026"] == ("255", "275", "+20")
    assert cells(view.groups.rows) == {
        "East": ("420", "450", "+30"),
        "South": ("185", "205", "+20"),
        "(none)": ("10", "10", "–"),
    }
    assert cells(view.formulas) == {"average order value › standard": ("68.33", "73.89", "+5.56")}
    assert [saved.question for saved in view.questions] == ["basket size", "上月销售额"]
    assert admin_client.get(view.approval).context["only"] == [view.causes[0].key]
    assert view.handovers == []


def test_a_change_that_hands_the_metric_to_another_caliber_shows_both_numbers(shop, admin_client):
    shop.load(BUNDLE.replace("owner: finance", "owner: finance\n        expires: 2026-01-31"), publish=False)
    page = effect(admin_client, shop)
    assert cells(page.context["view"].handovers) == {"net → gross": ("615", "665", "+50")}
    assert "answered by a different one" in page.text


def test_two_calibers_are_compared_under_the_viewers_own_access(shop, shop_owner):
    assert effect(shop_owner, shop, against="gross").context["view"].total.obstacle
    shop_owner.force_login(user := shop.user("data_owner", "regional", region="华南"))
    assert effect(shop_owner, shop).status_code == 404
    Metric.objects.get(name="revenue").owners.add(user)
    view = effect(shop_owner, shop, against="gross", by="region").context["view"]
    assert cells(view.groups.rows) == {"South": ("205", "185", "-20")}
    assert effect(shop_owner, shop, metric="order_count", caliber="paid").status_code == 404
