import random
from pathlib import Path

import pytest
import yaml

from metadata.lineage.reading import Schema, parse_script
from metadata.problems import Code, Refusal

CASES = yaml.safe_load(Path(__file__).with_name("cases.yaml").read_text(encoding="utf-8"))


def arrows(parsed, *, into_rows=False):
    return {
        f"{e.from_table}.{e.from_column} > {e.to_table}.{e.to_column}{'?' if e.doubt else ''}"
        for e in parsed.edges
        if bool(e.to_column) != into_rows
    }


def steps(sql, column, dialect="hive"):
    [edge] = [edge for edge in parse_script(sql, dialect).edges if edge.to_column == column]
    return {(step.kind.value, step.sql) for step in edge.steps}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["sql"][:70])
def test_edges(case):
    parsed = parse_script(case["sql"], case.get("dialect", "ansi"), Schema.listing(case.get("schema", {})))
    assert arrows(parsed) == set(case["edges"])


def test_an_edge_keeps_what_happens_on_the_way():
    sql = """CREATE TEMPORARY TABLE w AS
        SELECT k, CAST(a AS INT) AS a FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) rn FROM s) x
        WHERE rn = 1 AND 1 = 1 AND dt = ${bizdate};
        INSERT INTO t SELECT SUM(a) AS total FROM w JOIN u ON u.k = w.k AND u.kind <> 2"""
    assert steps(sql, "total") == {
        ("cast", "CAST(a AS INT)"),
        ("calculation", "CAST(a AS INT)"),
        ("deduplication", "ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) = 1"),
        ("filter", "dt = ${bizdate}"),
        ("calculation", "SUM(a)"),
        ("join", "u.k = w.k"),
        ("filter", "u.kind <> 2"),
    }
    parsed = parse_script(sql, "hive", Schema.listing({"u": ["k", "kind"]}))
    assert [edge.expression for edge in parsed.edges if edge.to_column] == ["SUM(a)"]
    assert arrows(parsed, into_rows=True) == {"s.k > t.", "s.v > t.", "s.dt > t.", "u.k > t.", "u.kind > t."}


@pytest.mark.parametrize(("join", "applies"), [("JOIN", True), ("LEFT JOIN", False)])
def test_a_filter_on_the_other_side_counts_only_in_an_inner_join(join, applies):
    sql = f"INSERT INTO t SELECT s.a, x.b FROM s {join} (SELECT * FROM u WHERE live = 1) x ON x.k = s.k"
    assert (("filter", "live = 1") in steps(sql, "a")) is applies
    assert {("filter", "live = 1"), ("join", "x.k = s.k")} <= steps(sql, "b")


@pytest.mark.parametrize(
    ("query", "is_deduplicated"),
    [
        ("SELECT DISTINCT a FROM s", True),
        ("SELECT a FROM s GROUP BY a", True),
        ("SELECT a FROM s UNION SELECT 1", True),
        ("SELECT a FROM s QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) = 1", True),
        ("SELECT a FROM s QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) <= 3", False),
        ("SELECT a, SUM(b) AS b FROM s GROUP BY a", False),
        ("SELECT a FROM s UNION ALL SELECT 1", False),
    ],
)
def test_deduplication(query, is_deduplicated):
    assert ("deduplication" in dict(steps(f"INSERT INTO t {query}", "a", "duckdb"))) is is_deduplicated


def test_a_filter_keeps_its_comment():
    [edge, *_] = parse_script("INSERT INTO t SELECT a FROM s\nWHERE b = 0\nAND c <> 2; -- 内购", "ansi").edges
    assert [(step.sql, step.comment, step.columns) for step in edge.steps] == [
        ("b = 0", "", (("s", "b"),)),
        ("c <> 2", "内购", (("s", "c"),)),
    ]


def test_an_unused_cte_leaves_no_edge():
    parsed = parse_script("WITH c AS (SELECT a FROM u WHERE b = 1) INSERT INTO t SELECT a FROM s", "ansi")
    assert {edge.from_table for edge in parsed.edges} == {"s"}


@pytest.mark.parametrize(
    "broken", ["SELECT a,, FROM u WHERE (", "SELECT 'a FROM u", f"SELECT {'(' * 500}a{')' * 500} FROM u"]
)
def test_a_statement_that_does_not_parse_costs_only_itself(broken):
    parsed = parse_script(f"SET x = 1;\nINSERT INTO t SELECT a FROM s;\n\nINSERT INTO v {broken}", "ansi")
    assert arrows(parsed) == {"s.a > t.a", "u.* > v.*?"}
    assert (parsed.statements, [problem.line for problem in parsed.problems]) == (2, [4])


def test_end_to_end_keeps_what_nothing_reads():
    sql = "CREATE TABLE w AS SELECT a, b FROM s; INSERT INTO t SELECT a FROM w"
    assert arrows(parse_script(sql, "ansi", end_to_end=True)) == {"s.a > t.a", "s.b > w.b"}


def test_end_to_end_keeps_the_columns_that_the_script_did_not_write():
    sql = "UPDATE w SET a = s.x FROM s; INSERT INTO t SELECT a, b FROM w"
    assert arrows(parse_script(sql, "ansi", end_to_end=True)) == {"s.x > t.a", "w.b > t.b"}


@pytest.mark.parametrize(
    ("sql", "dialect"),
    [
        ("DELETE t FROM s JOIN t ON s.k = t.k WHERE s.gone = 1", "mysql"),
        ("DELETE TOP (500) FROM t WHERE k IN (SELECT k FROM s WHERE gone = 1)", "tsql"),
        ("SELECT a, k, gone INTO #w FROM s; DELETE FROM #w WHERE gone = k; INSERT INTO t SELECT a FROM #w", "tsql"),
    ],
)
def test_a_delete_decides_the_rows_of_the_table_that_it_reaches(sql, dialect):
    assert arrows(parse_script(sql, dialect), into_rows=True) == {"s.k > t.", "s.gone > t."}


@pytest.mark.parametrize(
    ("sql", "dialect"),
    [
        ("\\set ON_ERROR_STOP on\nCREATE MATERIALIZED VIEW t AS SELECT a, :'day' d FROM s WITH NO DATA;", "postgres"),
        ("TRUNCATE TABLE t;\n/\nINSERT INTO t (a, id) SELECT a\n/\n2, ids.NEXTVAL FROM s;\n/\n", "oracle"),
    ],
)
def test_what_is_written_for_a_client_program_is_passed_over(sql, dialect):
    parsed = parse_script(sql, dialect)
    assert (arrows(parsed), parsed.problems) == ({"s.a > t.a"}, ())


def test_long_chains_are_read_and_explosions_are_stopped(monkeypatch):
    unions = " UNION ALL ".join(f"SELECT a FROM s{n}" for n in range(1500))
    assert len(arrows(parse_script(f"INSERT INTO t {unions}", "ansi"))) == 1500
    monkeypatch.setattr("metadata.lineage.reading.notes.MOST_WORK", 50_000)
    doubling = ", ".join(f"c{n + 1} AS (SELECT *, *, *, * FROM c{n})" for n in range(40))
    parsed = parse_script(f"WITH c0 AS (SELECT a FROM s), {doubling} INSERT INTO t SELECT * FROM c40", "ansi")
    names = ", ".join(f"n{n}" for n in range(100))
    ambiguous = parse_script(f"INSERT INTO t SELECT n0.a FROM {names} WHERE f({names})", "ansi")
    assert [problem.code for problem in (*parsed.problems, *ambiguous.problems)] == [Code.TOO_LARGE] * 2


@pytest.mark.parametrize(
    ("sql", "dialect"), [("SELECT 1", "hivee"), (" " * 1_000_001, "hive")], ids=["dialect", "size"]
)
def test_refusals(sql, dialect):
    with pytest.raises(Refusal):
        parse_script(sql, dialect)


def test_a_value_is_followed_through_any_nesting():
    chance = random.Random(9)
    for _ in range(60):
        query, behind = "SELECT a, b, c FROM s", {name: {name} for name in "abc"}
        for _level in range(chance.randint(1, 5)):
            picks = {name: chance.sample("abc", chance.randint(1, 2)) for name in "abc"}
            outputs = ", ".join(f"{' + '.join(f'x.{one}' for one in used)} AS {name}" for name, used in picks.items())
            forms = [f"SELECT {outputs} FROM ({query}) x", f"WITH x AS ({query}) SELECT {outputs} FROM x"]
            query = chance.choice([*forms, f"SELECT * FROM ({forms[0]}) y"])
            behind = {name: set().union(*(behind[one] for one in used)) for name, used in picks.items()}
        expected = {f"s.{one} > t.{name}" for name, used in behind.items() for one in used}
        assert arrows(parse_script(f"CREATE TABLE t AS {query}", "ansi")) == expected


def test_damaged_sql_never_crashes():
    chance = random.Random(9)
    for case in CASES * 5:
        words = case["sql"].split()
        words[chance.randrange(len(words))] = chance.choice([*words, "", "(", "'"])
        parsed = parse_script(" ".join(words), case.get("dialect", "ansi"))
        assert all(problem.line == 1 for problem in parsed.problems)
