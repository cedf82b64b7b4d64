"""Each case is one edit to the shop's bundle."""

import sqlite3
from contextlib import closing

import pytest

from metadata.catalog import Catalog, Column, Dropped, Engine, Kind, Table
from metrics.bundle.reading import read_bundle
from metrics.validation import validate
from tests.shop import BUNDLE, DATA

STORES = "{name: stores, table: stores, key: [id]}"
TO_STORES = "{to: stores, columns: {store_id: id}}"
STORE_COUNT = "dataset: stores, aggregate: COUNT(*)"
FORMULA = "formula: revenue / order_count"
GROSS = "aggregate: SUM(price * quantity)\n"


@pytest.fixture(scope="module")
def catalog():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(DATA)
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master")]
        columns = {
            name: list(database.execute("SELECT name, type FROM pragma_table_info(?)", [name])) for name in names
        }
    tables = (Table(name, tuple(Column(c, Kind(kind.lower())) for c, kind in columns[name])) for name in names)
    return Catalog(Engine.SQLITE, tuple(tables), dropped=(Dropped("stores", "code", "2026-05-01", "id"),))


def problems(catalog, old, new):
    assert old in BUNDLE
    bundle, _root = read_bundle(BUNDLE.replace(old, new, 1).encode(), lambda bundle: [])
    return [str(problem) for problem in validate(bundle.definitions, catalog)]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (STORES, STORES + "\n  - {name: Stores, table: stores}", "Stores is defined more than once"),
        ("name: gross", "name: net", "net is defined more than once"),
        ("{name: product,", "{name: city,", "city is defined more than once"),
        ("terms:", "terms:\n  - {names: [large stores]}", "large stores is defined more than once"),
        ("table: products", "table: product", "no table named product. Did you mean products?"),
        ("key: [order_id, product_id]", "key: [order_id, productid]", "Did you mean product_id"),
        ("key: [order_id, product_id]", "key: [order_id, ORDER_ID]", "names a column twice"),
        (STORES, "{name: stores, table: stores, key: [id], latest_by: code}", "dropped on 2026-05-01; id replaces it"),
        (STORES, "{name: stores, table: stores, key: [id], latest_by: id}", "The key must leave out id"),
        (STORES, "{name: stores, table: stores}", "stores has no key"),
        (STORES, STORES + "\n  - {name: x, table: stores, latest_by: area}", "needs a key"),
        (STORES, STORES + "\n  - {name: x, table: stores, snapshot: area, valid: [name, city]}", "not both"),
        (STORES, STORES + "\n  - {name: x, table: stores, valid: [name, name]}", "two different columns"),
        (TO_STORES, "{to: store, columns: {store_id: id}}", "no dataset named store. Did you mean stores?"),
        (TO_STORES, "{to: stores, columns: {store_id: area}}", "must match its whole key (id)"),
        (TO_STORES, "{to: stores, columns: {shop_id: id}}", "orders has no column named shop_id"),
        (TO_STORES, "{to: stores, columns: {store_id: id}, as_of: order_date}", "no validity columns"),
        (TO_STORES, TO_STORES + "\n      - {to: orders, columns: {id: id}}", "cannot join to itself"),
        (TO_STORES, TO_STORES + "\n      - {to: stores, columns: {channel: id}}", "lead from orders to stores"),
        (
            "table: products, key: [id]",
            "table: products, key: [id], joins: [{to: stores, columns: {cost: id}}]",
            "lead from order_lines to stores",
        ),
        ("filter: is_deleted = 0", "partition: {column: ordered_at, follows: city}", "city is not a time dimension"),
        ("sql: city,", "sql: city, stored_as: yyyyMM,", "Only a time dimension takes stored_as"),
        ("sql: city,", "sql: city, also: {stores: name},", "the dimension's own dataset"),
        ("sql: city,", "sql: city, also: {order: status},", "Did you mean orders"),
        ("type: time,", "type: time, values: {a: [b]},", "no value names"),
        ("level: department_standard", "level: temporary", "needs expires"),
        (FORMULA, FORMULA + ", aggregate: COUNT(*)", "an aggregate or a formula"),
        (", " + FORMULA, "", "an aggregate or a formula"),
        (FORMULA, FORMULA + ", filter: id > 1", "A formula takes no filter"),
        (FORMULA, "formula: revenue / average_order_value", "depend on one another"),
        (STORE_COUNT, "aggregate: COUNT(*)", "needs a dataset"),
        (STORE_COUNT, STORE_COUNT + ", time: order_date", "No join leads from stores to the dimension order_date"),
        (STORE_COUNT, STORE_COUNT + ", time: order_dat", "Did you mean order_date"),
        (STORE_COUNT, STORE_COUNT + ", over_time: last", "over_time needs a time dimension"),
        (GROSS, GROSS + "        to_date: year\n        trailing_days: 7\n", "cannot be used together"),
        (GROSS, "aggregate: SUM(price); DROP TABLE orders\n", "not a single SQL expression"),
        (GROSS, "aggregate: SUM(*)\n", "SUM takes one argument"),
        (GROSS, "aggregate: COUNT(DISTINCT)\n", "COUNT takes one argument"),
        pytest.param(GROSS, f"aggregate: SUM(price{' + 1' * 1500})\n", "150 levels", id="long aggregate"),
        pytest.param(FORMULA, FORMULA + " + 1" * 1500, "150 levels", id="long formula"),
        (FORMULA, FORMULA + " * 1e", "not a formula"),
        ("dimension: floor_area", "dimension: floor_aera", "Did you mean floor_area"),
        ("values: [100]", "values: [100, 200]", "exactly one value"),
        ("values: [100]", "values: [large]", "large"),
        ("floor_area, op: gte, values: [100]", "city, op: in, values: [魔都]", "a name for the stored value 上海市"),
        ("op: gte", "op: contains", "cannot be compared"),
        ("Asia/Shanghai", "Asia/Shanghi", "Did you mean Asia/Shanghai"),
        ("[2025-03-10, 2025-03-20]", "[2025-03-20, 2025-03-10]", "end before they start"),
        ("{2025: [2025", "{2020: [2025", "lie in another year"),
    ],
)
def test_one_fault_gives_one_problem(catalog, old, new, said):
    [problem] = problems(catalog, old, new)
    assert said in problem


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (STORES, "{name: stores, table: STORES, key: [ID]}"),
        (STORES, STORES + "\n  - {name: pickup_stores, table: stores}"),
        (TO_STORES, "{to: stores, columns: {store_id: id, status: city}}"),
        ("- {to: products,", "- {to: stores, columns: {price: id}}\n      - {to: products,"),  # shorter, not tied
        ("level: department_standard", "level: temporary\n        expires: 2020-01-01"),
        (FORMULA, FORMULA + ", default_period: last month, additive: true"),
        (GROSS, GROSS + "        to_date: year\n"),
        pytest.param(GROSS, f"aggregate: SUM(price{' + 1' * 140})\n", id="long aggregate"),
        pytest.param(FORMULA, FORMULA + " + 1" * 140, id="long formula"),
        (FORMULA, FORMULA + " * 1E-3 * .5 * 2."),
        ("values: [100]", "values: [99.90]"),
        ("floor_area, op: gte, values: [100]", "city, op: in, values: [上海市, 杭州市]"),
        ("[2025-03-10, 2025-03-20]", "[2024-12-20, 2025-01-05]"),
    ],
)
def test_a_look_alike_passes(catalog, old, new):
    assert problems(catalog, old, new) == []


def test_sql_that_passed_is_judged_anew_when_its_dataset_changes(catalog):
    assert problems(catalog, STORES, STORES) == []
    for _again in range(2):
        found = problems(catalog, "      - {to: orders, columns: {order_id: id}}\n", "")
        assert any("no many-to-one joins that lead to orders" in problem for problem in found)
