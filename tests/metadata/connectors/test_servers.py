"""Accounts, schemas, TLS and restarts."""

import os
import socket
import subprocess
import threading
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from metadata.catalog import Engine, Kind
from metadata.connectors import Cancel, ConnectionSettings, Tls, TlsMode, connect
from metadata.connectors.engines.clickhouse import _needs_final
from metadata.connectors.session import supported_version
from metadata.problems import Code, Refusal
from tests.clickhouse_front import ClickHouseFront
from tests.ports import reserved_port

SERVERS = [Engine.POSTGRESQL, Engine.MYSQL, Engine.CLICKHOUSE]
SCRIPT = Path(__file__).parents[3] / "scripts" / "servers"


@pytest.fixture(scope="module", params=SERVERS, ids=str)
def server(request, new_warehouse):
    return new_warehouse(request.param)


@contextmanager
def connected(warehouse, **changes):
    with closing(connect(replace(warehouse.settings, **changes))) as connector:
        yield connector


def rows_of(connector, sql):
    with connector.run(sql, timeout=30) as rows:
        return list(rows)


def refusal_to_connect(warehouse, **changes):
    with connected(warehouse, **changes) as connector, pytest.raises(Refusal) as caught:
        connector.test()
    assert caught.value.problem.code is Code.SOURCE_UNAVAILABLE
    return caught.value


def test_a_wrong_account_is_named_without_its_password(server):
    refusal = refusal_to_connect(server, user="nobody_here", password="s3cret密码")
    assert "refused the account" in str(refusal)
    assert "s3cret" not in f"{refusal!r} {refusal.detail}"


def test_a_wrong_database_is_named(server):
    assert "There is no database at" in str(refusal_to_connect(server, database="absent"))


def test_a_closed_port_is_named(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host, port = closed.getsockname()
        assert f"{host}:{port}/{server.name} does not answer" in str(refusal_to_connect(server, host=host, port=port))


def test_a_server_that_cannot_be_verified_is_refused(server):
    assert "No secure connection" in str(refusal_to_connect(server, tls=Tls(TlsMode.VERIFY)))
    assert "/absent.pem does not exist" in str(refusal_to_connect(server, tls=Tls(TlsMode.VERIFY, "/absent.pem")))


@pytest.mark.parametrize(("mode", "encrypted"), [("disable", False), ("prefer", True), ("require", True)])
def test_mysql_encrypts_as_told(new_warehouse, mode, encrypted):
    with connected(new_warehouse("mysql"), tls=Tls(TlsMode(mode))) as connector:
        [(_, cipher)] = rows_of(connector, "SHOW STATUS LIKE 'Ssl_cipher'")
    assert bool(cipher) == encrypted


def test_an_old_server_is_told_the_minimum():
    with pytest.raises(Refusal, match=r"runs MySQL 5\.7\.44.*needs MySQL 8\.0\.17 or later"):
        supported_version("MySQL", "5.7.44", "8.0.17")
    assert supported_version("MariaDB", "10.11.2", "10.5") == "MariaDB 10.11.2"


@pytest.mark.parametrize("engine", [Engine.DUCKDB, *SERVERS], ids=str)
def test_schemas_follow_the_patterns_and_keep_comments(new_warehouse, engine):
    warehouse = new_warehouse(engine)
    warehouse.create("own", {"id": Kind.INTEGER})
    if engine in (Engine.MYSQL, Engine.CLICKHOUSE):
        kept, left_out = new_warehouse(engine).name, new_warehouse(engine).name
        storage = "ENGINE = Memory" if engine is Engine.CLICKHOUSE else ""
        warehouse.execute(f"CREATE TABLE {kept}.t (id INTEGER COMMENT '编号') {storage} COMMENT '订单'")
        warehouse.execute(f"CREATE TABLE {left_out}.t (id INTEGER) {storage}")
        assert [table.full_name for table in warehouse.catalog().tables] == ["own"]
    else:
        kept, left_out = "dw_sales", "dw_staging"
        for schema in (kept, left_out):
            warehouse.execute(f"CREATE SCHEMA {schema}", f"CREATE TABLE {schema}.t (id INTEGER)")
        warehouse.execute(f"COMMENT ON TABLE {kept}.t IS '订单'", f"COMMENT ON COLUMN {kept}.t.id IS '编号'")
        assert {table.full_name for table in warehouse.catalog().tables} == {"own", f"{kept}.t", f"{left_out}.t"}
    with connected(warehouse, schemas=(f"{kept[:-1]}*", left_out), exclude_schemas=(left_out.upper(),)) as connector:
        [table] = connector.read_catalog(30).tables
    assert (table.full_name, table.comment, table.columns[0].comment) == (f"{kept}.t", "订单", "编号")


@pytest.mark.parametrize("engine", [Engine.POSTGRESQL, Engine.MYSQL], ids=str)
def test_a_reading_account_sees_only_its_columns(new_warehouse, engine):
    warehouse = new_warehouse(engine)
    warehouse.create("staff", {"id": Kind.INTEGER, "day": Kind.DATE, "pay": Kind.INTEGER}, key=["id", "day"])
    warehouse.create("hidden", {"id": Kind.INTEGER})
    user, is_mysql = warehouse.name, engine is Engine.MYSQL
    warehouse.execute(f"CREATE USER {user} {'IDENTIFIED BY' if is_mysql else 'PASSWORD'} 'p@ss/密码'")
    try:
        warehouse.execute(f"GRANT SELECT (id) ON staff TO {user}")
        with connected(warehouse, user=user, password="p@ss/密码") as connector:
            assert not connector.test().can_write
            [staff] = connector.read_catalog(30).tables
            assert ([column.name for column in staff.columns], staff.primary_key) == (["id"], ())
            with pytest.raises(Refusal) as caught:
                rows_of(connector, "SELECT pay FROM staff")
            assert caught.value.problem.code is Code.PERM_DENIED
            warehouse.execute(f"GRANT UPDATE (pay) ON staff TO {user}")
            assert connector.test().can_write
    finally:
        warehouse.execute(*([] if is_mysql else [f"DROP OWNED BY {user}"]), f"DROP USER {user}")


def test_postgresql_reuses_a_session_but_not_what_a_query_set(new_warehouse):
    warehouse = new_warehouse("postgresql")
    [(process, _)] = warehouse.rows("SELECT pg_backend_pid(), set_config('search_path', 'elsewhere', false)")
    assert warehouse.rows("SELECT pg_backend_pid(), current_schema()") == [(process, "public")]


def test_postgresql_does_not_count_months_as_days(new_warehouse):
    sql = "SELECT age(DATE '2025-03-01', DATE '2024-01-01'), INTERVAL '36 hours'"
    assert new_warehouse("postgresql").rows(sql) == [("1 year 2 mons", timedelta(hours=36))]


@pytest.mark.parametrize("engine", [Engine.DUCKDB, *SERVERS], ids=str)
def test_a_four_byte_float_gains_no_digits(new_warehouse, engine):
    warehouse = new_warehouse(engine)
    warehouse.create("t", {"price": "REAL" if engine is Engine.POSTGRESQL else "FLOAT"}, [(2.55,)])
    assert warehouse.rows("SELECT price FROM t") == [(2.55,)]


def assert_cancelled(connector, sql):
    cancel = Cancel()
    threading.Timer(0.2, cancel.cancel).start()  # before the query starts or during it, the outcome is the same
    with pytest.raises(Refusal) as caught, connector.run(sql, timeout=3600, cancel=cancel):
        pass
    assert caught.value.problem.code is Code.CANCELLED


def test_postgresql_hangs_up_when_a_cancel_has_no_effect(new_warehouse, monkeypatch):
    monkeypatch.setattr("psycopg.Connection.cancel_safe", lambda *_, **__: None)
    assert_cancelled(new_warehouse("postgresql").connector, "SELECT pg_sleep(3600)")


def test_mysql_hangs_up_when_it_has_no_connection_to_kill_with(new_warehouse):
    warehouse = new_warehouse("mysql")
    user = warehouse.name
    warehouse.execute(f"CREATE USER {user} WITH MAX_USER_CONNECTIONS 1", f"GRANT SELECT ON {user}.* TO {user}")
    try:
        with connected(warehouse, user=user, password="") as connector:
            assert_cancelled(connector, "SELECT SLEEP(3600)")
    finally:
        warehouse.execute(f"DROP USER {user}")


def test_mysql_oddities_become_plain_values(new_warehouse):
    warehouse = new_warehouse("mysql")
    warehouse.create("t", {"day": "DATE", "flag": "BIT(1)", "stock": "INT UNSIGNED", "grade": "ENUM('secret')"})
    warehouse.execute("SET sql_mode = ''", "INSERT INTO t VALUES ('0000-00-00', 1, 1, 'secret')")
    assert warehouse.rows("SELECT day, flag, stock - 2 FROM t") == [(None, 1, -1)]
    assert repr(warehouse.rows("SELECT SUM(stock) FROM t")) == "[(1,)]"
    assert "secret" not in repr(warehouse.catalog())


def test_clickhouse_types_and_replacing_tables(new_warehouse):
    warehouse = new_warehouse("clickhouse")
    columns = "id UInt64, code FixedString(4), city LowCardinality(Nullable(String)), grade Enum8('secret' = 1)"
    warehouse.execute(
        f"CREATE TABLE replaced ({columns}, tags Array(Int8)) ENGINE = ReplacingMergeTree ORDER BY id",
        "INSERT INTO replaced VALUES (1, 'ab', NULL, 'secret', [1])",
    )
    warehouse.create("plain", {"id": Kind.INTEGER})
    plain, replaced = warehouse.catalog().tables
    assert (plain.needs_final, replaced.needs_final) == (False, True)
    assert [column.kind for column in replaced.columns] == [Kind.INTEGER, *[Kind.TEXT] * 3, Kind.OTHER]
    assert "secret" not in repr(replaced)
    assert warehouse.rows("SELECT * FROM replaced") == [(1, "ab", None, "secret", [1])]
    with pytest.raises(Refusal):
        warehouse.rows("SELECT 1 SETTINGS max_execution_time = 0")


def test_clickhouse_follows_a_view_to_the_table_that_holds_its_rows(new_warehouse):
    warehouse = new_warehouse("clickhouse")
    warehouse.execute(
        "CREATE TABLE plain (id Int8) ENGINE = MergeTree ORDER BY id",
        "CREATE TABLE replaced (id Int8) ENGINE = ReplacingMergeTree ORDER BY id",
        "CREATE TABLE summed (id Int8, n Int8) ENGINE = SummingMergeTree ORDER BY id",
        "CREATE MATERIALIZED VIEW to_replaced TO replaced AS SELECT id FROM plain",
        "CREATE MATERIALIZED VIEW to_summed TO summed AS SELECT id, id AS n FROM plain",
        "CREATE MATERIALIZED VIEW with_own ENGINE = ReplacingMergeTree ORDER BY id AS SELECT id FROM plain",
    )
    needing = [table.name for table in warehouse.catalog().tables if table.needs_final]
    assert needing == ["replaced", "to_replaced", "with_own"]


def test_clickhouse_follows_a_distributed_table():
    definitions = {  # as system.tables gives them; chDB has no cluster
        ("dw", "local"): "ReplicatedReplacingMergeTree('/tables/{shard}/local', '{replica}') ORDER BY id",
        ("dw", "all"): "Distributed('main', 'dw', 'local', rand())",
        ("dw", "circle"): "Distributed('other', 'dw', 'circle')",
    }
    assert [_needs_final(table, definitions) for table in definitions] == [True, True, False]


def as_account(front, user):
    return closing(connect(replace(ConnectionSettings.from_url(front.url), user=user)))


@pytest.mark.parametrize("user", ["readonly2", "prepared"])
def test_clickhouse_read_only_profiles_give_right_numbers(clickhouse_front, user):
    with as_account(clickhouse_front, user) as connector:
        assert not connector.test().can_write
        assert rows_of(connector, "SELECT SUM(number) FROM numbers(0)") == [(None,)]


def test_a_clickhouse_profile_cannot_make_a_count_approximate_or_partial(clickhouse_front):
    sql = "SELECT count(DISTINCT number), getSetting('skip_unavailable_shards') FROM numbers(200000)"
    with as_account(clickhouse_front, "hasty") as connector:
        assert rows_of(connector, sql) == [(200_000, False)]


def test_clickhouse_profile_that_would_give_wrong_numbers_is_told_the_cure(clickhouse_front):
    with as_account(clickhouse_front, "readonly1") as connector, pytest.raises(Refusal, match="join_use_nulls = 1"):
        connector.test()


def test_clickhouse_hangs_up_when_it_may_not_kill(clickhouse_front):
    cancel = Cancel()
    with (
        as_account(clickhouse_front, "may_not_kill") as connector,
        pytest.raises(Refusal) as caught,
        connector.run("SELECT number FROM system.numbers", timeout=600, cancel=cancel) as rows,
    ):
        cancel.cancel()
        list(rows)
    assert caught.value.problem.code is Code.CANCELLED


@pytest.fixture(params=SERVERS, ids=str)
def private_server(request, tmp_path):
    """(url, stop, start) of a server that no other test uses."""
    if request.param is Engine.CLICKHOUSE:
        if not find_spec("chdb"):
            pytest.skip("Restarting ClickHouse needs chDB")
        with reserved_port() as port, closing(ClickHouseFront(tmp_path, port)) as front:
            yield front.url, front.close, front.start
        return
    if "ASKDATA_SERVERS_PREFIX" not in os.environ:
        pytest.skip("ASKDATA_SERVERS_PREFIX is not set; scripts/servers installs the servers")

    def script(action):
        environment = os.environ | {"ASKDATA_SERVERS_DATA": folder}
        return subprocess.check_output([SCRIPT, action, request.param], env=environment, text=True)

    # Not tmp_path, which the servers' own user cannot enter.
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        try:
            script("start")
            yield script("env").split()[1].partition("=")[2], lambda: script("stop"), lambda: script("start")
        finally:
            script("stop")


def test_a_restart_costs_only_the_queries_sent_meanwhile(private_server):
    url, stop, start = private_server
    settings = ConnectionSettings.from_url(url)
    with closing(connect(settings)) as idle, closing(connect(settings)) as busy:
        assert rows_of(idle, "SELECT 1") == rows_of(busy, "SELECT 1") == [(1,)]
        stop()
        with pytest.raises(Refusal) as caught:
            rows_of(busy, "SELECT 1")
        assert caught.value.problem.code is Code.SOURCE_UNAVAILABLE
        start()
        assert rows_of(idle, "SELECT 2") == rows_of(busy, "SELECT 2") == [(2,)]
