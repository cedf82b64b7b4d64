"""The two things that AskData asks of an outside server: its tools, and one call. Slow to import."""

import json
import re
from typing import Any

from mcp import Client, MCPError
from mcp.types import CONNECTION_CLOSED, CallToolResult, TextContent, Tool
from pydantic import JsonValue

from agents.outside.connection import in_session
from agents.outside.form import TOOL_NAME, Address, Offer, OutsideReply
from metadata.connectors import Cancel
from metadata.language import gettext as _
from metadata.problems import Code, refuse

MOST_TOOLS = 500
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def list_offers(address: Address) -> list[Offer]:
    offers = in_session(address, lambda client: _offers(client, address), Cancel())
    if len(offers) > MOST_TOOLS:
        message = _("The outside server {server} offers more than {most} tools.")
        raise refuse(Code.TOO_LARGE, message.format(server=address.name, most=MOST_TOOLS))
    return list(offers.values())


def call_if_unchanged(
    address: Address, picked: Offer, arguments: dict[str, JsonValue], cancel: Cancel
) -> OutsideReply | Offer | None:
    """The reply. Where the tool is no longer what was picked, it is not called: this gives what it is now, if any."""

    async def work(client: Client) -> OutsideReply | Offer | None:
        if (offered := (await _offers(client, address)).get(picked.name)) != picked:
            return offered
        try:
            result = await client.call_tool(picked.name, arguments)
        except MCPError as error:
            if error.code == CONNECTION_CLOSED:
                raise
            result = CallToolResult(content=[TextContent(text=error.message)], is_error=True)
        return _reply(address, picked.name, result)

    return in_session(address, work, cancel)


async def _offers(client: Client, address: Address) -> dict[str, Offer]:
    """Pages without end run into the session's limits. A tool whose name no skill could write is left out."""
    tools, cursor = list[Tool](), None
    while True:
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            return {tool.name: _offer(tool, address) for tool in tools if re.fullmatch(TOOL_NAME, tool.name)}


def _offer(tool: Tool, address: Address) -> Offer:
    def written(schema: object) -> str:
        return json.dumps(_clean(schema, address), ensure_ascii=False, indent=2, sort_keys=True) if schema else ""

    return Offer(
        name=tool.name,
        description=_clean(tool.description or "", address),
        input_schema=written(tool.input_schema),
        output_schema=written(tool.output_schema),
        claims_read_only=bool(tool.annotations and tool.annotations.read_only_hint),
    )


def _reply(address: Address, tool: str, result: CallToolResult) -> OutsideReply:
    """Only text and structured content are read. No link, image or resource is fetched or shown."""
    data = _clean(result.structured_content, address)
    text = "\n".join(_clean(part.text, address) for part in result.content if isinstance(part, TextContent))
    if not text and data is not None:
        text = json.dumps(data, ensure_ascii=False)
    failed = _("The tool {tool} of the outside server {server} reported an error.")
    problem = failed.format(tool=tool, server=address.name) if result.is_error else ""
    return OutsideReply(server=address.name, tool=tool, text=text, data=data, problem=problem)


def _clean(value: Any, address: Address) -> Any:
    """Without the token, which a server may echo, and without characters that act on a terminal or a database."""
    match value:
        case str():
            text = _CONTROLS.sub("", value)
            return text.replace(address.token, "***") if address.token else text
        case list():
            return [_clean(item, address) for item in value]
        case dict():
            return {_clean(key, address): _clean(item, address) for key, item in value.items()}
    return value
