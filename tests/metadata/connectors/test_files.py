"""SQLite and DuckDB."""

import statistics
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metadata.catalog import ForeignKey, Kind
from metadata.connectors import ConnectionSettings, connect, pool
from metadata.connectors.engines import duckdb
from metadata.problems import Code, Refusal

each_engine = pytest.mark.parametrize("engine", ["sqlite", "duckdb"])


@pytest.fixture(scope="module")
def sqlite(new_warehouse):
    return new_warehouse("sqlite")


@each_engine
def test_a_missing_file_is_not_created(tmp_path, engine):
    with pytest.raises(Refusal, match=r"absent\.db does not exist"):
        connect(ConnectionSettings.from_url(f"{engine}:///{tmp_path}/absent.db")).test()
    assert list(tmp_path.iterdir()) == []


@each_engine
def test_another_kind_of_file_is_named(tmp_path, engine):
    (tmp_path / "rows.csv").write_text("a,b\n1,2\n" * 100)
    with pytest.raises(Refusal, match=f"cannot be read as a {engine} database"):
        connect(ConnectionSettings.from_url(f"{engine}:///{tmp_path}/rows.csv")).test()


@each_engine
def test_an_odd_file_name_is_only_a_name(new_warehouse, tmp_path, engine):
    new_warehouse(engine).settings.path.rename(tmp_path / "it's 销售?#@.v1.db")
    with closing(connect(ConnectionSettings.from_url(f"{engine}:///{tmp_path}/it's 销售%3F%23@.v1.db"))) as connector:
        assert connector.read_catalog(30).tables == ()


@each_engine
def test_a_swapped_file_is_picked_up_while_the_old_one_is_being_read(new_warehouse, engine):
    old, new = new_warehouse(engine), new_warehouse(engine)
    old.create("t", {"n": Kind.INTEGER}, [(1,)] * 3000)
    new.create("t", {"n": Kind.INTEGER}, [(2,)])
    with old.connector.run("SELECT n FROM t", timeout=30) as rows:
        assert old.rows("SELECT MAX(n) FROM t") == [(1,)]
        new.settings.path.replace(old.settings.path)
        assert old.rows("SELECT MAX(n) FROM t") == [(2,)]
        assert list(rows) == [(1,)] * 3000
    assert old.rows("SELECT MAX(n) FROM t") == [(2,)]


def test_duckdb_reads_no_other_file(new_warehouse, tmp_path):
    (tmp_path / "rows.csv").write_text("a\n1\n")
    with pytest.raises(Refusal) as caught:
        new_warehouse("duckdb").rows(f"SELECT * FROM read_csv('{tmp_path}/rows.csv')")
    assert caught.value.problem.code is Code.PERM_DENIED


def test_duckdb_schema_may_share_the_files_name(new_warehouse):
    warehouse = new_warehouse("duckdb")
    name = warehouse.name
    warehouse.execute(f"CREATE SCHEMA {name}.{name}", f"CREATE TABLE {name}.{name}.t AS SELECT 1")
    assert warehouse.rows(f"SELECT * FROM {name}.t") == [(1,)]


def test_an_idle_duckdb_file_is_released_to_its_loader(new_warehouse, monkeypatch):
    monkeypatch.setattr(pool, "IDLE_SECONDS", 0.01)
    warehouse = new_warehouse("duckdb")
    with pytest.raises(Refusal):
        warehouse.rows("SELECT absent")
    warehouse.rows("SELECT 1")
    write = [sys.executable, "-c", "import duckdb, sys; duckdb.connect(sys.argv[1])", warehouse.settings.path]
    assert any(subprocess.run(write).returncode == 0 for _ in range(5))


def test_duckdb_is_opened_anew_now_and_then_but_never_under_a_query(new_warehouse, monkeypatch):
    monkeypatch.setattr(duckdb, "QUERIES_PER_OPENING", 3)
    settings = new_warehouse("duckdb").settings
    busy = duckdb.DuckDBSession(settings)
    sessions = pool.Pool(lambda: duckdb.DuckDBSession(settings))
    first = weakref.ref(busy._database)

    def is_on_the_first():
        session = sessions.take()
        assert list(session.execute("SELECT 1", 5)[1]) == [(1,)]
        is_first = session._database is first()
        sessions.give_back(session)
        return is_first

    assert all(is_on_the_first() for _ in range(5))
    busy.close()
    assert [is_on_the_first(), is_on_the_first()] == [True, False]
    assert first() is None
    sessions.close()


def test_duckdb_is_opened_anew_even_if_queries_leave_no_gap(new_warehouse, monkeypatch):
    monkeypatch.setattr(duckdb, "QUERIES_PER_OPENING", 1)
    monkeypatch.setattr(duckdb, "DRAIN_SECONDS", 600)
    warehouse, is_waiting, wait = new_warehouse("duckdb"), threading.Event(), duckdb._opening.wait
    monkeypatch.setattr(duckdb._opening, "wait", lambda seconds: is_waiting.set() or wait(seconds))
    with ThreadPoolExecutor(1) as other:
        with warehouse.connector.run("SELECT * FROM range(5000)", timeout=600) as rows:
            [first] = [ref for ref in duckdb._databases.valuerefs() if ref.key[0] == warehouse.settings.database]
            later = other.submit(warehouse.rows, "SELECT 1")
            assert is_waiting.wait(60)
            assert len(list(rows)) == 5000
        assert later.result() == [(1,)]
    assert first() is None


@pytest.mark.parametrize("sql", ["ATTACH ':memory:' AS other", "PRAGMA query_only = OFF", "SELECT randomblob(2e8)"])
def test_sqlite_does_nothing_but_read(sqlite, sql):
    with pytest.raises(Refusal):
        sqlite.rows(sql)
    assert sqlite.rows("SELECT value FROM json_each('[1]')") == [(1,)]


def test_sqlite_catalog_copes_with_loose_schemas(new_warehouse):
    warehouse = new_warehouse("sqlite")
    warehouse.execute(
        "CREATE TABLE Parent (Id INTEGER PRIMARY KEY AUTOINCREMENT, untyped)",
        "INSERT INTO Parent VALUES (1, CAST(x'61ff' AS TEXT))",
        "CREATE TABLE child (a REFERENCES parent, b REFERENCES PARENT (id), c REFERENCES absent (id))",
        "CREATE VIEW broken AS SELECT * FROM absent",
        "CREATE VIEW endless AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT MAX(n) FROM r",
    )
    catalog = warehouse.catalog()
    assert [table.name for table in catalog.tables] == ["Parent", "child", "endless"]
    assert catalog.table("child").foreign_keys == tuple(ForeignKey((own,), "Parent", ("Id",)) for own in "ab")
    assert catalog.table("Parent").column("untyped").kind is Kind.TEXT
    assert warehouse.rows("SELECT untyped FROM Parent") == [("a\ufffd",)]


@given(st.lists(st.integers(-1000, 1000), min_size=2, max_size=12), st.integers(1, 9))
def test_sqlite_percentiles_interpolate(sqlite, values, tenths):
    sql = f"SELECT percentile_cont(value, {tenths / 10}) FROM json_each(json_insert('{values}', '$[#]', NULL))"
    assert sqlite.rows(sql) == [(pytest.approx(statistics.quantiles(values, n=10, method="inclusive")[tenths - 1]),)]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("percentile_cont(NULL, 0.5)", None),
        ("percentile_cont(1, 0.5) WHERE 0", None),
        ("local_time(NULL, 'UTC')", None),
        ("local_time(1714494600, 'Asia/Shanghai')", "2024-05-01 00:30:00"),
        ("local_time('1714494600', 'Asia/Shanghai')", "2024-05-01 00:30:00"),
        ("local_time(1714492799.999, 'Asia/Shanghai')", "2024-04-30 23:59:59"),
        ("local_time('2024-04-30T16:30:00Z', 'Asia/Shanghai')", "2024-05-01 00:30:00"),
        ("local_time('2024-04-30 16:30:00', 'Asia/Shanghai')", "2024-05-01 00:30:00"),
        ("local_time('2024-07-01 12:00:00+08:00', 'America/New_York')", "2024-07-01 00:00:00"),
        ("local_time('2024-01-01 12:00:00+08:00', 'America/New_York')", "2023-12-31 23:00:00"),
    ],
)
def test_sqlite_functions(sqlite, call, expected):
    assert sqlite.rows(f"SELECT {call}") == [(expected,)]
