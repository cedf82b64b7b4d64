"""The SQL that runs gives what the SQL that was written gives."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from metadata.access.policy import Policy
from metadata.access.resolve import resolve_grant
from metadata.access.written import AccessEntry
from metadata.catalog import Catalog, Column, Engine, Kind, Table
from metadata.guard import check
from metadata.problems import Refusal

COLUMNS = {
    "id": "integer",
    "shop_id": "integer",
    "qty": "integer",
    "price": "decimal",
    "sold_on": "date",
    "note": "text",
}
SALES = [
    (1, 1, 1, Decimal("10.00"), date(2024, 1, 31), "apple"),
    (2, 1, 3, Decimal("2.55"), date(2024, 2, 29), "x;y"),
    (3, 2, None, Decimal("7.10"), date(2024, 3, 3), "Xi'an"),
    (4, None, 5, None, date(2024, 12, 30), " 上海 "),
    (5, 9, 2, Decimal("0.05"), None, None),
]


def queries_for(engine):
    engines = []
    for line in Path(__file__).with_name("meaning.sql").read_text(encoding="utf-8").splitlines():
        if line.startswith("--"):
            engines = line.split()
        elif engine in engines or "all" in engines:
            yield line


@pytest.fixture(scope="module")
def catalog(warehouse):
    warehouse.create("sales", {name: Kind(kind) for name, kind in COLUMNS.items()}, SALES, key=["id"])
    warehouse.create("shops", {"shop_id": Kind.INTEGER, "name": Kind.TEXT}, [(1, "a"), (2, "b"), (3, "c")])
    return warehouse.catalog()


def outcome(warehouse, sql, catalog, policy):
    try:
        return warehouse.rows(check(sql, catalog, policy, limit=100).sql)
    except Refusal as refusal:
        return str(refusal)


@pytest.mark.parametrize("rules", [None, {"sales": "id > 0", "shops": "shop_id > 0"}], ids=["superuser", "wide rules"])
def test_rows_are_unchanged(warehouse, catalog, rules):
    policy = Policy.unrestricted()
    if rules:
        policy = Policy((resolve_grant(AccessEntry(group="g", tables="all", rows=rules), [], catalog),))
    results = {
        sql: (warehouse.rows(sql), outcome(warehouse, sql, catalog, policy)) for sql in queries_for(warehouse.engine)
    }
    assert len(results) > 30
    assert {sql: pair for sql, pair in results.items() if pair[0] != pair[1]} == {}


def test_outputs_keep_their_names(warehouse, catalog):
    sql = "SELECT shop_id, max(qty), min(qty) AS Least FROM sales GROUP BY shop_id"
    with warehouse.connector.run(check(sql, catalog, Policy.unrestricted(), limit=5).sql, timeout=9) as rows:
        names = [column.name for column in rows.columns]
    on_postgresql = warehouse.engine is Engine.POSTGRESQL
    assert names == (["shop_id", "max", "least"] if on_postgresql else ["shop_id", "max(qty)", "Least"])


@pytest.mark.parametrize(
    ("sql", "count"),
    [
        ("SELECT id FROM sales", 3),
        ("SELECT id FROM sales LIMIT 2", 2),
        ("SELECT id FROM sales LIMIT 4000", 3),
        ("SELECT id FROM sales ORDER BY id LIMIT 9 OFFSET 3", 2),
        ("SELECT id FROM sales UNION ALL SELECT id FROM sales", 3),
    ],
)
def test_the_result_is_capped(warehouse, catalog, sql, count):
    assert len(warehouse.rows(check(sql, catalog, Policy.unrestricted(), limit=3).sql)) == count


@pytest.mark.parametrize("ending", ["1 BY id", "1 OFFSET 0 BY id", "0, 1 BY id", "1 BY id LIMIT 4"])
def test_a_limit_by_group_is_capped_too(ending):
    catalog = Catalog(Engine.CLICKHOUSE, (Table("sales", (Column("id", Kind.INTEGER),)),))
    sql = check(f"SELECT id FROM sales LIMIT {ending}", catalog, Policy.unrestricted(), limit=3).sql
    assert (sql.count(' BY "sales"."id"'), sql.splitlines()[-1]) == (1, "LIMIT 3")


def test_the_cap_does_not_limit_what_is_counted(warehouse, catalog):
    sql = "SELECT count(*) FROM (SELECT id FROM sales) AS every_sale"
    assert warehouse.rows(check(sql, catalog, Policy.unrestricted(), limit=1).sql) == [(5,)]
