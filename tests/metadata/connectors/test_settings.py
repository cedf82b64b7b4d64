import subprocess
import sys
from contextlib import suppress
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from metadata.catalog import Engine
from metadata.connectors import ConnectionSettings, Tls, TlsMode
from metadata.problems import Code, Refusal


@pytest.mark.parametrize(
    ("url", "engine", "address"),
    [
        ("postgres://u:p@db/shop", Engine.POSTGRESQL, "db:5432/shop"),
        ("postgresql://u@[::1]:6432/shop", Engine.POSTGRESQL, "[::1]:6432/shop"),
        ("mariadb://u:p@ss@db/%E5%BA%97", Engine.MYSQL, "db:3306/店"),
        ("clickhouse://db", Engine.CLICKHOUSE, "db:8123/default"),
        ("clickhouse://db/dw?tls=verify", Engine.CLICKHOUSE, "db:8443/dw"),
        ("sqlite:////data/shop.db", Engine.SQLITE, "/data/shop.db"),
        (" duckdb:////data/my%20shop.db\n", Engine.DUCKDB, "/data/my shop.db"),
    ],
)
def test_urls(url, engine, address):
    settings = ConnectionSettings.from_url(url)
    assert (settings.engine, settings.address) == (engine, address)


@pytest.mark.parametrize(("port", "mode"), [(8443, TlsMode.VERIFY), (8123, TlsMode.PREFER)])
def test_clickhouses_https_port_implies_tls(port, mode):
    assert ConnectionSettings.from_url(f"clickhouse://db:{port}").tls.mode is mode


def test_options():
    url = "mysql://db/shop?schemas=dw_*,ads&exclude_schemas=*_tmp&time_zone=Etc/GMT+5&tls_ca=/ca.pem"
    settings = ConnectionSettings.from_url(url)
    assert (settings.tls, settings.zone.key) == (Tls(TlsMode.VERIFY, "/ca.pem"), "Etc/GMT+5")
    assert list(filter(settings.includes, ["shop", "DW_a", "dw_tmp", "ads"])) == ["DW_a", "ads"]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("oracle://u:s3cret@db/shop", "starts with one of"),
        ("u:s3cret@db/shop", "starts with one of"),
        ("mysql://u:s3cret@db", "names no database"),
        ("mysql://u:s3cret@db:port/shop", "does not have the form"),
        ("mysql://u:12/s3cret@db/shop", "does not have the form"),
        ("mysql://u:12?s3cret@db/shop", "does not have the form"),
        ("mysql://u:s3cret#@db/shop", "does not have the form"),
        ("postgresql://%2Frun%2Fpostgresql/shop", "does not have the form"),
        ("postgresql://a,b/shop", "does not have the form"),
        ("postgresql://db/host%3Delsewhere%00", "does not have the form"),
        ("postgresql://db/shop?password=s3cret", "option password is not accepted"),
        ("mysql://db/shop?local_infile=1", "option local_infile is not accepted"),
        ("sqlite:////data/shop.db?mode=rwc", "option mode is not accepted"),
        ("sqlite:///shop.db", "absolute path"),
        ("duckdb:///:memory:", "absolute path"),
        ("mysql://db/shop?tls=yes", "tls is one of"),
        ("mysql://db/shop?tls=require&tls_ca=/ca.pem", "would not be used"),
        ("mysql://db/shop?tls_key=/key.pem", "needs tls_cert"),
        ("mysql://db/shop?time_zone=Beijing", "not a time zone"),
    ],
)
def test_a_bad_url_is_refused_with_its_cause(url, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        ConnectionSettings.from_url(url)
    assert caught.value.problem.code is Code.INVALID
    assert "s3cret" not in repr(caught.value)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_any_password_arrives_whole_and_is_never_shown(text):
    password = f"1{text}s3cret"
    settings = ConnectionSettings.from_url(f"mysql://u:{quote(password, safe='')}@db/shop")
    assert settings.password == password
    assert "s3cret" not in repr(settings)
    with suppress(Refusal):
        assert "s3cret" not in repr(ConnectionSettings.from_url(f"mysql://u:{password}@db/shop"))


def test_drivers_load_only_with_their_engine():
    code = """
import sys
from metadata.connectors import ConnectionSettings, connect
connect(ConnectionSettings.from_url("mysql://db/shop"))
print(*{"psycopg", "pymysql", "duckdb", "clickhouse_connect", "django"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["pymysql"]
