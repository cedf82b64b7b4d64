"""A restricted user gets the rows that the same SQL gives on a copy from which the hidden cells were removed."""

import random
from collections import Counter

import pytest

from metadata.access.policy import Policy
from metadata.access.resolve import resolve_grant
from metadata.access.written import AccessEntry, Role, RoleJoin
from metadata.catalog import Engine, Kind
from metadata.connectors.failures import EngineFailure
from metadata.guard import check
from metadata.problems import Refusal

MARKER = "planted-marker"
TABLES = ("shops", "orders", "items")
COLUMNS = {"id": Kind.INTEGER, "up": Kind.INTEGER, "n": Kind.INTEGER, "tag": Kind.TEXT}
# SQLite 3.40 fails on some nested right joins, with or without the guard.
MORE_JOINS = {Engine.MYSQL: ["RIGHT"], Engine.SQLITE: []}
ROLES = [
    Role("shops", "shops"),
    Role("orders", "orders", joins=(RoleJoin("shops", (("up", "id"),)),)),
    Role("items", "items", joins=(RoleJoin("orders", (("up", "id"),)),)),
]
ENTRY = AccessEntry(
    group="g", tables="all", rows={"shops": "n IN :zones", "items": "n <> 0"}, deny=[f"{t}.secret" for t in TABLES]
)


@pytest.fixture(scope="module")
def world(warehouse, new_warehouse):
    """The copy is filtered here in Python. Hidden rows hold the marker too."""
    dice, copy = random.Random(1), new_warehouse(warehouse.engine)
    allowed = {
        "shops": lambda up, n: n in (1, 2),
        "orders": lambda up, n: up in visible,
        "items": lambda up, n: up in visible and n not in (0, None),
    }
    for table, size in zip(TABLES, (8, 14, 24), strict=True):
        cells = [(i, dice.choice([None, *range(10)]), dice.choice([None, 0, 1, 1, 2, 2, 3])) for i in range(size)]
        kept = [(*row, str(row[0] % 3)) for row in cells if allowed[table](*row[1:])]
        visible = {row[0] for row in kept}
        assert 1 < len(kept) < size
        rows = [(*row, str(row[0] % 3) if row[0] in visible else MARKER, MARKER) for row in cells]
        warehouse.create(table, COLUMNS | {"secret": Kind.TEXT}, rows)
        copy.create(table, COLUMNS, kept)
    catalog = warehouse.catalog()
    policy = Policy((resolve_grant(ENTRY, ROLES, catalog),), (("zones", "1, 2"),))
    return copy, lambda sql: warehouse.rows(check(sql, catalog, policy, limit=None).sql)


class Writer:
    """Writes queries that all give the columns id, up, n and tag, so that they nest freely."""

    def __init__(self, seed, engine):
        self.dice, self.engine, self.count = random.Random(seed), engine, 0

    def statement(self):
        if self.dice.random() < 0.5:
            return self.query(2, TABLES)
        name = self.dice.choice(["picked", *TABLES])  # a CTE may take the name of a table that a rule reads
        others = [table for table in TABLES if table != name]
        return f"WITH {name} AS ({self.query(1, others)}) {self.query(1, [*others, name, name])}"

    def query(self, depth, tables):
        if self.dice.random() < 0.25:
            union = self.dice.choice(["UNION ALL", "UNION" if self.engine is Engine.SQLITE else "UNION DISTINCT"])
            return f"{self.select(depth, tables)} {union} {self.select(depth, tables)}"
        return self.select(depth, tables)

    def select(self, depth, tables):
        a, source = self.source(depth, tables)
        b = a
        if self.dice.random() < 0.6:
            b, other = self.source(depth, tables)
            sides = ["INNER", "LEFT", *MORE_JOINS.get(self.engine, ["RIGHT", "FULL"])]
            source += f" {self.dice.choice(sides)} JOIN {other} ON {a}.{self.column()} = {b}.{self.column()}"
        where = f"WHERE {self.condition(self.dice.choice([a, b]), depth, tables)}"
        if self.dice.random() < 0.25:
            sums = f"count(*) AS up, max({b}.n) AS n, min({b}.tag) AS tag"
            grouped = f"SELECT {a}.id AS id, {sums} FROM {source} {where} GROUP BY {a}.id"
            return grouped.replace("count(*)", "toInt64(count(*))") if self.engine is Engine.CLICKHOUSE else grouped
        outputs = f"{a}.id AS id, {b}.up AS up, {a}.n AS n, {b}.tag AS tag"
        return f"SELECT {self.dice.choice([outputs, outputs, f'{b}.*' if a == b else outputs])} FROM {source} {where}"

    def source(self, depth, tables):
        self.count += 1
        alias = f"t{self.count}"
        if depth and self.dice.random() < 0.35:
            return alias, f"({self.query(depth - 1, tables)}) AS {alias}"
        table = self.dice.choice(tables)
        is_case_blind = self.engine not in (Engine.MYSQL, Engine.CLICKHOUSE)
        return alias, f"{table.upper() if is_case_blind and self.dice.random() < 0.3 else table} AS {alias}"

    def condition(self, alias, depth, tables):
        column, number = f"{alias}.{self.column()}", self.dice.randrange(4)
        inner, source = self.source(max(depth - 1, 0), tables)
        choices = [
            f"{column} > {number}",
            f"{column} = {number} OR 1 = 1",
            f"{column} IS NULL OR {column} <> {number}",
            f"{column} BETWEEN {number} AND 9 AND {alias}.tag IN ('0', '1')",
            f"{column} IN (SELECT {inner}.id FROM {source})",
            f"{column} < (SELECT count(*) FROM {source})",
        ]
        if self.engine is not Engine.CLICKHOUSE:
            choices.append(f"NOT EXISTS (SELECT 1 FROM {source} WHERE {inner}.up = {column})")
        return self.dice.choice(choices)

    def column(self):
        return self.dice.choice(["id", "up", "n"])


def test_generated_queries(warehouse, world):
    copy, restricted = world
    with_rows = 0
    for seed in range(30):
        sql = Writer(seed, warehouse.engine).statement()
        expected = Counter(copy.rows(sql))
        assert Counter(restricted(sql)) == expected, sql
        with_rows += bool(expected)
    assert with_rows > 15


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT secret FROM orders",
        "SELECT id FROM orders ORDER BY SECRET",
        "SELECT max(o.secret) FROM orders o",
        "SELECT secret FROM (SELECT * FROM orders) t",
        "SELECT 1 FROM orders JOIN shops USING (secret)",
        "SELECT (SELECT secret FROM orders LIMIT 1) FROM (SELECT 1 AS secret) t",
        'SELECT "secret" FROM orders',
        "SELECT * FROM orders NATURAL JOIN items",
        "SELECT o.*, 1 AS secret FROM orders o WHERE secret IS NOT NULL",
        "SELECT 1 AS o, o FROM orders o",
        "SELECT concat(o.*) FROM orders o",
        "SELECT e FROM orders AS o(a, b, c, d, e)",
        "SELECT id FROM orders WHERE CAST(tag AS DECIMAL(9, 2)) > 0",
        "SELECT id FROM (SELECT id, CAST(tag AS DECIMAL(9, 2)) AS v FROM items) t WHERE v > 0",
        "SELECT secre FROM orders",
    ],
)
def test_the_marker_reaches_no_result_and_no_error(world, sql):
    try:
        seen = repr(world[1](sql))
    except EngineFailure as failure:
        seen = failure.detail
    except Refusal as refusal:
        seen = str(refusal)
        assert "secret" not in refusal.problem.suggestion
    assert MARKER not in seen


def test_a_users_expression_never_meets_a_hidden_row(world):
    copy, restricted = world
    sql = "SELECT id FROM orders WHERE CAST(tag AS DECIMAL(9, 2)) > 0 ORDER BY id"
    assert restricted(sql) == copy.rows(sql) != []
