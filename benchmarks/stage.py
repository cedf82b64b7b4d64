"""Where a benchmark runs: a throwaway home, the commands and the server on it, and plain HTTP to that server."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch
from urllib.parse import urlsplit

import django

ASKDATA = Path(sys.executable).with_name("askdata")


class Failed(RuntimeError):
    """A call did not do its work, so its time would mean nothing."""


@contextmanager
def scratch_home(**settings: str) -> Iterator[Path]:
    """Gives a folder with a home in it, for this process and its children. None of the caller's settings apply."""
    kept = {name: value for name, value in os.environ.items() if not re.match("ASKDATA_(?!TEST_)", name)}
    with TemporaryDirectory() as folder:
        ours = {"ASKDATA_HOME": f"{folder}/home", "ASKDATA_USER_RATE_LIMIT": "0"}
        with patch.dict(os.environ, kept | ours | settings, clear=True, DJANGO_SETTINGS_MODULE="askdata.settings"):
            yield Path(folder)


def start_django() -> None:
    """Opens the scratch home in this process. Models can be imported after it, and it works once in a process."""
    django.setup()
    from askdata.management.base import prepare_home

    prepare_home()


def printed(*arguments: object) -> str:
    """The output of an `askdata` command, which must succeed."""
    done = subprocess.run([ASKDATA, *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failed(f"askdata {arguments[0]} failed: {done.stderr or done.stdout}")
    return done.stdout.strip()


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def call(self, path: str, body: object = None, **headers: str) -> tuple[HTTPResponse, bytes]:
        """A GET, or a POST where there is a body. One that is not text is sent as JSON."""
        sent = body if isinstance(body, str | None) else json.dumps(body)
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request("GET" if sent is None else "POST", path, sent, headers)
            reply = connection.getresponse()
            return reply, reply.read()

    def sign_in(self, user: str) -> str:
        """The `Cookie` header of a new session."""
        link = urlsplit(printed("sign_in_link", user))
        reply, _body = self.call(f"{link.path}?{link.query}")
        return "; ".join(cookie.partition(";")[0] for cookie in reply.headers.get_all("Set-Cookie", []))


@contextmanager
def serving(*arguments: str) -> Iterator[Server]:
    """Runs `askdata serve` or `askdata demo`, as the arguments say, on a free port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([ASKDATA, *arguments, "--port", str(port)], stdout=subprocess.DEVNULL) as process:
        try:
            server = Server(port, process.pid)
            while not _is_up(server):
                if process.poll() is not None:
                    raise RuntimeError("The server did not start.")
                time.sleep(0.05)
            yield server
        finally:
            process.terminate()


def _is_up(server: Server) -> bool:
    try:
        return server.call("/healthz")[0].status == 200
    except ConnectionError:
        return False
