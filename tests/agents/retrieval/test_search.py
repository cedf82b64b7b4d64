import pytest
from django.contrib.auth.models import User

from agents.retrieval import Kind, search
from askdata.models import ApiToken
from metadata.models import CatalogColumn
from metadata.sources import refresh
from tests.shop import BUNDLE
from tests.sources import run_script

SCHOOL = """
CREATE TABLE Pupils (id INTEGER PRIMARY KEY, HomeTown TEXT, zipcode TEXT);
CREATE TABLE lessons (id INTEGER PRIMARY KEY, room_name TEXT);
CREATE TABLE t_x (a INTEGER REFERENCES Pupils, b INTEGER REFERENCES lessons);
CREATE TABLE 门店销售 (实收金额 REAL, 支付方式 TEXT);
CREATE TABLE busroutes (id INTEGER, c1 TEXT);
INSERT INTO 门店销售 VALUES (1, '云闪付'), (2, '云闪付');
"""


def found(user, text, kind=Kind.TABLE, source=None):
    return [hit.name for hit in search(user, source, text, kinds=[kind])]


@pytest.fixture
def root(db):
    return User.objects.create_superuser("root")


def test_a_source_with_no_bundle_is_searched_by_names_values_and_joins(make_source, root):
    make_source(SCHOOL, "school")
    firsts = {
        "which home towns": "Pupils",
        "zip codes": "Pupils",
        "roomname": "lessons",
        "longest route": "busroutes",
        "各門店實收多少": "门店销售",
        "云闪付": "门店销售",
    }
    assert {text: found(root, text)[0] for text in firsts} == firsts
    assert found(root, "each pupil's lessons")[2:] == ["t_x"]
    assert found(root, "what is it?") == found(root, "\ud800 💥") == []


def test_the_index_follows_descriptions_schema_and_values(make_source, root):
    source = make_source(SCHOOL, "school")
    assert found(root, "司机") == found(root, "night") == []
    column = CatalogColumn.objects.get(name="c1")
    column.description = "司机姓名"
    column.save()
    assert found(root, "司机") == ["busroutes"]
    run_script(source.address, "INSERT INTO busroutes VALUES (1, 'night'), (2, 'night')")
    refresh(source)
    assert found(root, "night") == ["busroutes"]
    run_script(source.address, "ALTER TABLE busroutes RENAME TO lines")
    refresh(source)
    assert found(root, "night") == ["lines"]


def test_definitions_lead_to_tables_and_calibers(shop):
    user = shop.user("analysts")
    assert found(user, "销售额")[0] == "order_lines"
    assert found(user, "魔都")[0] == found(user, "Lakeside")[0] == found(user, "大店")[0] == "stores"
    assert set(found(user, "金卡 in East")[:3]) == {"customers", "stores", "orders"}
    assert found(user, "折前销售额", Kind.CALIBER)[:2] == ["revenue:gross", "revenue:net"]
    assert found(user, "before discounts", Kind.CALIBER)[0] == "revenue:gross"


def test_nothing_hidden_is_found_or_counts(shop):
    east, analyst = shop.user("regional", region="华东"), shop.user("analysts")
    assert found(analyst, "cost")[0] == "products"
    assert found(analyst, "Lakeside")[0] == found(east, "外滩店")[0] == "stores"
    assert found(east, "cost") == found(east, "Lakeside") == []
    assert found(shop.user(), "stores") == []


def test_a_denied_table_is_neither_a_neighbour_nor_a_bridge(shop):
    shop.load(BUNDLE + "  - {group: few, tables: [stores, customers]}\n")
    user = shop.user("few")
    assert found(user, "门店 city orders") == ["stores"]
    assert found(user, "revenue 门店数", Kind.CALIBER) == ["store_count:open"]


def test_the_endpoint(shop, make_source, client):
    make_source(SCHOOL, "school")

    def get(user, **query):
        return client.get("/api/v1/tables", query, headers={"Authorization": f"Bearer {ApiToken.issue(user)}"})

    root, analyst = shop.user(is_superuser=True), shop.user("analysts")
    results = get(root, q="pupils products").json()["results"]
    assert {(each["source"], each["table"]) for each in results} > {("school", "Pupils"), ("shop", "products")}
    assert {each["source"] for each in get(root, q="pupils products", source="shop").json()["results"]} == {"shop"}
    assert get(root, q="pupils products", limit=2).json()["results"] == results[:2]
    assert get(analyst, q="pupils").json() == {"results": []}
    assert get(analyst, q="pupils", source="school").status_code == 404
    for bad in ({}, {"q": "a", "limit": 0}, {"q": "a" * 3000}):
        assert get(root, **bad).status_code in (400, 413)
