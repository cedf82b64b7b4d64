"""Where calls go, and what happens when an endpoint fails or lacks something."""

import threading

import pytest

from agents.answers import Usage
from agents.gateway import Gateway, Role
from agents.gateway.link import Link
from agents.models import ModelCall, ModelEndpoint, Trace
from agents.releases.current import published
from agents.tracing import traced
from metadata.connectors import Cancel
from metadata.problems import Code, Refusal
from tests.model_server import Fail, Hang, ModelServer, Say

ASK = [{"role": "user", "content": "hello"}]


def said(gateway, key="k", role=Role.SQL):
    """The text, or the code of the refusal."""
    try:
        return gateway.text(role, ASK, key=key)
    except Refusal as refusal:
        return refusal.problem.code


@pytest.fixture
def bystander():
    server = ModelServer()
    yield server
    server.close()


def test_the_settings_serve_each_chat_role_until_it_is_routed(routed, model_server):
    model_server.respond = lambda request: "ok"
    gateway = routed({"temperature": 0.7})
    for role in (Role.DISPATCH, Role.PLAN, Role.ANALYSIS, Role.SQL):
        said(gateway, role=role)
    assert [(r.body["model"], r.body["temperature"], r.headers["authorization"]) for r in model_server.requests] == [
        ("scripted", 0.1, "Bearer test-key"),
        ("scripted", 0, "Bearer test-key"),
        ("scripted", 0.4, "Bearer test-key"),
        ("first", 0.7, "Bearer sk-stored"),
    ]
    assert [role for role in Role if not gateway.has(role)] == [Role.EMBED, Role.RERANK]


@pytest.mark.parametrize("key", ["test-key", ""])
def test_nothing_is_taken_from_openai_variables(gateway, model_server, bystander, settings, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: Bearer ambient")
    monkeypatch.setenv("OPENAI_BASE_URL", bystander.url)
    settings.ASKDATA_MODEL_KEY = key
    model_server.queue("ok")
    assert said(gateway) == "ok"
    assert "ambient" not in str(model_server.requests[0].headers)
    assert model_server.requests[0].headers.get("authorization") == (f"Bearer {key}" if key else None)

    settings.ASKDATA_MODEL_URL = ""
    assert not gateway.has(Role.SQL)
    assert said(gateway) is Code.MODEL_UNAVAILABLE
    assert (len(model_server.requests), bystander.requests) == (1, [])


def test_a_redirect_is_not_followed(gateway, model_server, bystander):
    model_server.queue(Fail(307, headers={"Location": f"{bystander.url}/chat/completions"}))
    assert said(gateway) is Code.MODEL_UNAVAILABLE
    assert bystander.requests == []


def test_a_key_is_not_sent_to_another_url(routed, bystander):
    ModelEndpoint.objects.update(url=bystander.url)
    assert said(routed({})) is Code.MODEL_UNAVAILABLE
    assert bystander.requests == []
    assert "entered again" in ModelCall.objects.get().error


@pytest.mark.parametrize("fault", [Fail(429), Fail(500), Say("half an ans", ending="cut")])
def test_a_passing_fault_is_retried_under_one_key(gateway, model_server, fault):
    model_server.queue(fault, fault, "whole", "whole", "whole")
    assert [said(gateway), said(gateway), said(gateway, key="next")] == ["whole"] * 3
    *same, other = (request.headers["idempotency-key"] for request in model_server.requests)
    assert len(set(same)) == 1
    assert other not in same


def test_waits_grow_and_follow_retry_after(routed, model_server, monkeypatch):
    waits = []
    monkeypatch.setattr("agents.gateway.link.FIRST_WAIT_SECONDS", 1)
    monkeypatch.setattr(Link, "_sleep", lambda link, seconds: waits.append(int(seconds)))
    model_server.queue(Fail(500), Fail(500), "ok", Fail(429, headers={"Retry-After": "7"}), "ok")
    model_server.queue(Fail(429, headers={"Retry-After": "3600"}), "past the deadline")
    assert [said(routed({})) for _ in range(3)] == ["ok", "ok", Code.MODEL_UNAVAILABLE]
    assert waits == [1, 2, 7]


@pytest.mark.parametrize(
    ("fault", "attempts", "is_down"),
    [
        (Fail(500), 3, True),
        (Say("half", ending="cut"), 3, True),
        (Hang(), 1, True),
        (Say("<think>", ending="never"), 1, False),
        (Fail(429), 3, False),
        (Fail(401), 1, False),
        (Fail(400, "content policy"), 2, False),
        (Fail(200, body=b"<html>"), 1, False),
        (Fail(200, "no credit"), 1, False),
    ],
)
def test_a_lasting_fault_ends_cleanly(routed, model_server, fault, attempts, is_down):
    model_server.respond = lambda request: fault
    endless = isinstance(fault, Hang) or getattr(fault, "ending", "") == "never"
    assert said(routed({"timeout": 1 if endless else 60})) is Code.MODEL_UNAVAILABLE
    assert len(model_server.requests) == attempts
    model_server.respond = lambda request: "back"
    assert said(routed({})) == (Code.MODEL_UNAVAILABLE if is_down else "back")
    assert len(model_server.requests) == attempts + (not is_down)


def test_the_fallback_answers_and_the_prompt_must_fit_both(routed, model_server):
    model_server.respond = lambda request: Fail(503) if request.body["model"] == "first" else "second's"
    gateway = routed({"model": "second", "is_fallback": True, "context_limit": 6000, "reply_limit": 1000}, {})
    assert said(gateway) == said(gateway) == "second's"
    assert [request.body["model"] for request in model_server.requests] == ["first"] * 3 + ["second"] * 2
    assert gateway.context_limit(Role.SQL) == 5000
    with pytest.raises(Refusal, match="too long"):
        gateway.text(Role.SQL, [{"role": "user", "content": "字" * 20_000}], key="k")


@pytest.mark.parametrize("reply", [Hang(), Fail(429, headers={"Retry-After": "50"})])
def test_cancel_stops_a_wait_and_tries_nothing_else(routed, model_server, reply):
    cancel = Cancel()
    model_server.queue(reply, "ok")
    threading.Thread(target=lambda: model_server.asked.wait(30) and cancel.cancel()).start()
    assert said(routed({}, {"is_fallback": True}, cancel=cancel)) is Code.CANCELLED
    assert len(model_server.requests) == 1
    assert said(routed({})) == "ok"


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize("lacking", ["response_format", "temperature", "max_tokens", "stream_options", "stream"])
def test_an_untested_endpoint_is_asked_for_less_and_that_is_remembered(gateway, model_server, lacking, is_named):
    complaint = Fail(400, f"unsupported: {lacking}" if is_named else "bad request")
    model_server.respond = lambda request: complaint if lacking in request.body else {"tokens": 5}
    assert gateway.structured(Role.SQL, ASK, Usage, key="k").tokens == 5
    model_server.requests.clear()
    gateway.structured(Role.SQL, ASK, Usage, key="k")
    [request] = model_server.requests
    assert ("model_calls" in request.prompt) == ("response_format" not in request.body)
    assert ("temperature" in request.body) == (is_named and lacking != "temperature")


def test_the_trace_has_the_call_and_nothing_has_the_key(asker, model_server, caplog):
    model_server.queue("ok", Fail(401, "Incorrect API key: test-key"))
    gateway = Gateway(asker, published())
    with traced(asker):
        said(gateway), said(gateway)
    _turn, passed, failed = Trace.objects.get().spans
    assert (passed["kind"], passed["attributes"]["tokens"]) == ("model", gateway.usage.tokens)
    assert "hello" in passed["content"]["prompt"]
    assert "Incorrect API key: ***" in failed["content"]["error"]
    assert "HTTP 401" in caplog.text
    assert "test-key" not in f"{caplog.text}{failed}{list(ModelCall.objects.values())}"
