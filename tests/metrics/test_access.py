"""Grants from the moment that they are saved, through the database and the admin."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.urls import reverse

from metadata.access.attributes import list_items
from metadata.access.grants import policy_for, set_attributes, visible_sources
from metadata.access.written import AccessEntry
from metadata.executor import run_query
from metadata.models import AccessGrant, AuditEntry
from metadata.problems import Refusal
from metadata.sources import add_source, get_source
from metrics.access import check_grants, grant_entries, save_grants
from metrics.definitions import Definitions
from metrics.drafts import save_drafts
from metrics.models import Dataset
from metrics.values import look_up
from tests.admin_pages import address, submit
from tests.shop import BUNDLE

DEFINITIONS = Definitions(
    source="shop",
    datasets=[
        {"name": "orders", "table": "orders", "key": ["id"]},
        {"name": "lines", "table": "lines", "joins": [{"to": "orders", "columns": {"order_id": "id"}}]},
    ],
)
BY_REGION = AccessEntry(group="sales", sql=True, tables="all", rows={"orders": "region IN :regions"})
SCHEMA = """
    CREATE TABLE orders (id INTEGER, region TEXT, seller TEXT, phone TEXT);
    INSERT INTO orders VALUES (1, 'east', 'ann', '13812345678'), (2, 'west', 'bo', NULL), (3, 'sales', 'ann', NULL);
    CREATE TABLE lines (order_id INTEGER);
    INSERT INTO lines VALUES (1), (2), (3);
    CREATE TABLE summary (total INTEGER);
"""


@pytest.fixture
def source(db, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.executescript(SCHEMA)
    source = add_source("shop", f"sqlite:///{tmp_path / 'shop.db'}")
    save_drafts(source, DEFINITIONS)
    return get_source("shop")


@pytest.fixture
def ann(db):
    user = User.objects.create_user("ann")
    user.groups.create(name="sales")
    return user


def seen(user, sql="SELECT order_id FROM lines ORDER BY 1"):
    return [row[0] for row in run_query(get_source("shop"), sql, user, purpose="query").rows]


def test_each_change_counts_at_once(source, ann):
    assert not visible_sources(ann)
    save_grants(source, DEFINITIONS, [BY_REGION])
    assert list(visible_sources(ann)) == [source]
    assert seen(ann) == []
    set_attributes(ann, {"regions": "east"})
    assert seen(ann) == [1]
    set_attributes(ann, {"regions": ["east", "west"]})
    assert seen(ann) == [1, 2]
    save_grants(source, DEFINITIONS, [BY_REGION.model_copy(update={"rows": {"orders": "id = 3"}})])
    assert seen(ann) == [3]
    ann.groups.clear()
    with pytest.raises(Refusal, match="Ask a data owner"):
        seen(ann)


@pytest.mark.parametrize(("rule", "rows"), [("seller = :username", [1, 3]), ("region IN :user_groups", [3])])
def test_my_own_rows(source, ann, rule, rows):
    save_grants(source, DEFINITIONS, [AccessEntry(group="sales", sql=True, tables="all", rows={"orders": rule})])
    assert seen(ann) == rows
    with pytest.raises(Refusal, match="built in"):
        set_attributes(ann, {"username": "bo"})


def test_later_definitions_do_not_widen_a_grant(source, ann):
    save_grants(source, DEFINITIONS, [BY_REGION])
    set_attributes(ann, {"regions": "west"})
    save_drafts(source, Definitions(source="shop"))
    assert seen(ann) == [2]


def test_a_sensitive_column_is_masked_for_all_but_superusers(source, ann, admin_user):
    save_grants(source, DEFINITIONS, [AccessEntry(group="sales", sql=True, tables="all")])
    sql = "SELECT phone FROM orders WHERE id = 1"
    assert (seen(ann, sql), seen(admin_user, sql)) == (["****5678"], ["13812345678"])
    admin_user.is_active = False
    assert not policy_for(admin_user, source).can_read("orders")


def test_saving_is_repeatable_and_all_or_nothing(source):
    assert save_grants(source, DEFINITIONS, [BY_REGION])
    assert not save_grants(source, DEFINITIONS, [BY_REGION])
    faulty = [AccessEntry(group="new", tables="all"), AccessEntry(group="other", tables=["nothing"])]
    with pytest.raises(Refusal):
        save_grants(source, DEFINITIONS, faulty)
    assert grant_entries(source) == (BY_REGION,)
    assert [problem.path for problem in check_grants(source, DEFINITIONS, faulty)] == [("access", 1, "tables", 0)]
    assert save_grants(source, DEFINITIONS, [])
    assert grant_entries(source) == ()


def test_the_admin_shows_what_a_grant_limits(source, admin_client):
    form = {"source": source.pk, "group": Group.objects.create(name="g").pk, "tables": "all\nsummary"}
    add = reverse("admin:metadata_accessgrant_add")
    assert "Did you mean region?" in admin_client.post(add, form | {"rows": "orders: regio = 1"}).text
    assert not AccessGrant.objects.exists()

    page = admin_client.post(add, form | {"rows": "orders: id > 0\r\n AND region = :region"}, follow=True).text
    assert "Limits the rows of: lines, orders." in page
    assert "Shows every row of: summary." in page
    row = AccessGrant.objects.get()
    assert row.entry.rows == {"orders": "id > 0\nAND region = :region"}
    page = admin_client.get(reverse("admin:metadata_accessgrant_change", args=[row.pk])).text
    assert "orders: id &gt; 0\n AND region = :region" in page
    assert admin_client.get(reverse("admin:metadata_accessgrant_history", args=[row.pk])).status_code == 200


def test_an_owner_reaches_only_the_grants_of_their_own_sources(source, client):
    save_grants(source, DEFINITIONS, [BY_REGION])
    owner = User.objects.create_user("owner", is_staff=True)
    owner.user_permissions.set(Permission.objects.filter(codename__in=["view_accessgrant", "add_accessgrant"]))
    client.force_login(owner)
    row = AccessGrant.objects.get()
    change, add = reverse("admin:metadata_accessgrant_change", args=[row.pk]), reverse("admin:metadata_accessgrant_add")
    form = {"source": source.pk, "group": row.group_id, "tables": "all"}
    assert client.get(change).status_code == 302
    client.post(add, form)
    assert AccessGrant.objects.count() == 1
    source.owners.add(owner)
    assert "Limits the rows of" in client.get(change).text
    client.post(add, form)
    assert AccessGrant.objects.count() == 2


def test_an_owner_cannot_widen_their_own_access(source, ann, client):
    save_grants(source, DEFINITIONS, [BY_REGION])
    User.objects.filter(pk=ann.pk).update(is_staff=True)
    ann.user_permissions.set(Permission.objects.filter(content_type__model="accessgrant"))
    source.owners.add(ann)
    client.force_login(ann)
    row, other = AccessGrant.objects.get(), Group.objects.create(name="other")
    change, add = reverse("admin:metadata_accessgrant_change", args=[row.pk]), reverse("admin:metadata_accessgrant_add")
    form = {"source": source.pk, "group": row.group_id, "tables": "all"}
    assert client.post(change, form).status_code == 403
    client.post(add, form)
    client.post(add, form | {"group": other.pk})
    assert grant_entries(source) == (BY_REGION, AccessEntry(group="other", tables="all"))


@pytest.mark.parametrize(
    "typed", ["east,west", "east， west,", '["east","west"]', "['east', 'west']", "[east，west]", '"east", “west”']
)
def test_a_list_is_read_however_it_is_typed(source, ann, typed):
    save_grants(source, DEFINITIONS, [BY_REGION])
    set_attributes(ann, {"regions": typed})
    assert seen(ann) == [1, 2]


def test_values_in_a_list_are_kept_whole():
    values = ["a, b", "Xi'an", 'say "x"', "𠮷野家", "[VIP]", "007", "a\\b"]
    assert list_items(json.dumps(values)) == values
    assert list_items("Xi'an, a: b #c") == ["Xi'an", "a: b #c"]


@pytest.mark.parametrize("typed", ['["east"', '["east" "west"]', "['east]", "[[east]]", "[east],[west]"])
def test_a_malformed_list_is_refused_when_it_is_set(ann, typed):
    with pytest.raises(Refusal, match="regions is not a well-formed list"):
        set_attributes(ann, {"regions": typed})
    assert not ann.attributes.exists()


@pytest.mark.parametrize(
    ("rule", "typed", "reason"), [("IN", '"east', "not a well-formed list"), ("=", '["east", "west"]', "has several")]
)
def test_an_attribute_that_its_rule_cannot_use_says_why(source, ann, rule, typed, reason):
    save_grants(source, DEFINITIONS, [BY_REGION.model_copy(update={"rows": {"orders": f"region {rule} :regions"}})])
    set_attributes(ann, {"regions": typed})
    result = run_query(source, "SELECT id FROM orders", ann, purpose="query")
    assert not result.rows
    assert reason in " ".join(result.notes)
    set_attributes(ann, {"regions": ["east"]})
    assert seen(ann) == [1]


@pytest.mark.parametrize(("rows", "is_limited"), [({"orders": "id = 1"}, True), ({}, False)])
def test_free_sql_says_when_a_rule_limited_it(source, ann, rows, is_limited):
    save_grants(source, DEFINITIONS, [BY_REGION.model_copy(update={"rows": rows})])
    notes = run_query(source, "SELECT COUNT(*) FROM lines", ann, purpose="query").notes
    assert ("only the rows that your access allows" in " ".join(notes)) is is_limited


@pytest.mark.parametrize(("bundle_zone", "values"), [(None, ["east"]), ("Etc/GMT+12", ["west"])])
def test_rules_and_values_read_days_in_the_sources_zone_unless_the_bundle_names_one(
    make_source, ann, admin_user, bundle_zone, values
):
    zone = ZoneInfo("Etc/GMT-14")
    midnight = int(datetime.combine(datetime.now(zone).date() + timedelta(days=1), time(), zone).timestamp())
    source = make_source(
        "CREATE TABLE staff (id INTEGER, region TEXT, dt INTEGER);"
        f"INSERT INTO staff VALUES (1, 'east', {midnight - 1}), (1, 'west', {midnight})",
        time_zone=zone.key,
    )
    definitions = Definitions(
        source="shop",
        time_zone=bundle_zone,
        datasets=[{"name": "staff", "table": "staff", "key": ["id"], "snapshot": "dt"}],
        dimensions=[
            {"name": "day", "dataset": "staff", "sql": "dt", "type": "time", "stored_as": "epoch_s", "names": ["day"]},
            {"name": "region", "dataset": "staff", "sql": "region", "names": ["region"]},
        ],
    )
    save_grants(source, definitions, [BY_REGION.model_copy(update={"rows": {"staff": "region IN :regions"}})])
    set_attributes(ann, {"regions": values})
    assert seen(ann, "SELECT DISTINCT id FROM staff") == [1]
    assert look_up(source, definitions, admin_user, "region", ["east", "west"]) == values


def test_an_owner_is_told_which_grants_a_changed_dataset_has_outdated(shop, shop_owner):
    warning, grants = "until they are saved again: regional.", reverse("admin:metadata_accessgrant_changelist")
    assert "saved again" not in shop.load(BUNDLE.partition("access:")[0]) + shop_owner.get(grants).text

    saved = submit(shop_owner, address(Dataset.objects.get(name="orders")), filter="is_deleted < 1")
    assert warning in shop_owner.get(saved.url).text
    assert warning in shop_owner.get(grants).text
    submit(shop_owner, address(AccessGrant.objects.get(group__name="regional")))
    assert warning not in shop_owner.get(grants).text
    assert warning in shop.load(BUNDLE.partition("access:")[0])


@pytest.mark.parametrize(
    ("limits", "is_quoted"),
    [({}, True), ({"rows": {"lines": "order_id > 0"}}, False), ({"tables": ("orders",)}, False)],
)
def test_the_engines_words_reach_only_those_who_see_all_that_it_read(
    source, ann, admin_user, client, limits, is_quoted
):
    save_grants(
        source, DEFINITIONS, [AccessEntry.model_validate({"group": "sales", "sql": True, "tables": "all"} | limits)]
    )
    sql = "SELECT SUM(9223372036854775807 - order_id) FROM lines"
    with pytest.raises(Refusal) as refused:
        seen(ann, sql)
    assert ("integer overflow" in str(refused.value)) is is_quoted

    with pytest.raises(Refusal, match="integer overflow"):
        seen(admin_user, sql)
    ann.user_permissions.add(Permission.objects.get(codename="view_auditentry"))
    source.owners.add(ann)
    client.force_login(ann)
    page = client.get(address(AuditEntry.objects.first())).text
    assert ("integer overflow" in page, "9223372036854775807" in page) == (is_quoted, is_quoted)
