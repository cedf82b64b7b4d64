"""What grants show on real engines, over tables with versions, daily copies and history."""

from dataclasses import replace
from datetime import date

import pytest

from metadata.access.policy import Policy
from metadata.access.resolve import resolve_grant
from metadata.access.written import AccessEntry, Role, RoleJoin
from metadata.catalog import Engine, Kind
from metadata.existence import Existence, existing_rows
from metadata.guard import check
from metadata.problems import Refusal

INT, TEXT, DAY = Kind.INTEGER, Kind.TEXT, Kind.DATE
JAN, FEB, MAR = (date(2026, month, 1) for month in (1, 2, 3))
STORES = Existence(("id",), snapshot="dt")
ORDERS = Existence(("id",), latest_by="version", filter="deleted = 0")
MEMBERS = Existence(("id",), valid=("since", "until"))
TO_MEMBER = (("member", "id"),)
ROLES = [
    Role("stores", "stores", STORES),
    Role("members_now", "members", MEMBERS),
    Role("members_then", "members", MEMBERS),
    Role(
        "orders",
        "orders",
        ORDERS,
        (
            RoleJoin("stores", (("store", "id"),)),
            RoleJoin("members_now", TO_MEMBER),
            RoleJoin("members_then", TO_MEMBER, as_of="dt"),
        ),
    ),
    Role("refunds", "refunds", joins=(RoleJoin("orders", (("order_id", "id"),)),)),
]
EAST = {"rows": {"stores": "region = 'east'"}}


@pytest.fixture(scope="module")
def catalog(warehouse):
    # Store 1 stays in the east, 2 moves west, 3 closes, and 4 is missing from February's copy.
    copies = {
        "20260101": [(1, "east"), (2, "east"), (3, "east"), (4, "north")],
        "20260201": [(1, "east"), (2, "west")],
        "20260301": [(1, "east"), (2, "west"), (4, "north")],
        "20270101": [(1, "west")],
    }
    stores = [(*row, day) for day, rows in copies.items() for row in rows]
    warehouse.create("stores", {"id": INT, "region": TEXT, "dt": TEXT}, stores)
    # Order 11 moves to store 2, 12 is deleted, 13 moves to store 1, and 15 has no version.
    orders = [(10, 1, 1, 0), (11, 1, 1, 0), (11, 2, 2, 0), (12, 1, 1, 0), (12, 2, 1, 1), (13, 1, 2, 0), (13, 2, 1, 0)]
    orders += [(14, 1, 3, 0), (15, None, 1, 0)]
    columns = dict.fromkeys(["id", "version", "store", "deleted", "member", "dt"], INT)
    warehouse.create("orders", columns, [(*row, 1, 20260115 if row[0] < 12 else 20260201) for row in orders])
    warehouse.create("refunds", {"order_id": INT}, [(n,) for n in (10, 11, 12, 13, 14, 99, None)])
    members = [(1, "silver", None, FEB), (1, "gold", FEB, None)]
    warehouse.create("members", {"id": INT, "tier": TEXT, "since": DAY, "until": DAY}, members)
    staff = [(1, "ann", "13812345678", 10, JAN), (2, "Xi'an", "上海市徐汇区", 20, FEB), (3, "cy", None, 30, MAR)]
    warehouse.create("staff", {"id": INT, "login": TEXT, "phone": TEXT, "pay": INT, "hired": DAY}, staff)
    return warehouse.catalog()


@pytest.fixture
def guarded(catalog):
    def run(sql, *grants, roles=ROLES, **attributes):
        entries = (AccessEntry.model_validate({"group": "g", "tables": "all"} | grant) for grant in grants)
        policy = Policy(tuple(resolve_grant(e, roles, catalog) for e in entries), tuple(attributes.items()), today=MAR)
        return check(sql, catalog, policy, limit=100)

    return run


@pytest.fixture
def ids(warehouse, guarded):
    return lambda *arguments, **attributes: sorted(
        row[0] for row in warehouse.rows(guarded(*arguments, **attributes).sql)
    )


def existing(catalog, table, existence, today):
    return existing_rows(catalog.table(table), existence, catalog.engine, today, ["id"])


def test_a_rule_travels_through_the_rows_that_exist(ids, guarded):
    assert ids("SELECT order_id FROM refunds", EAST) == [10, 13]
    assert guarded("SELECT order_id FROM refunds", EAST).limited_by_access
    assert not guarded("SELECT id FROM members", EAST).limited_by_access


def test_an_old_version_never_comes_back(ids, catalog):
    assert ids("SELECT id FROM orders", EAST) == [10, 13, 15]
    assert ids(existing(catalog, "orders", ORDERS, MAR), EAST) == [10, 13, 15]
    assert ids("SELECT id FROM orders", {"rows": {"orders": "store = 2"}}) == [11]


def test_the_requests_day_does_not_change_what_may_be_seen(ids, catalog):
    assert ids(existing(catalog, "stores", STORES, JAN), EAST) == [1]
    assert ids(existing(catalog, "stores", STORES, JAN), {}) == [1, 2, 3, 4]


def test_a_rule_does_not_change_which_copy_is_the_latest(ids, catalog):
    north = {"rows": {"stores": "region = 'north'"}}
    assert ids(existing(catalog, "stores", STORES, FEB), north) == []
    assert ids(existing(catalog, "stores", STORES, MAR), north) == [4]


def test_a_rule_does_not_see_a_copy_that_is_still_loading(ids):
    north, lagging = {"rows": {"stores": "region = 'north'"}}, Role("stores", "stores", replace(STORES, lag_days=1))
    assert ids("SELECT DISTINCT id FROM stores", north) == [4]
    assert ids("SELECT DISTINCT id FROM stores", north, roles=[lagging]) == []


def test_a_rule_cannot_follow_a_join_as_of_a_day_to_epochs(guarded):
    then = Role("members_then", "members", replace(MEMBERS, stored_as="epoch_s"))
    roles = [then if role.name == then.name else role for role in ROLES]
    assert guarded("SELECT id FROM orders", EAST, roles=roles)
    with pytest.raises(Refusal, match="kept as epochs"):
        guarded("SELECT id FROM orders", {"rows": {"members_then": "tier = 'gold'"}}, roles=roles)


def test_a_comment_cannot_forge_the_mark_on_the_latest_copy(ids):
    assert set(ids("SELECT id FROM stores /* sqlglot.meta mark=latest_copy */", EAST)) == {1}


def test_a_rule_names_one_of_two_roles(ids):
    assert ids("SELECT id FROM orders", {"rows": {"members_now": "tier = 'silver'"}}) == []
    assert ids("SELECT id FROM orders", {"rows": {"members as members_then": "tier = 'silver'"}}) == [10, 11]
    assert ids("SELECT order_id FROM refunds", {"rows": {"members_then": "tier = 'gold'"}}) == [13, 14]


@pytest.mark.parametrize(
    ("rule", "value", "expected"),
    [
        ("login = :a", "Xi'an", [2]),
        ("login = :a", "x' OR '1' = '1", []),
        ("login = :a", "\\' OR 1 = 1 -- ", []),
        ("login = :a", "ann,cy", []),
        ("login IN :a", "ann, cy", [1, 3]),
        ("login IN (:a, 'cy')", '["ann", "b,c"]', [1, 3]),
        ("pay >= :a", "9", [1, 2, 3]),
        ("id NOT IN :a", "[1, 2]", [3]),
        pytest.param("id = 0 OR " * 145 + "id = :a", "2", [2], id="a-long-chain"),
        ("hired < :a AND login <> ':a'", "2026-02-01", [1]),
        ("id IN (SELECT s.id FROM staff AS s WHERE s.pay = :a)", "20", [2]),
    ],
)
def test_attributes_take_the_columns_type(ids, rule, value, expected):
    assert ids("SELECT id FROM staff", {"rows": {"staff": rule}}, a=value) == expected


@pytest.mark.parametrize(
    ("attributes", "why"), [({}, "no value for a"), ({"a": "[]"}, "no value for a"), ({"a": "1 OR 1"}, "does not fit")]
)
def test_an_unusable_attribute_gives_no_rows_and_says_why(ids, guarded, attributes, why):
    grant = {"rows": {"staff": "id NOT IN :a OR id = 1"}}
    assert ids("SELECT id FROM staff", grant, **attributes) == []
    assert why in guarded("SELECT id FROM staff", grant, **attributes).notes[-1]


def test_one_grants_rows_never_meet_anothers_columns(ids):
    grants = ({"deny": ["staff.pay"]}, {"rows": {"staff": "id = 1"}}, {"rows": {"staff": "id = 3"}})
    assert ids("SELECT id FROM staff", *grants) == [1, 2, 3]
    assert ids("SELECT pay FROM staff", *grants) == [10, 30]
    assert ids("SELECT id FROM staff WHERE pay > 0", *grants) == [1, 3]
    with pytest.raises(Refusal, match="together"):
        ids("SELECT pay, login FROM staff", {"deny": ["staff.pay"]}, {"deny": ["staff.login"]})


def test_masks_are_applied_in_sql(warehouse, guarded):
    sql, masked = (
        "WITH s AS (SELECT * FROM staff) SELECT phone, pay FROM s ORDER BY id",
        {"mask": ["staff.phone", "staff.pay"]},
    )
    assert warehouse.rows(guarded(sql, masked).sql) == [("****5678", "****"), ("****", "****"), (None, "****")]
    own = {"rows": {"staff": "id = 1"}}
    assert warehouse.rows(guarded(sql, masked, own).sql) == [("13812345678", "10"), ("****", "****"), (None, "****")]


def test_replaced_rows_stay_hidden_on_clickhouse(new_warehouse):
    warehouse = new_warehouse(Engine.CLICKHOUSE)
    create = "CREATE TABLE t (id Int64, zone Int64) ENGINE = ReplacingMergeTree ORDER BY id"
    warehouse.execute(
        create, "SYSTEM STOP MERGES t", "INSERT INTO t VALUES (1, 1), (2, 1)", "INSERT INTO t VALUES (1, 2)"
    )
    catalog = warehouse.catalog()
    policy = Policy((resolve_grant(AccessEntry(group="g", tables="all", rows={"t": "zone = 1"}), [], catalog),))
    for sql in ("SELECT id FROM t", "SELECT x.id FROM t AS x FINAL", existing(catalog, "t", Existence(), MAR)):
        assert warehouse.rows(check(sql, catalog, policy, limit=9).sql) == [(2,)]


def test_a_named_value_cannot_stand_in_for_a_rules_table(new_warehouse):
    warehouse = new_warehouse(Engine.CLICKHOUSE)
    warehouse.create("t", {"zone": INT}, [(1,), (2,)])
    catalog = warehouse.catalog()
    policy = Policy((resolve_grant(AccessEntry(group="g", tables="all", rows={"t": "zone = 1"}), [], catalog),))
    assert warehouse.rows(check("WITH 1 AS zone SELECT count() FROM t", catalog, policy, limit=9).sql) == [(1,)]
    with pytest.raises(Refusal, match="rename"):
        check('WITH 1 AS "t.zone" SELECT count() FROM t', catalog, policy, limit=9)
