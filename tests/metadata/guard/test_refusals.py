# ruff: noqa: E501 (one case a line)
import dataclasses

import pytest
import sqlglot

from metadata.access.policy import Policy
from metadata.catalog import Catalog, Column, Dropped, Engine, Kind, Table
from metadata.guard import CheckedQuery, check
from metadata.problems import Refusal

KINDS = {"id": Kind.INTEGER, "amount": Kind.DECIMAL, "phone": Kind.TEXT, "day": Kind.DATE}
TABLES = (
    Table("orders", tuple(Column(*pair) for pair in KINDS.items())),
    Table("shops", (Column("id", Kind.INTEGER),), schema="dim"),
)
DROPPED = (Dropped("orders", "amt", "2026-03-01", "amount"), Dropped("old_orders", "", "2026-02-01", "orders"))
ALL = " ".join(Engine)

# Engines, code, what is refused, and a harmless look-alike.
CASES = [
    (ALL, "NOT_READ_ONLY", "DELETE FROM orders", "SELECT 'DELETE FROM orders'"),
    (ALL, "NOT_READ_ONLY", "SELECT 1; DROP TABLE orders", "SELECT ';DROP TABLE orders';"),
    (ALL, "NOT_READ_ONLY", "SELECT id INTO copy FROM orders", "SELECT id AS copy FROM orders"),
    (ALL, "NOT_READ_ONLY", "SELECT id FROM orders FOR UPDATE", "SELECT id FROM orders /* FOR UPDATE */"),
    (ALL, "NOT_READ_ONLY", "WITH d AS (DELETE FROM orders RETURNING id) SELECT 1", "WITH d AS (SELECT 1) SELECT 1"),
    (ALL, "NOT_READ_ONLY", "EXPLAIN SELECT 1", "SELECT 1 UNION ALL SELECT 2"),
    (ALL, "PARSE_ERROR", "SELECT id FROM orders WHERE", "SELECT id FROM orders WHERE id = 1"),
    (ALL, "PARSE_ERROR", "SELECT 'open", "SELECT 'shut'"),
    (ALL, "PARSE_ERROR", " -- nothing", "-- something\nSELECT 1"),
    (ALL, "PARSE_ERROR", "SELECT", "SELECT NULL"),
    (ALL, "PARSE_ERROR", "SELECT '\ud800'", "SELECT '𠮷'"),
    (ALL, "NOT_ALLOWED", "SELECT version()", "SELECT id AS version FROM orders"),
    (ALL, "NOT_ALLOWED", "SELECT current_user()", "SELECT 'current_user'"),
    (ALL, "NOT_ALLOWED", "SELECT repeat('x', 2000000000)", "SELECT replace('x', 'x', 'y')"),
    (ALL, "NOT_ALLOWED", "SELECT mine.lower(phone) FROM orders", "SELECT lower(orders.phone) FROM orders"),
    (ALL, "NOT_ALLOWED", "SELECT id FROM other.dim.shops", "SELECT id FROM dim.shops"),
    (ALL, "NOT_ALLOWED", "SELECT id FROM orders WHERE id = :id", "SELECT id FROM orders WHERE phone = ':id'"),
    (ALL, "NOT_FOUND", "SELECT * FROM information_schema.tables", "SELECT * FROM main.orders"),
    (ALL, "NOT_FOUND", "SELECT o FROM orders o", "SELECT o.id FROM orders o"),
    (ALL, "NOT_FOUND", "SELECT orders.id FROM orders o", "SELECT ORDERS.ID FROM Orders"),
    (ALL, "NOT_FOUND", "SELECT amount FROM (SELECT id FROM orders) t", "SELECT amount FROM (SELECT * FROM orders) t"),
    (ALL, "NOT_FOUND", "SELECT 1 FROM (WITH a AS (SELECT 1) SELECT 1) t, a", "WITH a AS (SELECT 1) SELECT 1 FROM a"),
    (ALL, "NOT_FOUND", "WITH RECURSIVE a AS (SELECT 1 FROM a UNION ALL SELECT 1) SELECT 1", "WITH RECURSIVE a AS (SELECT 1 UNION ALL SELECT 1 FROM a) SELECT 1"),
    (ALL, "AMBIGUOUS", "SELECT id FROM orders, dim.shops", "SELECT id FROM orders JOIN dim.shops USING (id)"),
    (ALL, "TYPE_MISMATCH", "SELECT day * 2 FROM orders", "SELECT amount * 2 FROM orders"),
    ("postgresql", "NOT_ALLOWED", "SELECT set_config('statement_timeout', '0', false)", "SELECT 1 AS set_config"),
    ("postgresql", "NOT_ALLOWED", "SELECT pg_terminate_backend(1)", "SELECT abs(1)"),
    ("postgresql", "NOT_ALLOWED", "SELECT query_to_xml('SELECT 1', true, true, '')", "SELECT to_json(1)"),
    ("postgresql", "NOT_ALLOWED", "SELECT * FROM pg_read_file('notes')", "SELECT * FROM generate_series(1, 2)"),
    ("postgresql", "NOT_ALLOWED", 'SELECT "LOWER"(phone) FROM orders', "SELECT LOWER(phone) FROM orders"),
    ("postgresql", "NOT_FOUND", "SELECT (SELECT g.pg_sleep FROM generate_series(1, 2) g) FROM (SELECT 1 AS pg_sleep) g", "SELECT (SELECT h.pg_sleep FROM generate_series(1, 2) g) FROM (SELECT 1 AS pg_sleep) h"),
    ("postgresql duckdb", "NOT_ALLOWED", "SELECT 1 FROM ((SELECT 1) a JOIN unlisted ON true) t", "SELECT 1 FROM ((SELECT 1) a JOIN orders ON true)"),
    ("postgresql mysql duckdb clickhouse", "NOT_ALLOWED", "SELECT lpad('x', 2000000000, 'y')", "SELECT lpad('x', 20, 'y')"),
    ("sqlite duckdb", "NOT_ALLOWED", "SELECT printf('%.*c', 2000000000, 'x')", "SELECT printf('%08.2f', 2000000000)"),
    ("postgresql", "NOT_ALLOWED", "SELECT 1::regclass", "SELECT 1::text"),
    ("postgresql", "NOT_ALLOWED", "SELECT CAST(1 AS own_type)", "SELECT CAST(1 AS numeric(4, 1))"),
    ("postgresql", "NOT_ALLOWED", "SELECT current_user", "SELECT current_date"),
    ("mysql", "NOT_ALLOWED", "SELECT 1 /*!50000 , 2 */", "SELECT 1 /* , 2 */"),
    ("mysql", "NOT_ALLOWED", "SELECT LOAD_FILE('notes')", "SELECT LOWER('notes')"),
    ("mysql", "NOT_ALLOWED", "SELECT GET_LOCK('a', 1)", "SELECT LEFT('a', 1)"),
    ("mysql", "NOT_ALLOWED", "SELECT day + INTERVAL 1.5 DAY FROM orders", "SELECT day + INTERVAL 1.5 SECOND FROM orders"),
    ("mysql", "NOT_ALLOWED", "SELECT @x := 1", "SELECT '@x' = '1'"),
    ("mysql", "NOT_ALLOWED", "SELECT @@datadir", "SELECT '@@datadir'"),
    ("mysql", "NOT_ALLOWED", "SELECT 1 FROM orders a FULL JOIN orders b ON 1 = 1", "SELECT 1 FROM orders a LEFT JOIN orders b ON 1 = 1"),
    ("mysql duckdb", "TYPE_MISMATCH", "SELECT 1 FROM orders WHERE phone = 0", "SELECT 1 FROM orders WHERE phone = '0'"),
    ("mysql", "TYPE_MISMATCH", "SELECT 1 FROM orders WHERE id IN ('one')", "SELECT 1 FROM orders WHERE id IN ('1')"),
    ("mysql", "TYPE_MISMATCH", "SELECT p > 1 FROM (SELECT phone p FROM orders) t", "SELECT p > 1 FROM (SELECT id p FROM orders) t"),
    ("mysql sqlite", "TYPE_MISMATCH", "SELECT max(day) - 1 FROM orders", "SELECT max(id) - 1 FROM orders"),
    ("mysql", "TYPE_MISMATCH", "SELECT curdate() - 7", "SELECT curdate() - INTERVAL 7 DAY"),
    ("mysql sqlite", "TYPE_MISMATCH", "SELECT (SELECT max(day) FROM orders) - 7", "SELECT (SELECT max(id) FROM orders) - 7"),
    ("mysql sqlite", "TYPE_MISMATCH", "SELECT DATE '2024-03-01' - 1", "SELECT CAST('20240301' AS DECIMAL) - 1"),
    ("mysql sqlite", "TYPE_MISMATCH", "SELECT CAST(phone AS DATE) - 1 FROM orders", "SELECT CAST(phone AS DECIMAL) - 1 FROM orders"),
    ("mysql sqlite", "TYPE_MISMATCH", "SELECT '2024-03-01' - 7", "SELECT '2024' - 7"),
    ("mysql", "TYPE_MISMATCH", "SELECT day + INTERVAL 1 MONTH - 1 FROM orders", "SELECT day + INTERVAL 1 MONTH - INTERVAL 1 DAY FROM orders"),
    ("mysql duckdb", "TYPE_MISMATCH", "SELECT 0 = (SELECT max(phone) FROM orders)", "SELECT 0 = (SELECT max(id) FROM orders)"),
    ("sqlite", "TYPE_MISMATCH", "SELECT 1 FROM orders WHERE day >= CAST('2024-01-01' AS DATE)", "SELECT 1 FROM orders WHERE day >= DATE '2024-01-01'"),
    ("sqlite", "TYPE_MISMATCH", "SELECT CAST(day AS DATE) FROM orders", "SELECT DATE(day) FROM orders"),
    ("sqlite", "TYPE_MISMATCH", "SELECT CAST(day AS DATETIME), count(*) FROM orders GROUP BY 1", "SELECT CAST(day AS TEXT), count(*) FROM orders GROUP BY 1"),
    ("clickhouse", "NOT_ALLOWED", "SELECT file('notes')", "SELECT toString('notes')"),
    ("clickhouse", "NOT_ALLOWED", "SELECT * FROM file('notes')", "SELECT * FROM numbers(3)"),
    ("clickhouse", "NOT_FOUND", "SELECT * FROM system.processes", "SELECT * FROM orders FINAL"),
    ("clickhouse", "NOT_ALLOWED", "SELECT 1 SETTINGS max_execution_time = 0", "SELECT 1 AS max_execution_time"),
    ("clickhouse", "NOT_ALLOWED", "SELECT 1 FORMAT CSV", "SELECT 'FORMAT CSV'"),
    ("clickhouse", "NOT_ALLOWED", "SELECT 1 AS t, 2 IN (t)", "SELECT 1 AS t, 2 IN (t, 3)"),
    ("clickhouse", "NOT_ALLOWED", "SELECT COLUMNS('.*') FROM orders", "SELECT * FROM orders"),
    ("clickhouse sqlite", "NOT_ALLOWED", "SELECT 1 IN orders", "SELECT 1 IN (SELECT id FROM orders)"),
    ("duckdb", "NOT_FOUND", "SELECT * FROM 'notes.csv'", "SELECT 'notes.csv'"),
    ("duckdb", "NOT_ALLOWED", "SELECT * FROM query('SELECT 1')", "SELECT * FROM range(3)"),
    ("duckdb", "NOT_FOUND", "SELECT upper(nothing -> '$.a') FROM orders", "SELECT upper(phone -> '$.a') FROM orders"),
    ("sqlite", "NOT_FOUND", "SELECT * FROM pragma_database_list", "SELECT * FROM json_each('[]')"),
    ("sqlite", "NOT_ALLOWED", "SELECT randomblob(200000000)", "SELECT local_time(day, 'UTC') FROM orders"),
    ("sqlite", "NOT_FOUND", 'SELECT sum("amuont") FROM orders', 'SELECT 1 FROM orders WHERE phone = "amuont"'),
    ("sqlite", "NOT_FOUND", "SELECT [unheard] FROM orders", 'SELECT "unheard" FROM orders'),
    # What would mean something else once it is printed again.
    ("postgresql duckdb", "NOT_ALLOWED", "SELECT INTERVAL '90 minutes' HOUR", "SELECT INTERVAL '90 minutes' AS hour"),
    ("postgresql duckdb", "NOT_ALLOWED", "SELECT INTERVAL '1' d", "SELECT INTERVAL '1' DAY"),
    ("postgresql duckdb clickhouse", "NOT_ALLOWED", "SELECT day - INTERVAL '1' DAY '2' HOUR FROM orders", "SELECT day - INTERVAL '26' HOUR FROM orders"),
    ("postgresql", "NOT_ALLOWED", "SELECT INTERVAL '1.5' HOUR", "SELECT INTERVAL '1.5 hours'"),
    ("postgresql", "NOT_ALLOWED", "SELECT INTERVAL '1' WEEK", "SELECT INTERVAL '1 week'"),
    (ALL, "AMBIGUOUS", "SELECT id NOT IN (1, 2) = true FROM orders", "SELECT (id NOT IN (1, 2)) = true FROM orders"),
    (ALL, "AMBIGUOUS", "SELECT id = 1 NOT BETWEEN 1 AND 2 FROM orders", "SELECT id = 1 AND id NOT BETWEEN 1 AND 2 FROM orders"),
    ("sqlite", "AMBIGUOUS", "SELECT NOT id ISNULL + 1 FROM orders", "SELECT NOT id + 1 ISNULL FROM orders"),
    ("mysql", "PARSE_ERROR", "SELECT id NOT BETWEEN 1 AND 2 LIKE '1' FROM orders", "SELECT id NOT BETWEEN 1 AND 2 AND phone LIKE '1' FROM orders"),
    ("mysql clickhouse", "PARSE_ERROR", "SELECT 1 FROM orders WHERE id ISNULL", "SELECT 1 FROM orders WHERE ISNULL(id)"),
    ("mysql", "PARSE_ERROR", "SELECT GROUP_CONCAT(DISTINCT id, phone) FROM orders", "SELECT GROUP_CONCAT(DISTINCT CONCAT(id, phone)) FROM orders"),
    ("mysql sqlite duckdb", "NOT_ALLOWED", "SELECT id FROM orders ORDER BY id FETCH FIRST 1 ROW WITH TIES", "SELECT id FROM orders ORDER BY id FETCH FIRST 20 ROWS ONLY"),
    ("clickhouse", "NOT_ALLOWED", "SELECT (SELECT count(*) FROM dim.shops s WHERE s.id = o.id) FROM orders o", "SELECT (SELECT count(*) FROM dim.shops s WHERE s.id = 1) FROM orders o"),
    ("clickhouse", "NOT_ALLOWED", "SELECT 1 FROM orders WHERE EXISTS (SELECT 1 FROM orders i WHERE i.id < orders.id)", "SELECT 1 FROM orders WHERE id IN (SELECT id FROM orders i)"),
]  # fmt: skip


def checked(sql, engine=Engine.SQLITE):
    return check(sql, Catalog(Engine(engine), TABLES, "main", dropped=DROPPED), Policy.unrestricted(), limit=10)


def problem(sql, engine=Engine.SQLITE):
    with pytest.raises(Refusal) as caught:
        checked(sql, engine)
    return caught.value.problem


@pytest.mark.parametrize(("engines", "code", "refused", "harmless"), CASES, ids=range(len(CASES)))
def test_refused_beside_a_look_alike(engines, code, refused, harmless):
    for engine in engines.split():
        assert problem(refused, engine).code == code, engine
        assert "LIMIT 10" in checked(harmless, engine).sql


@pytest.mark.parametrize("call", ["version()", "current_user()", "repeat('x', 9)", "set_config('a', 'b', false)"])
def test_a_tree_is_held_to_the_same_lists(call):
    assert problem(sqlglot.parse_one(f"SELECT {call}", "postgres"), Engine.POSTGRESQL).code == "NOT_ALLOWED"


def test_comments_and_hints_do_not_reach_the_engine():
    sql = checked("SELECT /*+ MAX_EXECUTION_TIME(0) */ id /* note */ FROM orders -- end", Engine.MYSQL).sql
    assert " ".join(sql.split()) == "SELECT `orders`.`id` FROM `orders` LIMIT 10"


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT '" + "x" * 100_000 + "'",
        "SELECT " + "(" * 200 + "1" + ")" * 200,
        "SELECT " + "NOT " * 5000 + "1",
        "SELECT 1" + " UNION SELECT 1" * 5000,
        "WITH a0 AS (SELECT 1)"
        + "".join(f", a{n + 1} AS (SELECT *, * FROM a{n})" for n in range(60))
        + " SELECT * FROM a60",
        "SELECT 1 FROM orders" + "".join(f" NATURAL JOIN orders o{n}" for n in range(900)),
        "SELECT " + "date(" * 28 + "1" + ")" * 28,
    ],
    ids=["long", "parentheses", "nots", "unions", "doubling", "joins", "backtracking"],
)
def test_size_and_depth_are_limited(sql):
    assert problem(sql).code == "TOO_LARGE"


def test_long_flat_sql_passes():
    assert checked("SELECT id FROM orders WHERE " + " OR ".join(f"id = {n}" for n in range(900))).tables == ("orders",)


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ("SELECT amuont FROM orders", "There is no column amuont. Did you mean amount?"),
        ("SELECT 1 FROM order_", "There is no table order_. Did you mean orders?"),
        ("SELECT amt FROM orders", "The column amt of orders was dropped on 2026-03-01. Use amount instead."),
        ("SELECT 1 FROM old_orders", "The table old_orders was dropped on 2026-02-01. Use orders instead."),
        ("SELECT 1\nFROM orders WHERE id = = 1", "The SQL cannot be read at line 2, column 24, near “=”."),
    ],
)
def test_a_refusal_says_what_to_do(sql, said):
    assert str(problem(sql)) == said


def test_only_the_guard_makes_a_checked_query():
    with pytest.raises(TypeError):
        CheckedQuery(object(), "DROP TABLE orders", (), False, False, (), frozenset())
    with pytest.raises((TypeError, ValueError)):
        dataclasses.replace(checked("SELECT 1"), sql="DROP TABLE orders")
