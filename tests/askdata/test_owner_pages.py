"""The home page, viewing as a group, the unread words and the metric catalog."""

import pytest
from django.urls import reverse

from agents.asking import ask
from agents.models import ReviewItem, UnreadWord
from metadata.access.covering import uncovered_tables
from metadata.access.grants import policy_for
from metadata.models import CatalogTable, Job
from metadata.snapshots import catalog_of, sync
from metrics.drafts import draft_definitions
from metrics.models import Caliber, Metric
from tests.admin_pages import address
from tests.shop import BUNDLE


def test_the_first_steps_follow_the_install(admin_client, open_shop):
    def next_step():
        return admin_client.get("/admin/").context["next_step"].title

    assert next_step() == "Connect a source"
    shop = open_shop(bundle=None)
    assert next_step() == "Draft its definitions"
    shop.load(BUNDLE.partition("access:")[0], publish=False)
    assert next_step() == "Publish them"
    shop.load(BUNDLE.partition("access:")[0])
    assert next_step() == "Grant a group"


def test_the_home_page_counts_what_needs_its_viewers_attention(shop, shop_owner):
    source = shop.source
    Caliber.objects.filter(name="gross").update(level="temporary", expires=source.today())
    shop.run("ALTER TABLE order_lines DROP discount")
    sync(source)
    UnreadWord.objects.create(source=source, words="流水")
    for status in ("open", "accepted"):
        ReviewItem.objects.create(source=source, kind="feedback", status=status)
    for kind, status in (("daily", "failed"), ("embed", "failed"), ("embed", "done")):
        Job.objects.create(source=source, kind=kind, status=status)
    CatalogTable.objects.filter(name="orders").update(description="Orders")

    context = shop_owner.get("/admin/").context
    counts = {concern.name: concern.count for concern in context["concerns"]}
    names = ["changes", "broken", "drift", "expiring", "conflicts", "words", "feedback", "jobs"]
    assert counts == dict.fromkeys(names, 1)
    assert {shop_owner.get(concern.link).status_code for concern in context["concerns"]} == {200}
    assert (context["described"][0]["done"], context["described"][0]["total"]) == (1, 5)
    shop_owner.force_login(shop.user("data_owner"))
    assert shop_owner.get("/admin/").context["concerns"] == []


def test_viewing_as_a_group_shows_no_rows_beyond_ones_own(shop, client):
    def seen(owner, region):
        shop.source.owners.add(owner)
        client.force_login(owner)
        group = owner.groups.model.objects.get(name="regional")
        form = {"source": shop.source.pk, "group": group.pk, "attributes": f"region = {region}", "question": "revenue"}
        return client.post(reverse("view-as"), form).context["seen"]

    wide = seen(shop.user("data_owner", "analysts"), "华东")
    assert wide["answer"].rows == ((420,),)
    assert {table["name"]: table["denied"] for table in wide["tables"]}["products"] == ["cost"]
    southern = shop.user("data_owner", "regional", region="华南")
    assert seen(southern, "华南")["answer"].rows == ((185,),)
    for hidden in (seen(southern, "华东"), seen(shop.user("data_owner"), "华东")):
        assert (hidden["answer"], "orders" in hidden["beyond"], "revenue" in hidden["metrics"]) == (None, True, True)


def test_a_rule_on_a_hidden_column_is_beyond_ones_own_access(shop):
    shop.load(
        BUNDLE
        + "  - {group: buyers, tables: [products], deny: [products.cost]}\n"
        + "  - {group: cheap, tables: [products], deny: [products.cost], rows: {products: 'cost < :most'}}\n"
        + "  - {group: named, tables: [products], deny: [products.cost], rows: {products: 'name = :most'}}\n"
        + "  - {group: costing, tables: [products]}\n"
    )
    policies = {g: policy_for(shop.user(g, most="5"), shop.source) for g in ("buyers", "cheap", "named", "costing")}
    beyond = [
        g for g, policy in policies.items() if uncovered_tables(policies["buyers"], policy, catalog_of(shop.source))
    ]
    assert beyond == ["cheap", "costing"]


def test_a_synonym_shows_the_questions_that_it_answers_but_no_hidden_value(shop, client):
    asker = shop.user("analysts")
    for question in ("流水", "流水", "广州市的流水", "杭州市的流水", "张三丰的流水"):
        ask(asker, question)
    client.force_login(owner := shop.user("data_owner", "regional", region="华南"))
    shop.source.owners.add(owner)
    target = f"metric-{Metric.objects.get(name='revenue').pk}"
    page = client.post(address(UnreadWord.objects.get(words="流水")), {"make": "synonym", "target": target})
    assert page.context["replay"].asked == 5
    assert page.context["replay"].readings == [("revenue", 2), ("revenue · city: 广州市", 1)]
    assert not any(private in page.text for private in ("杭州", "张三丰", asker.username))
    assert draft_definitions(shop.source).metric["revenue"].names[-1] == "流水"
    assert not UnreadWord.objects.filter(words="流水").exists()


def test_a_word_becomes_a_value_name_or_a_term(shop, admin_client):
    def teach(words, **form):
        word, _is_new = UnreadWord.objects.get_or_create(source=shop.source, words=words)
        return admin_client.post(address(word), form).text

    assert "has no value 广周" in teach("羊城", make="value", dimension="city", values="广周")
    assert "needs its dimension" in teach("羊城", make="term", values="广州市")
    assert draft_definitions(shop.source) == shop.definitions
    teach("羊城", make="value", dimension="city", values="广州市")
    teach("网店", make="value", dimension="channel", values="2")
    teach("江南", make="term", dimension="city", values="上海市\r\n杭州市", definition="South of the river.")
    drafts = draft_definitions(shop.source)
    assert drafts.dimension["city"].values["广州市"] == ("羊城",)
    assert drafts.dimension["channel"].values[2] == ("online", "线上", "网店")
    assert drafts.term["江南"].where[0].values == ("上海市", "杭州市")


def test_the_catalog_shows_what_its_reader_can_ask_for(shop, client):
    client.force_login(user := shop.user("analysts"))
    assert [each["metric"].name for each in client.get("/metrics/?q=客单").context["metrics"]] == [
        "average_order_value"
    ]
    page = client.get("/metrics/shop/revenue/")
    assert all(text in page.text for text in ("after discounts", "finance", "2026-05-12", "Gross revenue"))
    assert len(page.context["examples"]) > 3
    assert {ask(user, example).status for example in page.context["examples"]} == {"answered"}

    client.force_login(shop.user())
    assert client.get("/metrics/").context["metrics"] == []
    assert client.get("/metrics/shop/revenue/").status_code == 404


@pytest.mark.one_database_is_enough
@pytest.mark.parametrize(("expires", "default"), [("2020-01-01", "gross"), ("2999-01-01", "net")])
def test_the_catalog_names_the_default_among_the_calibers_in_force(shop, client, expires, default):
    shop.load(BUNDLE.replace("      - name: net\n", f"      - name: net\n        expires: {expires}\n"))
    client.force_login(shop.user("analysts"))
    calibers = client.get("/metrics/shop/revenue/").context["calibers"]
    assert [each["listed"].caliber.name for each in calibers if each["is_default"]] == [default]
