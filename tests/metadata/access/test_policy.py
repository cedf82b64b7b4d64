"""What a grant comes to when it is saved, and what the guard then refuses."""

from dataclasses import replace

import pytest

from metadata.access.policy import Policy
from metadata.access.resolve import resolve_grant
from metadata.access.stored import Grant
from metadata.access.written import AccessEntry, Role, RoleJoin
from metadata.catalog import Catalog, Column, Dropped, Engine, Kind, Table
from metadata.guard import check
from metadata.problems import Refusal

COLUMNS = {
    "orders": "id region product buyer seller",
    "lines": "order_id",
    "products": "id category",
    "categories": "id",
    "people": "id phone salary",
    "summary": "total",
}


def catalog_with(**changes):
    tables = (COLUMNS | changes).items()
    return Catalog(
        Engine.DUCKDB,
        tuple(
            Table(name, tuple(Column(c, Kind.INTEGER) for c in columns.split())) for name, columns in tables if columns
        ),
        dropped=(Dropped("people", "pay", "2026-01-01", "salary"), Dropped("payroll", "", "2026-01-01")),
    )


def role(name, table=None, **joins):
    return Role(name, table or name, joins=tuple(RoleJoin(to, ((column, "id"),)) for to, column in joins.items()))


CATALOG = catalog_with()
ROLES = [
    role("orders", products="product", buyers="buyer", sellers="seller"),
    role("lines", orders="order_id"),
    role("products", categories="category"),
    role("categories"),
    role("buyers", "people"),
    role("sellers", "people"),
    role("summary"),
]


def grant(tables="all", **keys):
    return resolve_grant(AccessEntry(group="g", tables=tables, **keys), ROLES, CATALOG)


def refusal(sql, policy, catalog=CATALOG):
    with pytest.raises(Refusal) as caught:
        check(sql, catalog, policy, limit=9)
    return f"{caught.value.problem.code} {caught.value}"


def test_all_means_the_limited_tables_and_their_look_ups():
    stored = grant(rows={"orders": "region = :region"})
    assert {entry.table: bool(entry.rules) for entry in stored.tables} == {
        "orders": True,
        "lines": True,
        "products": False,
        "categories": False,
        "people": False,
    }
    assert Grant.model_validate_json(stored.model_dump_json()) == stored
    assert grant(["all", "summary"], rows={"orders": "region = 1"}).on("summary")


def test_a_rule_holds_when_its_own_table_is_not_granted():
    policy = Policy((grant(["lines"], rows={"orders": "region = 1"}),))
    assert policy.limits_rows("lines")
    assert not policy.can_read("orders")


@pytest.mark.parametrize(
    ("keys", "path", "said"),
    [
        ({"tables": ["order"]}, ("tables", 0), "Did you mean orders?"),
        ({"rows": {"people": "id = 1"}}, ("rows", "people"), "more than one role: buyers, sellers"),
        ({"rows": {"orders as buyers": "id = 1"}}, ("rows", "orders as buyers"), "does not read orders"),
        ({"rows": {"orders": "regio = 1"}}, ("rows", "orders"), "Did you mean region?"),
        ({"rows": {"orders": "id = 1; SELECT 1"}}, ("rows", "orders"), "one statement"),
        ({"rows": {"orders": "SELECT 1"}}, ("rows", "orders"), "one condition"),
        ({"rows": {"orders": "id = getenv('a')"}}, ("rows", "orders"), "getenv"),
        ({"rows": {"orders": " OR ".join(["id = 1"] * 1450)}}, ("rows", "orders"), "levels deep"),
        ({"deny": ["salary"]}, ("deny", 0), "table.column"),
        ({"mask": ["people.id", "people.fone"]}, ("mask", 1), "Did you mean phone?"),
    ],
)
def test_a_faulty_grant_is_refused(keys, path, said):
    with pytest.raises(Refusal) as caught:
        grant(**keys)
    assert caught.value.problem.path == path
    assert said in str(caught.value)


def test_access_is_denied_by_default_and_names_the_owner():
    policy = Policy(owners=(("", "the data team"), ("people", "HR")))
    assert refusal("SELECT 1 FROM people", policy).endswith("no access to the table people. Ask the data's owner, HR.")
    assert refusal("SELECT 1 FROM orders", policy).endswith("the data team.")


def test_hidden_names_are_never_suggested():
    policy = Policy((grant(["people"], deny=["people.salary"]),))
    assert refusal("SELECT 1 FROM order_", policy) == "NOT_FOUND There is no table order_."
    assert refusal("SELECT 1 FROM payroll", policy) == "NOT_FOUND There is no table payroll."
    assert refusal("SELECT salry FROM people", policy) == "NOT_FOUND There is no column salry."
    assert "salary" not in refusal("SELECT pay FROM people", policy)


@pytest.mark.parametrize(
    "policy", [Policy((grant(mask=["people.phone"]),)), Policy((grant(),), sensitive=frozenset([("people", "phone")]))]
)
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT {c} FROM people WHERE {c} > 1",
        "SELECT id FROM people ORDER BY {c}",
        "SELECT {c} AS x FROM people ORDER BY x",
        "SELECT {c} FROM people ORDER BY 1",
        "SELECT {c} AS x, count(*) FROM people GROUP BY x",
        "SELECT {c}, count(*) FROM people GROUP BY 1",
        "SELECT {c}, count(*) FROM people GROUP BY ALL",
        "SELECT DISTINCT {c} FROM people",
        "SELECT count({c}) FROM people",
        "SELECT {c} + 0 FROM people",
        "SELECT rank() OVER (PARTITION BY {c}) FROM people",
        "SELECT 1 FROM people a JOIN people b USING ({c})",
        "SELECT 1 FROM orders WHERE id IN (SELECT {c} FROM people)",
        "SELECT 1 UNION SELECT {c} FROM people",
        "WITH t(x) AS (SELECT 1 UNION ALL SELECT {c} FROM people) SELECT max(x) FROM t",
        "SELECT 1 FROM (SELECT * FROM people) t WHERE {c} = 1",
    ],
)
def test_a_masked_column_can_only_be_displayed(policy, sql):
    assert refusal(sql.format(c="phone"), policy).startswith("PERM_DENIED The column phone of people is masked.")
    assert check(sql.format(c="salary"), CATALOG, policy, limit=9)


@pytest.mark.parametrize(
    ("changes", "closed"),
    [
        ({"orders": "id area product buyer seller"}, {"orders", "lines"}),
        ({"orders": ""}, {"orders", "lines"}),
        ({"lines": "order_no"}, {"lines"}),
        ({"people": "id phone wage"}, {"people"}),
        ({"people": "id mobile salary"}, {"people"}),
        ({"products": "id"}, set()),
    ],
)
def test_a_schema_change_closes_the_tables_that_relied_on_it(changes, closed):
    policy = Policy((grant(rows={"orders": "region = 1"}, deny=["people.salary"], mask=["people.phone"]),))
    changed = catalog_with(**changes)
    assert {name for name in COLUMNS if replace(policy, catalog=changed).is_closed(name)} == closed
    for name in closed:
        assert not changed.table(name) or "is closed" in refusal(f"SELECT 1 FROM {name}", policy, changed)


def test_a_renamed_table_does_not_shed_its_denials():
    renamed = catalog_with(people="", staff="id phone salary")
    assert "no access" in refusal("SELECT salary FROM staff", Policy((grant(deny=["people.salary"]),)), renamed)
    assert check("SELECT salary FROM staff", renamed, Policy((grant(),)), limit=9)


def test_free_sql_reads_only_through_grants_that_allow_it():
    policy = Policy((grant(["orders"]), grant(["people"], sql=True)))
    assert policy.may_run_sql
    assert [policy.for_free_sql.can_read(table) for table in ("orders", "people")] == [False, True]


def test_a_whole_table_is_read_without_a_subquery():
    sql = check("SELECT id FROM orders", CATALOG, Policy((grant(deny=["people.salary"]),)), limit=None).sql
    assert sql.split() == ["SELECT", '"orders"."id"', "FROM", '"orders"']


def test_the_fingerprint_follows_access_and_nothing_else():
    grants = (grant(rows={"orders": "region = :region"}), grant(["summary"]))
    policy = Policy(grants, (("region", "1"),))
    assert Policy(grants[::-1], (("region", "1"), ("hobby", "go")), owners=(("", "x"),)).covers(policy.fingerprint)
    assert Policy.unrestricted().covers(policy.fingerprint)
    assert not policy.covers(Policy.unrestricted().fingerprint)
    narrower = [
        {"attributes": (("region", "2"),)},
        {"grants": grants[:1]},
        {"sensitive": frozenset([("people", "id")])},
    ]
    assert not any(replace(policy, **change).covers(policy.fingerprint) for change in narrower)
