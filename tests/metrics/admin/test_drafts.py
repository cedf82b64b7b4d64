from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from metadata.snapshots import sync
from metrics.admin.fields import LinesField, PairsField, ValueListsField, ValuesField
from metrics.drafts import draft_definitions
from metrics.health import refresh
from metrics.models import Calendar, Caliber, Dataset, Dimension, Metric, NamedPeriod, Term
from tests.admin_pages import address, submit
from tests.shop import BUNDLE

MODELS = [Calendar, Caliber, Dataset, Dimension, Metric, NamedPeriod, Term]


def page(model, name):
    return reverse(f"admin:metrics_{model._meta.model_name}_{name}")


def errors(response):
    assert response.status_code == 200, "the form was saved"
    forms = [response.context["adminform"].form]
    forms += [form for inline in response.context["inline_admin_formsets"] for form in inline.formset.forms]
    return {form.add_prefix(name): " ".join(said) for form in forms for name, said in form.errors.items()}


def test_saving_a_page_unedited_changes_nothing(shop, shop_owner):
    rows = [model.objects.first() for model in MODELS] + [Dimension.objects.get(name="channel")]
    for row in rows:
        assert submit(shop_owner, address(row)).url == page(type(row), "changelist")
    assert draft_definitions(shop.source).model_dump_json() == shop.definitions.model_dump_json()


def test_only_a_sources_owner_reaches_its_pages(shop, shop_owner):
    rows = [model.objects.first() for model in MODELS]
    private = [address(row, name) for row in rows for name in ("change", "history", "delete")]
    private += [f"{address(row, 'history')}{row.history.first().pk}/" for row in rows]
    assert {shop_owner.get(url).status_code for url in private} == {200}

    shop_owner.force_login(shop.user("data_owner"))
    assert [url for url in private if shop_owner.get(url).status_code == 200] == []
    for model in MODELS:
        assert shop_owner.get(page(model, "changelist")).context["cl"].result_count == 0
    assert "You own no source" in shop_owner.post(page(Term, "add") + "?of=shop", {"names": "x"}).text

    shop_owner.force_login(shop.user("business_user"))
    assert {shop_owner.get(page(model, "changelist")).status_code for model in MODELS} <= {302, 403}


def test_an_edit_is_kept_with_its_author(shop, shop_owner):
    channel = Dimension.objects.get(name="channel")
    submit(shop_owner, address(channel), names="渠道\r\n\r\n route ", values='1 ＝ 到店，walk-in\n007 = "a, b"')
    saved = draft_definitions(shop.source).dimension["channel"]
    assert (saved.names, saved.values) == (("渠道", "route"), {1: ("到店", "walk-in"), "007": ("a, b",)})
    assert channel.history.first().history_user == shop_owner.user
    assert "渠道 | route" in shop_owner.get(address(channel, "history")).text


def test_a_metric_is_added_with_its_caliber(shop, shop_owner):
    caliber = {"calibers__0__name": "all", "calibers__0__dataset": "order_lines"}
    refused = submit(shop_owner, page(Metric, "add"), name="units", calibers__0__aggregate="SUM(qty)", **caliber)
    assert "no column named qty" in errors(refused)["calibers-0-aggregate"]
    assert "calibers-0-name" in errors(submit(shop_owner, page(Metric, "add"), name="units"))
    submit(shop_owner, page(Metric, "add"), name="units", calibers__0__aggregate="SUM(quantity)", **caliber)
    assert draft_definitions(shop.source).metrics[-1].calibers[0].aggregate == "SUM(quantity)"


FAULTY_EDITS = [
    (Caliber, "net", {"aggregate": "SUM(price), SUM(quantity)"}, "aggregate", "not a single SQL expression"),
    (Caliber, "net", {"filter": "orders.state = 1"}, "filter", "Did you mean status?"),
    (Caliber, "net", {"level": "temporary"}, "expires", "needs expires"),
    (Caliber, "net", {"name": "gross"}, "__all__", "defined more than once"),
    (Metric, "revenue", {"name": "turnover"}, "__all__", "would break caliber average order value › standard"),
    (Metric, "store_count", {"name": "revenue"}, "name", "defined more than once"),
    (Dataset, "stores", {"key": "name"}, "__all__", "would break join orders › stores"),
    (Dataset, "orders", {"joins__0__columns": "store_id"}, "joins-0-columns", "equals sign"),
    (Dataset, "orders", {"joins__0__columns": "shop = id"}, "joins-0-columns", "no column named shop"),
    (Dataset, "order_lines", {"joins__0__DELETE": "on"}, "__all__", "would break caliber revenue › net"),
    (Dataset, "orders", {"valid": "ordered_at"}, "valid", "exactly two"),
    (Dataset, "orders", {"partition_column": "ordered_at"}, "partition_follows", "is missing"),
    (Dimension, "channel", {"names": "渠道，通路"}, "names", "a line of its own"),
    (Dimension, "channel", {"values": '1 = a\n"1" = b'}, "values", "more than one line"),
]


def test_a_faulty_edit_is_refused_on_its_field(shop, shop_owner):
    for model, name, edits, field, said in FAULTY_EDITS:
        assert said in errors(submit(shop_owner, address(model.objects.get(name=name)), **edits))[field], edits
    assert draft_definitions(shop.source) == shop.definitions


def test_an_earlier_version_can_be_brought_back(shop, shop_owner):
    net = Caliber.objects.get(name="net")
    first = net.history.get()
    submit(shop_owner, address(net), aggregate="SUM(price)", reason="A trial")
    assert draft_definitions(shop.source) != shop.definitions
    submit(shop_owner, f"{address(net, 'history')}{first.pk}/")
    assert draft_definitions(shop.source) == shop.definitions

    shop_owner.user.groups.clear()
    shop_owner.user.user_permissions.add(Permission.objects.get(codename="view_caliber"))
    assert submit(shop_owner, f"{address(net, 'history')}{first.pk}/").status_code == 403


def test_what_is_in_use_cannot_be_deleted(shop, shop_owner):
    for row in (Dimension.objects.get(name="floor_area"), Caliber.objects.get(name="open")):
        assert shop_owner.post(address(row, "delete"), {"post": "yes"}).context["protected"]
    shop_owner.post(address(Dimension.objects.get(name="city"), "delete"), {"post": "yes"})
    assert shop.definitions.dimension.keys() - draft_definitions(shop.source).dimension.keys() == {"city"}


def test_an_owner_of_several_sources_says_which_one(shop, shop_owner, make_source):
    make_source(name="other", owners=[shop_owner.user])
    assert 'href="?of=other"' in shop_owner.get(page(Term, "add")).text
    submit(shop_owner, page(Term, "add") + "?of=other", names="new")
    assert Term.objects.last().source.name == "other"
    refused = submit(shop_owner, page(Caliber, "add") + "?of=other", metric=Metric.objects.first().pk, name="x")
    assert "metric" in errors(refused)


def broken(client):
    found = client.get(page(Caliber, "changelist") + "?status=broken").context["cl"].result_list
    return {caliber.name for caliber in found}


def test_a_schema_change_flags_the_calibers_that_it_breaks(shop, shop_owner):
    assert broken(shop_owner) == set()
    shop.run("ALTER TABLE order_lines RENAME discount TO rebate")
    sync(shop.source)
    assert broken(shop_owner) == {"net"}  # the formula can still use the other caliber
    shop.run("ALTER TABLE orders DROP is_deleted")
    sync(shop.source)
    assert broken(shop_owner) == {"net", "gross", "paid", "standard", "paying", "ordering"}

    # One repair does not wait for the others.
    assert submit(shop_owner, address(Dataset.objects.get(name="orders")), filter="").status_code == 302
    assert broken(shop_owner) == {"net"}


def test_a_failed_key_flags_the_calibers_on_it(shop, shop_owner):
    shop.run("INSERT INTO stores SELECT * FROM stores")
    refresh(shop.source, shop.definitions)
    assert broken(shop_owner) == {"open"}
    assert "This query finds the rows: SELECT" in shop_owner.get(address(Dataset.objects.get(name="stores"))).text
    assert "A key is checked when" in shop_owner.get(page(Dataset, "add")).text


def test_names_can_be_searched_in_chinese(shop_owner):
    assert [str(row) for row in shop_owner.get(page(Metric, "changelist") + "?q=客单").context["cl"].result_list] == [
        "average order value"
    ]


def test_a_list_runs_as_many_queries_for_more_rows(shop, shop_owner):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for model in (Metric, Caliber):
                shop_owner.get(page(model, "changelist"))
        return len(captured)

    queries()  # the first request fills caches
    few = queries()
    more = "".join(
        f"  - {{name: m{n}, calibers: [{{name: c, level: company_standard, formula: revenue}}]}}\n" for n in range(9)
    )
    shop.load(BUNDLE.replace("metrics:\n", "metrics:\n" + more), publish=False)
    assert queries() == few


TEXTS = st.text(st.sampled_from('a1 0."\\=＝,，、\n\r\t华\u2028'), max_size=5) | st.sampled_from(["true", "1.5"])
VALUES = TEXTS | st.integers() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False)


@settings(max_examples=200)
@given(TEXTS, TEXTS, VALUES)
def test_lines_read_back_as_they_were_written(text, other, value):
    cases = {LinesField: [text, other], ValuesField: [value], PairsField: [[text, other]]}
    for kind, items in (cases | {ValueListsField: [[value, [text, other]]]}).items():
        assert repr(kind().clean(kind().prepare_value(items))) == repr(items)
