import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from django.db import connection

from askdata.models import ApiToken


@pytest.fixture
def api(client):
    """`api(user, "ask", body)` posts, and `api(user, "periods", text=...)` gets. Bytes are sent as they are."""

    def call(user, name, body=None, *, headers=None, **query):
        headers = {"Authorization": f"Bearer {ApiToken.issue(user)}", **(headers or {})}
        if body is None:
            return client.get(f"/api/v1/{name}", query, headers=headers)
        body = body if isinstance(body, bytes) else json.dumps(body)
        return client.post(f"/api/v1/{name}", body, "application/json", headers=headers)

    return call


@pytest.fixture
def server(transactional_db, monkeypatch):
    """The whole application on uvicorn, over the test's database. Gives its host and port."""
    # The pools outlive the test, and PostgreSQL will not drop a database that they are connected to.
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 0)
    config = uvicorn.Config("askdata.asgi:application", lifespan="off", log_config=None)
    running = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        config.load()
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        running.should_exit = True
        thread.join()


@pytest.fixture(scope="session")
def program():
    """Starts `askdata ARGUMENTS` as a process of its own, with a home and no other setting of ours."""

    @contextmanager
    def start(home, *arguments, **variables):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("ASKDATA_")}
        with subprocess.Popen(
            [sys.executable, "-c", "from askdata.cli import main; main()", *arguments],
            env=inherited | {"ASKDATA_HOME": str(home)} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    return start
