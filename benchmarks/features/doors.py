"""A client for each door. They speak plain HTTP and WebSocket, so that no client library's work is timed."""

import json
from typing import Any
from urllib.parse import urlencode

from websockets.sync.client import connect

from benchmarks.stage import Failed, Server, printed

CHAT, API, MCP, COMMAND, ADMIN = DOORS = "chat", "API", "MCP", "command line", "admin"
USER = "benchmark"
_CSRF = "x" * 32  # Django asks only that the cookie and the header agree
_MCP_VERSION = "2026-07-28"
_MCP_META = {"io.modelcontextprotocol/protocolVersion": _MCP_VERSION, "io.modelcontextprotocol/clientCapabilities": {}}


def expect(outcome: object, reply: object) -> None:
    if not outcome:
        raise Failed(str(reply)[:2000])


class Doors:
    def __init__(self, server: Server) -> None:
        self.server = server
        self._bearer = f"Bearer {printed('create_token', USER, '--superuser')}"
        self._cookie = f"{server.sign_in(USER)}; csrftoken={_CSRF}"

    def api(self, path: str, body: object = None, **query: object) -> Any:
        return json.loads(self._call(f"/api/v1/{path}?{urlencode(query)}", body, Authorization=self._bearer))

    def mcp(self, tool: str, **arguments: object) -> Any:
        params = {"name": tool, "arguments": arguments, "_meta": _MCP_META}
        headers = {"MCP-Protocol-Version": _MCP_VERSION, "Mcp-Method": "tools/call", "Mcp-Name": tool}
        headers |= {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        result = json.loads(self._call("/mcp", body, Authorization=self._bearer, **headers))["result"]
        expect(not result["isError"], result)
        return result["structuredContent"]

    def download(self, path: str, **query: object) -> bytes:
        return self._call(f"{path}?{urlencode(query)}", None, Cookie=self._cookie)

    def page(self, path: str, **query: object) -> str:
        return self.download(path, **query).decode()

    def submit(self, path: str, **fields: object) -> str:
        """Gives where the form leads to, or else the page."""
        headers = {"Cookie": self._cookie, "X-CSRFToken": _CSRF, "Content-Type": "application/x-www-form-urlencoded"}
        reply, page = self.server.call(path, urlencode(fields, doseq=True), **headers)
        expect(reply.status in (200, 302), f"{path}: {reply.status}")
        return reply.getheader("Location") or page.decode()

    def socket(self) -> Any:
        """The chat's, as an open page holds it."""
        address, headers = f"ws://127.0.0.1:{self.server.port}/ws/chat", {"Cookie": self._cookie}
        return connect(address, origin=self.server.origin, additional_headers=headers, max_size=None, proxy=None)

    def _call(self, path: str, body: object, **headers: str) -> bytes:
        reply, content = self.server.call(path, body, **headers)
        expect(reply.status == 200, f"{path}: {reply.status} {content!r}")
        return content
