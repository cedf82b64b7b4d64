import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metadata.models import CatalogColumn, Sensitivity
from metrics import values
from metrics.health import refresh
from metrics.models import ValueList
from metrics.packed import PackedValues
from metrics.values import dimension_values, look_up, visible_values
from tests.shop import BUNDLE


def held(shop):
    return dimension_values(shop.source, shop.definitions)


def test_publishing_reads_each_category_but_no_sensitive_one(shop):
    found = {name: list(listed) for name, listed in held(shop).by_dimension.items()}
    assert found["channel"] == [1, 2]  # 3 is only in a deleted order
    assert found["tier"] == ["gold", "silver"]
    assert found["phone"] == []
    assert held(shop).partial == {"phone"}
    assert not {"order_date", "floor_area"} & found.keys()


def test_expressions_and_other_datasets_are_read(empty_shop):
    dimension = "{name: label, dataset: products, sql: UPPER(name), also: {orders: \"status || '!'\"}}"
    empty_shop.load(BUNDLE.replace("dimensions:\n", f"dimensions:\n  - {dimension}\n"))
    assert set(held(empty_shop).by_dimension["label"]) == {
        "GREEN TEA",
        "OOLONG",
        "TEAPOT",
        "绿豆糕",
        "paid!",
        "cancelled!",
    }


def test_values_are_one_object_until_they_change(shop):
    first = held(shop)
    refresh(shop.source, shop.definitions)
    assert held(shop) is first
    shop.run("INSERT INTO stores VALUES (5, '新店', '成都市', '西南', 80)")
    refresh(shop.source, shop.definitions)
    assert "西南" in held(shop).by_dimension["region"]
    assert held(shop).version != first.version


def test_a_column_marked_sensitive_loses_its_values_at_once(shop):
    assert held(shop).by_dimension["tier"]
    stored = ValueList.objects.count()
    CatalogColumn.objects.filter(name="tier").update(sensitivity=Sensitivity.SENSITIVE)
    shop.source.revise()
    assert not held(shop).by_dimension["tier"]
    refresh(shop.source, shop.definitions)
    assert ValueList.objects.count() == stored - 1


def test_short_lists_stay_whole_when_there_are_too_many_values(empty_shop, monkeypatch):
    monkeypatch.setattr(values, "MAX_VALUES", 40)
    monkeypatch.setattr(values, "KEPT_OF_TOO_MANY", 30)
    rows = ", ".join(f"({number}, 'Blend {number}', '茶叶', 1)" for number in range(10, 60))
    empty_shop.run(f"INSERT INTO products VALUES {rows}")
    empty_shop.load()
    assert held(empty_shop).partial == {"product", "phone"}
    assert sum(map(len, held(empty_shop).by_dimension.values())) == 40


def test_a_list_that_cannot_be_read_is_kept_as_partial(shop):
    shop.run("ALTER TABLE stores RENAME city TO town")
    refresh(shop.source, shop.definitions)
    assert "city" in held(shop).partial
    assert "上海市" in held(shop).by_dimension["city"]


@pytest.mark.parametrize(
    ("dimension", "candidates", "found"),
    [
        ("product", ["green tea", "OOLONG", "Green", "%"], {"Green Tea", "Oolong"}),
        ("product", ["éclair", "x\0"], {"Éclair"}),
        ("channel", ["2", "two", 3], {2}),
        ("phone", ["13800000001"], set()),
        ("product", [], set()),
    ],
)
def test_look_up_finds_what_is_stored_now(shop, dimension, candidates, found):
    shop.run("INSERT INTO products VALUES (5, 'Éclair', '点心', 3)")
    assert set(look_up(shop.source, shop.definitions, shop.user("analysts"), dimension, candidates)) == found


def test_a_user_finds_only_the_values_in_their_own_rows(shop):
    source, definitions, east = shop.source, shop.definitions, shop.user("regional", region="华东")
    assert look_up(source, definitions, east, "city", ["上海市", "广州市"]) == ["上海市"]
    assert set(visible_values(source, definitions, east, "city", 10)) == {"上海市", "杭州市"}
    assert visible_values(source, definitions, shop.user("analysts"), "region", 1) == ["华东"]
    assert visible_values(source, definitions, shop.user(), "region", 10) == []
    assert visible_values(source, definitions, shop.user(is_superuser=True), "phone", 10) == []


@settings(max_examples=30)
@given(st.lists(st.one_of(st.text(), st.integers(), st.booleans(), st.floats(allow_nan=False))))
def test_packed_values_behave_as_the_list(items):
    packed = PackedValues(items)
    assert repr(list(packed)) == repr(items)
    assert (len(packed), packed[::-2]) == (len(items), items[::-2])


@pytest.mark.parametrize("text", ["strasse", "𠮷野", "1.5", "true", "k77", "", "nowhere"])
def test_a_search_of_packed_values_misses_none(text):
    items = [*(f"K{number}" for number in range(1000)), "Straße", "𠮷野家", 1.5, True]
    likely = list(PackedValues(items).likely_to_hold([text]))
    assert {each for each in items if text in str(each).casefold()} <= set(likely)
    assert len(likely) < 200 or not text
