import gzip
import socket
import threading

import pytest

from agents.outside.arguments import fitted
from agents.outside.form import Address, Offer
from agents.outside.requests import call_if_unchanged, list_offers
from metadata.connectors import Cancel
from metadata.problems import Code, Refusal

JSON, EVENTS = {"content_type": "application/json"}, {"content_type": "text/event-stream"}


def call(scheduler, tool, seconds=30, cancel=None, **arguments):
    offer = next(o for o in list_offers(Address("scheduler", scheduler.url, 30, scheduler.token)) if o.name == tool)
    address = Address("scheduler", scheduler.url, seconds, scheduler.token)
    return call_if_unchanged(address, offer, arguments, cancel or Cancel())


@pytest.mark.parametrize(
    ("status", "body", "more", "code", "words"),
    [
        (200, b" ", JSON | {"every": 0.02}, Code.TIMEOUT, "in time"),
        (200, b": ping\n\n", EVENTS | {"every": 0.02}, Code.TIMEOUT, "in time"),
        (200, b" " * 200_000, JSON | {"every": 0.001}, Code.TOO_LARGE, "1,000,000 bytes"),
        (200, b":" * 200_000 + b"\n\n", EVENTS | {"every": 0.001}, Code.TOO_LARGE, "1,000,000 bytes"),
        (200, gzip.compress(b" " * 2_000_000), JSON | {"content_encoding": "gzip"}, Code.SOURCE_UNAVAILABLE, "compr"),
        (307, b"", {"location": "/elsewhere"}, Code.SOURCE_UNAVAILABLE, "no redirect"),
        (403, b"", {}, Code.SOURCE_UNAVAILABLE, "refused AskData's token"),
        (502, b"bad gateway", {}, Code.SOURCE_UNAVAILABLE, "HTTP 502"),
        (200, b"<html>", {"content_type": "text/html"}, Code.SOURCE_UNAVAILABLE, "no valid MCP"),
    ],
    ids=["drips", "pings", "floods", "floods events", "compresses", "redirects", "refuses", "breaks", "is no MCP"],
)
def test_a_server_that_misbehaves_is_named_with_the_cause(scheduler, status, body, more, code, words):
    scheduler.instead = scheduler.reply(status, body, **more)
    with pytest.raises(Refusal, match=words) as refused:
        list_offers(Address("scheduler", scheduler.url, 0.2 if code is Code.TIMEOUT else 30, scheduler.token))
    assert refused.value.problem.code is code
    assert scheduler.paths <= {"/mcp"}


def test_a_server_that_is_down():
    with socket.socket() as held:  # ours, and not listening
        held.bind(("127.0.0.1", 0))
        with pytest.raises(Refusal, match="connection to the outside server gone failed"):
            list_offers(Address("gone", f"http://127.0.0.1:{held.getsockname()[1]}/mcp", 30, ""))


def test_a_server_from_before_discovery_gets_the_handshake(scheduler):
    scheduler.instead, scheduler.at = scheduler.reply(400), "server/discover"
    assert call(scheduler, "last_run", task="a").data["status"] == "succeeded"
    assert scheduler.seen["initialize"] == 2


def test_a_large_reply_within_the_limit_arrives(scheduler):
    assert len(call(scheduler, "list_tables", size=400_000).text) == 400_000


def test_cancelling_stops_the_tool_on_its_server_too(scheduler):
    cancel = Cancel()
    threading.Thread(target=lambda: scheduler.entered.wait(30) and cancel.cancel()).start()
    with pytest.raises(Refusal) as refused:
        call(scheduler, "wait", cancel=cancel)
    assert refused.value.problem.code is Code.CANCELLED
    assert scheduler.stopped.wait(30)


def test_an_echoed_token_and_control_characters_are_taken_out(scheduler):
    scheduler.status = f"\x00\x1b[2J{scheduler.token}"
    reply = call(scheduler, "last_run", task="a")
    assert reply.data["status"] == "[2J***"
    assert scheduler.token not in reply.text


@pytest.mark.parametrize(
    ("schema", "given", "sent"),
    [
        ('{"type": "integer"}', "3", {"a": 3}),
        ('{"type": "string"}', "007", {"a": "007"}),
        ('{"anyOf": [{"type": "boolean"}, {"type": "null"}]}', "true", {"a": True}),
        ('{"type": ["string", "integer"]}', "3", {"a": "3"}),
        ('{"type": "array"}', '["x"]', {"a": ["x"]}),
        ('{"type": "number"}', "NaN", {"a": "NaN"}),
        ('{"$ref": "#/$defs/Kind"}', "3", {"a": "3"}),
        ("true", "3", {"a": "3"}),
        ('{"type": "string"}', "", {}),
    ],
)
def test_text_becomes_the_type_that_the_schema_asks_for(schema, given, sent):
    written = f'{{"properties": {{"a": {schema}}}}}'
    offer = Offer(name="t", description="", input_schema=written, output_schema="", claims_read_only=False)
    assert fitted(offer, {"a": given}) == sent
    with pytest.raises(Refusal, match="no argument named b"):
        fitted(offer, {"b": given})
