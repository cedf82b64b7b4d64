from io import StringIO

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import connection

from askdata import environment
from askdata.management.scaling import warn_if_short_of_connections
from askdata.models import ApiToken
from metadata.encryption import encrypt
from metadata.models import AuditEntry

KEY = "0123456789abcdef" * 4


def run(*arguments):
    call_command(*arguments, stdout=(printed := StringIO()), stderr=StringIO())
    return printed.getvalue()


@pytest.mark.parametrize(
    ("setting", "variable"), [("SECRET_KEY", "ASKDATA_SECRET_KEY"), ("ASKDATA_ENCRYPTION_KEY",) * 2]
)
def test_another_key_is_refused_until_it_is_accepted(db, settings, setting, variable):
    run("create_token", "ann")
    assert "already" in run("accept_keys")
    setattr(settings, setting, KEY)
    with pytest.raises(CommandError, match=rf"used with: {variable}\. ") as caught:
        run("create_token", "ann")
    assert KEY not in str(caught.value)
    assert ApiToken.objects.count() == 1
    assert "The new" in run("accept_keys")
    run("create_token", "ann")


@pytest.mark.one_database_is_enough
def test_uploads_and_the_audit_log_outlive_the_encryption_key(admin_client, settings, tmp_path):
    settings.ASKDATA_HOME = tmp_path / "home"
    (file := tmp_path / "cities.csv").write_text("city,stores\nXi'an,2\n")
    run("add_source", "cities", str(file))
    AuditEntry.objects.update(encrypted_detail=encrypt(b"an error's text"))
    page = f"/admin/metadata/auditentry/{AuditEntry.objects.first().pk}/change/"
    assert "an error&#x27;s text" in admin_client.get(page).text
    settings.ASKDATA_ENCRYPTION_KEY = KEY
    run("accept_keys")
    assert "still current" in run("sync_source", "cities")
    assert admin_client.get(page).status_code == 200


def test_a_key_comes_from_its_variable_or_a_file(monkeypatch, tmp_path):
    assert environment.secret("A_KEY") == ""
    (tmp_path / "key").write_text(f"{KEY}\n")
    monkeypatch.setenv("A_KEY_FILE", str(tmp_path / "key"))
    monkeypatch.setenv("B_KEY", KEY)
    assert environment.secret("A_KEY") == environment.secret("B_KEY") == KEY


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"A_KEY": "hunter2"}, "50 characters"),
        ({"A_KEY": KEY, "A_KEY_FILE": "empty"}, "not both"),
        ({"A_KEY_FILE": "missing"}, "cannot be read"),
        ({"A_KEY_FILE": "empty"}, "is empty"),
    ],
)
def test_a_bad_key(monkeypatch, tmp_path, variables, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").touch()
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=message):
        environment.secret("A_KEY")


def test_proxies_are_addresses_or_networks(monkeypatch):
    monkeypatch.setenv("PROXIES", "10.0.0.0/24, ::1,")
    assert environment.networks("PROXIES") == ["10.0.0.0/24", "::1/128"]
    for bad in ("*", "proxy.example.com", "10.0.0.1/24"):
        monkeypatch.setenv("PROXIES", bad)
        with pytest.raises(ImproperlyConfigured, match="PROXIES must list"):
            environment.networks("PROXIES")


@pytest.mark.one_database_is_enough
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("worker", "need ASKDATA_REDIS_URL"),
        ("serve --web-only", "need ASKDATA_REDIS_URL"),
        ("serve --processes 2", "need ASKDATA_REDIS_URL"),
        ("serve --processes 0", "from 1 to 64"),
        ("worker --threads many", "from 1 to 64"),
    ],
)
def test_what_cannot_work_is_refused_at_the_start(db, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments.split())


@pytest.mark.on_each_database
def test_too_few_connections_are_named_at_the_start(db, caplog):
    warn_if_short_of_connections(threads=2)
    assert not caplog.text
    warn_if_short_of_connections(threads=996, processes=64)
    assert ("64000 connections" in caplog.text) == (connection.vendor == "postgresql")


def test_djangos_checks_for_deployment_pass_behind_a_proxy(program, tmp_path):
    proxied = {"ASKDATA_PUBLIC_URL": "https://askdata.example.com", "ASKDATA_TRUSTED_PROXIES": "10.0.0.0/24"}
    with program(tmp_path, "check", "--deploy", "--fail-level", "INFO", **proxied) as process:
        assert process.communicate(timeout=60) == ("System check identified no issues (1 silenced).\n", "")
