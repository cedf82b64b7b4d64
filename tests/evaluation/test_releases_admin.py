import pytest
from django.urls import reverse_lazy

from agents.models import Release
from agents.releases import published
from metadata.snapshots import sync
from tests.admin_pages import address
from tests.shop import BUNDLE

EDITED = BUNDLE.replace("Paid orders.", "<b>Settled</b> orders.")
RELEASES, PUBLISH = reverse_lazy("admin:agents_release_changelist"), reverse_lazy("admin:agents_release_publish")


@pytest.fixture
def lead(shop, client):
    client.force_login(shop.user("lead"))
    shop.load(EDITED, publish=False)
    return client


def ticked(client):
    return {f"source-{found.source.pk}": found.digest for found in client.get(RELEASES).context["pending"]}


def test_a_lead_sees_the_changes_and_publishes_them(lead):
    [standing] = lead.get(RELEASES).context["pending"]
    [change] = standing.changes
    assert change.title == "caliber order_count › paid"
    assert change.fields == [("definition", "Paid orders.", "<b>Settled</b> orders.")]

    response = lead.post(PUBLISH, ticked(lead) | {"note": "Finance asked"}, follow=True)
    assert "Published release 2." in response.text
    assert response.context["pending"] == []
    release = Release.objects.first()
    assert (release.note, release.author) == ("Finance asked", response.context["user"])
    assert "&lt;b&gt;Settled" in lead.get(address(release)).text
    assert lead.post(address(release, "delete"), {"post": "yes"}).status_code == 403


def test_an_edit_that_the_lead_has_not_seen_is_not_published(shop, lead):
    seen = ticked(lead)
    shop.load(EDITED.replace("COUNT(*)", "COUNT(store_id)", 1), publish=False)
    assert "edited after this page was shown" in lead.post(PUBLISH, seen, follow=True).text
    assert "Tick at least one" in lead.post(PUBLISH, {}, follow=True).text
    assert published().number == 1


def test_a_failed_check_is_shown(shop, lead):
    shop.run("INSERT INTO stores SELECT * FROM stores")
    assert "Nothing was published." in lead.post(PUBLISH, ticked(lead), follow=True).text
    assert published().number == 1


def test_an_owner_cannot_publish_and_sees_only_their_own_sources(shop, shop_owner):
    shop.load(EDITED, publish=False)
    assert "once a lead publishes them" in shop_owner.get(RELEASES).text
    assert shop_owner.post(PUBLISH, ticked(shop_owner)).status_code == 403
    assert "order_count" in shop_owner.get(address(Release.objects.get())).text
    shop_owner.force_login(shop.user("data_owner"))
    for url in (RELEASES, address(Release.objects.get())):
        assert "order_count" not in shop_owner.get(url).text


def test_published_calibers_that_a_sync_breaks_are_listed(shop, lead):
    shop.run("ALTER TABLE order_lines DROP discount")
    sync(shop.source)
    [standing] = lead.get(RELEASES).context["stopped"]
    assert [name for name, _problem in standing.stopped] == ["revenue › net"]
