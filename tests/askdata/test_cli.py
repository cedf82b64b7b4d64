import signal
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError, call_command, get_commands

from askdata.cli import usage
from tests.stack import eventually


def one_message(process):
    printed, message = process.communicate(timeout=60)
    assert (process.returncode, printed, message.count("\n")) == (1, "", 1), message
    assert "hunter2" not in message
    return message


def test_help_needs_no_home(program, tmp_path):
    with program(tmp_path / "home", "--help") as process:
        assert process.communicate(timeout=60) == (usage() + "\n", "")
    assert not (tmp_path / "home").exists()


def test_help_describes_each_of_our_commands():
    described = {line.split()[0] for line in usage().splitlines() if line.startswith("  ") and line.split()[1:]}
    assert described == {name for name, app in get_commands().items() if app == "askdata"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ASKDATA_USER_RATE_LIMIT", "many"),
        ("ASKDATA_DATABASE_URL", "postgresql://ann:hunter2/x@127.0.0.1/askdata"),
        ("ASKDATA_REDIS_URL", "hunter2"),
    ],
)
def test_a_bad_setting(program, tmp_path, name, value):
    with program(tmp_path, "create_token", "ann", **{name: value}) as process:
        assert name in one_message(process)


@pytest.mark.parametrize(("home", "cause"), [("file/home", "cannot write to its home folder"), ("why?", "has a ?")])
def test_a_home_that_cannot_be_used(program, tmp_path, home, cause):
    (tmp_path / "file").touch()
    with program(tmp_path / home, "create_token", "ann") as process:
        assert cause in one_message(process)


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("ASKDATA_DATABASE_URL", "postgresql://ann:hunter2@127.0.0.1:{port}/askdata"),
        ("ASKDATA_REDIS_URL", "redis://:hunter2@127.0.0.1:{port}/0"),
    ],
)
def test_a_server_that_cannot_be_reached(program, tmp_path, name, url):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with program(tmp_path, "serve", **{name: url.format(port=not_listening.getsockname()[1])}) as process:
            message = one_message(process)
    assert name in message
    assert "refused" in message


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_a_busy_port(db, settings, command):
    before = set(settings.ASKDATA_HOME.iterdir()) | {settings.ASKDATA_HOME / "locks"}
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(CommandError, match="already in use"):
        call_command(command, port=busy.getsockname()[1])
    assert set(settings.ASKDATA_HOME.iterdir()) <= before


def test_a_port_that_is_none(db):
    with pytest.raises(CommandError, match=r"cannot listen on 127\.0\.0\.1:70000"):
        call_command("serve", port=70000)


def test_serve_prepares_an_empty_home_and_stops_cleanly(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with program(tmp_path / "home", "serve", "--port", "0") as process:
        address = urlsplit(process.stdout.readline().split()[-1])
        assert address.hostname == "127.0.0.1"
        assert "askdata sign_in_link" in process.stdout.readline()
        connection = HTTPConnection(address.netloc, timeout=30)
        connection.request("GET", "/healthz")
        assert connection.getresponse().status == 200
        eventually((tmp_path / "home" / "locks" / "tick").exists)  # the worker has taken its first task
        process.send_signal(signal.SIGTERM)
        # The worker shares these pipes, so they close only once it has gone too.
        assert (process.communicate(timeout=30), process.returncode) == (("", ""), 0)
        connection.close()
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
