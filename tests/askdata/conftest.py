import json
import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from django.db import connection
from playwright.sync_api import expect, sync_playwright

from askdata.models import ApiToken
from askdata.pools import turn_pool
from tests.browser import CHROMIUM

expect.set_options(timeout=30_000)  # only a failing test waits this long, and CI's cores are busy

# Logged where a test leaves the page, or goes offline, while a part loads. Chromium logs other failures itself.
ABANDONED = re.compile(r"^htmx:(afterRequest|sendAbort|sendError)|ERR_INTERNET_DISCONNECTED")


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
    turn_pool.shutdown()  # work can outlast its request, and must not write while the tables are emptied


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


@pytest.fixture
def open_window(monkeypatch, tmp_path):
    """`open_window(origin, **device)` gives a page in Chromium. Screenshots are left in the test's temporary folder.

    The test fails on a script error, a failed request, a breach of the CSP or a request to another host.
    """
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs a loop on this thread
    faults = []

    def note(message):
        if message.type == "error" and not ABANDONED.search(message.text):
            faults.append(f"{message.text} {message.location['url']}")

    def open_(origin, **device):
        window = browser.new_context(base_url=origin, **device)
        window.on("weberror", lambda error: faults.append(error.error))
        window.on("console", note)
        window.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        return window.new_page()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield open_
        for number, page in enumerate(page for window in browser.contexts for page in window.pages):
            page.screenshot(path=tmp_path / f"last-{number}.png")
    assert faults == []


@pytest.fixture
def visit(server, open_window, client, settings):
    """`visit(user, path, **device)` opens a page of `server`, signed in."""

    def open_(user, path="/", **device):
        client.force_login(user)
        origin, name = f"http://{server}", settings.SESSION_COOKIE_NAME
        page = open_window(origin, **device)
        page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": origin}])
        page.goto(path)
        return page

    return open_
