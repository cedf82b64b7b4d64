"""The official client, against a real server and a real process."""

import asyncio
import json
import sys
import threading
from contextlib import asynccontextmanager
from urllib.parse import quote

import httpx2
import pytest
from django.conf import settings
from django.db import connection
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from askdata.mcp.offers import OFFERS
from askdata.models import ApiToken
from askdata.pools import in_pool
from metadata.models import AuditEntry
from metadata.runs.attempt import Attempt

pytestmark = pytest.mark.one_database_is_enough

SHOP = {"source": "shop"}
LINES = SHOP | {"table": "order_lines"}
# Each tool's arguments, and something that its result must hold.
CALLS = {
    "ask": ({"question": "上个月销售额", "today": "2026-05-13"}, '"rows":[[255]]'),
    "query_metrics": ({"request": {"measures": [{"metric": "revenue"}]}}, '"rows":[[615]]'),
    "list_metrics": ({}, '"calibers":["net","gross"]'),
    "get_metric_definition": (SHOP | {"metrics": ["revenue"]}, "SUM(price * quantity - discount)"),
    "list_related_reports": (SHOP, "Morning"),
    "get_metric_daily_value": (SHOP | {"metric": "revenue"}, '"2026-05-12":"12345678901234567.89"'),
    "list_tables": ({}, '"table":"stores"'),
    "search_table_by_business": ({"text": "门店"}, '"table":"stores"'),
    "get_table_schema": (SHOP | {"tables": ["stores"]}, '"name":"city"'),
    "get_table_owner": (LINES, '"is_restricted":false'),
    "get_field_lineage": (LINES | {"column": "price"}, '"from_column":"cost"'),
    "get_task_info": (LINES, '"name":"lines"'),
    "get_task_run_history": (LINES, '"rows":4242'),
    "get_task_dependencies": (LINES, '"task":"after"'),
    "search_documents": ({"query": "When is a refund paid?"}, "seven days"),
    "dry_run_query": (SHOP | {"sql": "SELECT city FROM stores"}, "LIMIT"),
    "execute_query": (SHOP | {"sql": "SELECT 9007199254740993, 4.5e30"}, '"rows":[["9007199254740993",4.5e'),
    "explain_caliber": (SHOP | {"metric": "revenue", "language": "zh"}, "业务"),
    "trace_lineage": (LINES, "comes from products"),
    "change_impact": (LINES, "Morning"),
}
ENDLESS = "SELECT COUNT(*) FROM " + ", ".join(f"orders o{number}" for number in range(12))
LISTING = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@asynccontextmanager
async def over_http(server, key, mode="auto"):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(f"http://{server}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


async def call_every_tool(client):
    listed = (await client.list_tools()).tools
    assert [tool.name for tool in listed] == list(CALLS)
    assert all(tool.annotations.read_only_hint for tool in listed)
    for name, (arguments, expected) in CALLS.items():
        result = await client.call_tool(name, arguments)  # the client checks it against the output schema
        assert not result.is_error and expected in result.content[0].text, (name, result.content)
        assert json.loads(result.content[0].text) == result.structured_content


async def error_of(client, name):
    result = await client.call_tool(name, CALLS[name][0])
    return result.structured_content["error"]["code"] if result.is_error else None


async def lose_the_query_scope(client):
    await in_pool(lambda: ApiToken.objects.update(may_query=False))
    hidden = OFFERS.keys() - {tool.name for tool in (await client.list_tools()).tools}
    assert hidden == {"ask", "query_metrics", "get_metric_daily_value", "dry_run_query", "execute_query"}
    assert {await error_of(client, name) for name in hidden} == {"PERM_DENIED"}
    assert await error_of(client, "list_tables") is None


def test_over_http(server, company):
    async def work(key):
        async with over_http(server, key) as client:
            await call_every_tool(client)
            await lose_the_query_scope(client)
            await in_pool(ApiToken.objects.all().delete)
            with pytest.raises(MCPError, match="revoked"):
                await error_of(client, "list_tables")

    asyncio.run(work(ApiToken.issue(company.user("analysts"))))


def test_over_stdio(server, company, tmp_path):
    """The process gets a home whose database and secrets are the test's own."""
    (home := tmp_path / "home").mkdir()
    for key in ("secret_key", "encryption_key"):
        (home / key).symlink_to(settings.ASKDATA_HOME / key)
    (home / "askdata.sqlite3").symlink_to(connection.settings_dict["NAME"])
    variables = {"ASKDATA_HOME": str(home), "ASKDATA_TOKEN": ApiToken.issue(company.user("analysts"))}
    if connection.vendor == "postgresql":
        own = {name: quote(str(value), safe="") for name, value in connection.settings_dict.items()}
        variables["ASKDATA_DATABASE_URL"] = "postgresql://{USER}:{PASSWORD}@{HOST}:{PORT}/{NAME}".format(**own)
    # The test's database is made from the models, so there is nothing to migrate.
    variables["DJANGO_SETTINGS_MODULE"] = "askdata.settings"
    start = "import django; django.setup(); from askdata import cli; from askdata.management import base\n"
    start += "base.migrate = lambda: None; cli.main()"
    arguments = ["-c", start, "mcp"]

    async def work():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=variables)) as client:
            await call_every_tool(client)
            await lose_the_query_scope(client)
            await in_pool(ApiToken.objects.all().delete)
            assert await error_of(client, "list_tables") == "UNAUTHENTICATED"
            with pytest.raises(MCPError, match="revoked"):
                await client.list_tools()

    asyncio.run(work())


def test_what_the_door_refuses(server, admin_user, settings):
    settings.ALLOWED_HOSTS = ["127.0.0.1", ".example.com"]
    good = {"Authorization": f"Bearer {ApiToken.issue(admin_user)}", "Accept": "application/json, text/event-stream"}
    with httpx2.Client(base_url=f"http://{server}", trust_env=False, timeout=60) as http:
        for headers, body, status, said in [
            ({}, LISTING, 200, "list_tables"),
            ({"Host": "data.example.com:8443", "Origin": "https://data.example.com:8443"}, LISTING, 200, "list_tables"),
            ({"Authorization": ""}, LISTING, 401, "UNAUTHENTICATED"),
            ({"Authorization": "Bearer wrong"}, LISTING, 401, "UNAUTHENTICATED"),
            ({"Host": "example.org"}, LISTING, 421, "NOT_ALLOWED"),
            ({"Origin": "https://example.org"}, LISTING, 403, "PERM_DENIED"),
            ({}, "x" * 2**20, 413, "TOO_LARGE"),
        ]:
            reply = http.post("/mcp", json=body, headers=good | headers)
            assert (reply.status_code, said in reply.text) == (status, True), headers
            assert ("WWW-Authenticate" in reply.headers) == (status == 401)


def test_a_caller_who_leaves_stops_the_query(server, shop, monkeypatch):
    started, fetch = threading.Event(), Attempt.fetch
    monkeypatch.setattr(Attempt, "fetch", lambda *given: started.set() or fetch(*given))

    async def work(key, mode):
        started.clear()
        async with over_http(server, key, mode) as client:
            calling = asyncio.create_task(client.call_tool("execute_query", SHOP | {"sql": ENDLESS}))
            assert await asyncio.to_thread(started.wait, 30)
            calling.cancel()
        while not (entry := await in_pool(AuditEntry.objects.filter(purpose="tool").first)):
            await asyncio.sleep(0.02)
        return entry

    for mode in ("auto", "legacy"):
        entry = asyncio.run(work(ApiToken.issue(shop.user("analysts")), mode))
        assert entry.code == "CANCELLED"
        AuditEntry.objects.all().delete()
