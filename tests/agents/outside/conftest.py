import json
import socket
import threading
from collections import Counter

import anyio
import pytest
import uvicorn
from django.contrib.auth.models import Group

from agents.models import OutsideServer
from agents.outside.tools import refresh

TOKEN = "s3cret-token"


class Scheduler:
    """A real SDK server. `instead` is an ASGI application that answers the requests for `at` in its place."""

    def __init__(self):
        from mcp.server.mcpserver import MCPServer
        from mcp.server.mcpserver.exceptions import ToolError

        self.mcp, self.entered, self.stopped = MCPServer("scheduler"), threading.Event(), threading.Event()
        self.reset()

        def last_run(task: str, limit: int = 1, day: str | None = None) -> dict[str, object]:
            """The last run of a task."""
            if task == "missing":
                raise ToolError("no such task <b>here</b>")
            return {"task": task, "limit": limit, "day": day, "status": self.status}

        async def wait() -> str:
            self.entered.set()
            try:
                await anyio.sleep_forever()
            finally:
                self.stopped.set()

        def list_tables(size: int = 1) -> str:
            return "x" * size

        self.last_run = last_run
        for function in (last_run, wait, list_tables):
            self.mcp.add_tool(function)
        self._app = self.mcp.streamable_http_app()

    def reset(self):
        self.status, self.instead, self.at, self.seen, self.paths = "succeeded", None, None, Counter(), set()
        self.entered.clear()
        self.stopped.clear()

    def describe(self, description=None, function=None):
        self.mcp.remove_tool("last_run")
        self.mcp.add_tool(function or self.last_run, name="last_run", description=description)

    async def __call__(self, scope, receive, send):
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        first = await receive()
        method = json.loads(first.get("body") or "{}").get("method")
        self.seen[method] += 1
        self.paths.add(scope["path"])
        waiting = [first]

        async def again():
            return waiting.pop() if waiting else await receive()

        if dict(scope["headers"]).get(b"authorization") != f"Bearer {TOKEN}".encode():
            return await self.reply(401)(scope, again, send)
        return await (self.instead if self.instead and self.at in (None, method) else self._app)(scope, again, send)

    @staticmethod
    def reply(status, body=b"", *, every=None, **headers):
        """With `every`, the body is sent again and again, until the client leaves."""

        async def app(scope, receive, send):
            named = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
            await send({"type": "http.response.start", "status": status, "headers": named})
            await receive()
            while every is not None:
                await send({"type": "http.response.body", "body": body, "more_body": True})
                with anyio.move_on_after(every):
                    return await receive()
            return await send({"type": "http.response.body", "body": body})

        return app


@pytest.fixture(scope="module")
def running_scheduler():
    scheduler = Scheduler()
    server = uvicorn.Server(uvicorn.Config(scheduler, log_config=None, interface="asgi3", timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        scheduler.url, scheduler.token = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", TOKEN
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield scheduler
        server.should_exit = True
        thread.join()


@pytest.fixture
def scheduler(running_scheduler):
    running_scheduler.reset()
    running_scheduler.describe()
    return running_scheduler


@pytest.fixture
def registered(db, scheduler):
    server = OutsideServer(name="scheduler", url=scheduler.url)
    server.store_key(TOKEN)
    server.save()
    refresh(server)
    return server


@pytest.fixture
def picked(registered):
    """Every tool, for the analysts."""
    registered.tools.update(is_picked=True)
    for tool in registered.tools.all():
        tool.groups.add(Group.objects.get_or_create(name="analysts")[0])
    return registered
