"""The same calls through MCP and through the API, on the demo: `uv run python -m benchmarks.mcp_calls`.

Both are sent as plain HTTP, so that the figures hold the server's work and not a client library's.
"""

import json
import os
import tempfile
from functools import partial
from urllib.parse import urlencode

from benchmarks.doors import ASKDATA, QUESTION, call, printed, report, serving

VERSION = "2026-07-28"
META = {"io.modelcontextprotocol/protocolVersion": VERSION, "io.modelcontextprotocol/clientCapabilities": {}}

RUNS = 40


def measure(port: int, bearer: str) -> None:
    def api(path: str, body: object = None) -> None:
        reply, text = call(port, f"/api/v1/{path}", body, Authorization=bearer)
        assert reply.status == 200, text

    def mcp(name: str, arguments: object) -> dict[str, list[dict[str, str]]]:
        params = {"name": name, "arguments": arguments, "_meta": META}
        headers = {"MCP-Protocol-Version": VERSION, "Mcp-Method": "tools/call", "Mcp-Name": name}
        headers |= {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        result = json.loads(call(port, "/mcp", body, Authorization=bearer, **headers)[1])["result"]
        assert not result["isError"], result
        return result["structuredContent"]

    report("the first MCP call, which loads the SDK", lambda: mcp("list_tables", {}), runs=1)
    first = mcp("list_tables", {})["items"][0]
    one = {"source": first["source"], "sql": "SELECT 1"}
    many = one | {"sql": f"SELECT * FROM {first['table']}"}
    for title, path, body, name, arguments in [
        ("SELECT 1", "sql", one, "execute_query", one),
        ("a table, up to 500 rows", "sql", many, "execute_query", many),
        ("a question", "ask", {"question": QUESTION}, "ask", {"question": QUESTION}),
        (
            "a table search",
            f"tables?{urlencode({'q': QUESTION})}",
            None,
            "search_table_by_business",
            {"text": QUESTION},
        ),
    ]:
        report(f"{title}, API", partial(api, path, body), RUNS)
        report(f"{title}, MCP", partial(mcp, name, arguments), RUNS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ASKDATA_HOME=home, ASKDATA_USER_RATE_LIMIT="0")
        with serving(*ASKDATA, "demo") as port:
            measure(port, f"Bearer {printed('create_token', 'bench', '--superuser')}")
