"""Two web processes on one port, and a worker, as an operator's tools see them."""

import json
from types import SimpleNamespace

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.model_server import ModelServer
from tests.stack import eventually

TOKEN = "for-the-scraper-" * 4
WATCHED = {"ASKDATA_METRICS_TOKEN": TOKEN, "ASKDATA_LOG_FORMAT": "json", "ASKDATA_LOG_LEVEL": "info"}


@pytest.fixture(scope="module")
def running(stack):
    model = ModelServer()
    with_model = {"ASKDATA_MODEL_URL": model.url, "ASKDATA_MODEL": "scripted", "ASKDATA_THREADS": "4"}
    web = stack.web("--processes", "2", **WATCHED, **with_model)
    worker = stack.worker("--metrics-port", "0", **WATCHED)
    eventually(lambda: total(web.url, "askdata_pool_threads", state="free") == 8)  # both are up
    port = worker.wait_for("Monitoring is on port").split()[-1]
    yield SimpleNamespace(web=web, worker=worker, worker_url=f"http://127.0.0.1:{port}", model=model)
    model.close()


def get(url, token=TOKEN):
    return httpx2.get(url, headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=30)


def total(url, name, **labels):
    families = text_string_to_metric_families(get(f"{url}/prometheus").raise_for_status().text)
    samples = (sample for family in families for sample in family.samples if sample.name == name)
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def logged(process, **fields):
    lines = [json.loads(line) for line in process.printed.split("\n")[:-1] if line.startswith("{")]
    return [line for line in lines if fields.items() <= line.items()]


def test_only_the_token_opens_the_metrics(running, stack):
    for url in (running.web.url, running.worker_url):
        assert [get(f"{url}/prometheus", each).status_code for each in ("x", stack.token, TOKEN)] == [401, 401, 200]


def test_turns_of_both_processes_are_counted_once(running):
    web, asked = running.web, []

    def ask_until_both_have_answered():
        asked.append(web.ask("revenue in April 2026"))
        return len({line["pid"] for line in logged(web, message="turn")}) == 2

    eventually(ask_until_both_have_answered)
    assert total(web.url, "askdata_turn_seconds_count", door="api", status="answered", rung="1") == len(asked)
    assert total(web.url, "askdata_query_seconds_count", outcome="ran") >= len(asked)
    eventually(lambda: total(web.url, "askdata_request_seconds_count", door="api", status="200") == len(asked))


def test_model_calls_and_the_mcp_door(running):
    web = running.web
    running.model.queue(*["not what was asked for"] * 8)
    call = {"name": "ask", "arguments": {"question": "zorblat the frumious revenue"}}
    headers = {"Authorization": f"Bearer {web.token}", "Accept": "application/json, text/event-stream"}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    httpx2.post(f"{web.url}/mcp", json=body, headers=headers, trust_env=False, timeout=90).raise_for_status()
    assert total(web.url, "askdata_turn_seconds_count", door="mcp") == 1
    assert total(web.url, "askdata_model_call_seconds_count") > 0
    assert total(web.url, "askdata_model_tokens_total", direction="input") > 0


def test_lines_lead_from_a_request_to_its_trace_and_quote_nothing(running):
    web = running.web
    response = web.call("ask", {"question": "revenue in April 2026"})
    request_id = response.headers["X-Request-ID"]
    (request,) = eventually(lambda: logged(web, message="request", request_id=request_id))
    assert (request["route"], request["status"]) == ("/api/v1/ask", 200)
    assert logged(web, message="turn", request_id=request_id)[0]["trace_id"] == response.json()["trace_id"]
    get(f"{web.url}/sign-in/link?key=unguessable")
    last = get(f"{web.url}/unguessable").headers["X-Request-ID"]
    eventually(lambda: logged(web, request_id=last))
    assert [word for word in ("revenue", "SELECT", "unguessable", web.token) if word in web.printed] == []


def test_a_workers_jobs(running, stack):
    job = stack.python(
        "from metadata import jobs; from metadata.sources import get_source; jobs.queue('sync', get_source('shop')).pk"
    )
    eventually(lambda: logged(running.worker, message="job", job_id=str(job), status="done"))
    assert total(running.worker_url, "askdata_job_seconds_count", kind="sync", status="done") == 1
    eventually(lambda: total(running.web.url, "askdata_jobs") == 0)


def test_readiness_follows_the_servers(running, stack):
    def becomes(status, word):
        url = f"{running.web.url}/readyz"
        eventually(lambda: ((reply := get(url)).status_code, reply.json()["status"]) == (status, word))

    becomes(200, "ready")
    stack.sql("UPDATE django_migrations SET app = 'other' WHERE app = 'askdata'")
    becomes(503, "unavailable")
    stack.sql("UPDATE django_migrations SET app = 'askdata' WHERE app = 'other'")
    stack.servers("stop", "valkey")
    becomes(200, "degraded")
    stack.servers("stop", "postgresql")
    becomes(503, "unavailable")
    assert get(f"{running.web.url}/healthz").status_code == get(f"{running.web.url}/prometheus").status_code == 200
    stack.servers("start")
    becomes(200, "ready")
