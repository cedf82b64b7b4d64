from datetime import date

from django.urls import reverse

from metadata.catalog import Engine
from metrics.conflicts import find_conflicts
from metrics.drafts import draft_definitions
from metrics.models import Caliber, Dimension, Metric
from tests.admin_pages import address, submit
from tests.shop import BUNDLE, TODAY


def previewed(client, **edits):
    net = Caliber.objects.get(name="net")
    form = client.get(address(net)).context["adminform"].form
    data = {field.html_name: field.value() for field in form if field.value() not in (None, False)}
    return client.post(reverse("admin:metrics_caliber_preview", args=[net.pk]), data | edits).context["preview"]


def test_the_preview_checks_and_computes_under_the_editors_access(shop, shop_owner):
    [(label, problem)] = previewed(shop_owner, aggregate="SUM(quantty)").problems
    assert (label, "Did you mean quantity?" in problem) == ("Aggregate", True)

    ungranted = previewed(shop_owner, aggregate="SUM(quantity)")
    assert (ungranted.figures, "quantity" in ungranted.sql) == (None, True)

    shop_owner.force_login(user := shop.user("data_owner", "regional", region="华南"))
    shop.source.owners.add(user)
    assert previewed(shop_owner, aggregate="SUM(quantity)").figures.rows == ((13,),)
    assert previewed(shop_owner, aggregate="SUM(products.cost * quantity)").figures is None
    assert draft_definitions(shop.source) == shop.definitions


def test_a_changed_caliber_needs_a_reason_on_either_page(shop, shop_owner):
    net = Caliber.objects.get(name="net")
    assert "Say why" in submit(shop_owner, address(net), filter="").text
    assert "Say why" in submit(shop_owner, address(net.metric), calibers__0__filter="").text
    submit(shop_owner, address(net.metric), calibers__0__filter="", reason="Count them all")
    assert net.history.first().history_change_reason == "Count them all"


def test_a_new_caliber_leads_to_its_effect(shop, admin_client):
    page, metric = reverse("admin:metrics_caliber_add"), Metric.objects.get(name="store_count")
    assert 'name="_effect"' in admin_client.get(page).text
    fields = {"name": "large", "level": "department_standard", "aggregate": "COUNT(*)", "filter": "area > 100"}
    saved = submit(admin_client, page, metric=metric.pk, dataset_name="stores", _effect="1", **fields)
    [total] = admin_client.get(saved.url).context["view"].total.rows
    assert (total["old"], total["new"]) == ("4", "2")


def test_two_owners_do_not_overwrite_each_other_unnoticed(shop, shop_owner):
    net = Caliber.objects.get(name="net")
    opened = {row: shop_owner.get(address(row)).context["adminform"].form["seen"].value() for row in (net, net.metric)}
    submit(shop_owner, address(net), definition="Theirs.", reason="First")

    late = submit(shop_owner, address(net.metric), calibers__0__definition="Mine.", reason="r", seen=opened[net.metric])
    assert "Definition now says: Theirs." in late.text
    late = submit(shop_owner, address(net), definition="Mine.", reason="Second", seen=opened[net])
    assert f"{shop_owner.user} saved this while you were editing" in late.text
    assert Caliber.objects.get(pk=net.pk).definition == "Theirs."

    submit(
        shop_owner, address(net), definition="Mine.", reason="r", seen=late.context["adminform"].form["seen"].value()
    )
    assert Caliber.objects.get(pk=net.pk).definition == "Mine."


def test_an_owner_of_a_metric_has_that_metric_alone_and_a_lead_has_all(shop, client):
    def listed(model):
        return len(client.get(reverse(f"admin:metrics_{model}_changelist")).context["cl"].result_list)

    client.force_login(user := shop.user("data_owner"))
    (revenue := Metric.objects.get(name="revenue")).owners.add(user)
    assert [listed(model) for model in ("metric", "caliber", "dimension")] == [1, 2, 0]
    for row in (Caliber.objects.get(name="paid"), Dimension.objects.first()):
        assert client.get(address(row)).status_code == 302
        assert client.get(address(row, "history")).status_code == 403
    assert client.post(address(revenue, "delete"), {"post": "yes"}).status_code == 403
    submit(client, address(revenue), name="other", unit="USD", owners=[])
    revenue.refresh_from_db()
    assert (revenue.name, revenue.unit, list(revenue.owners.all())) == ("revenue", "USD", [user])

    client.force_login(shop.user("lead"))
    assert [listed(model) for model in ("metric", "caliber", "dimension")] == [5, 7, 10]
    assert not client.get(reverse("admin:metadata_accessgrant_changelist")).context["cl"].result_list


TWINS = """\
  - name: takings
    names: [takings, Store]
    calibers:
      - {name: same, level: company_standard, dataset: order_lines, time: order_date,
         aggregate: "sum( (Quantity*order_lines.price) - discount)", filter: "'paid' = orders.status"}
      - {name: other, level: temporary, expires: 2026-06-01, dataset: order_lines, time: order_date,
         aggregate: SUM(discount - price * quantity), filter: orders.status = 'paid'}
      - {name: lapsed, level: temporary, expires: 2026-01-01, dataset: stores, aggregate: COUNT(1)}

terms:"""


def test_the_three_kinds_of_conflict(shop, shop_owner):
    def found(today):
        conflicts = find_conflicts(draft_definitions(shop.source), Engine.SQLITE, today)
        return [(conflict.kind, [party.name for party in conflict.parties]) for conflict in conflicts]

    assert found(TODAY) == [("tie", ["paying", "ordering"])]
    shop.load(BUNDLE.replace("\nterms:", TWINS), publish=False)
    assert found(TODAY)[1:] == [("name", ["takings", "store"]), ("expression", ["net", "same"])]
    assert ("expression", ["open", "lapsed"]) in found(date(2025, 1, 1))
    assert address(Caliber.objects.get(name="same")) in shop_owner.get(reverse("conflicts")).text
