import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.utils import timezone
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from agents import tracing
from agents.models import Trace
from agents.tracing import forget_old_traces, span, traced
from metadata.access.grants import policy_for
from metadata.problems import Code, Refusal, refuse
from tests.admin_pages import address


@pytest.fixture
def record(shop):
    def one_turn(user):
        with traced(user) as recording:
            with span("write") as step, span("plan", kind="model") as call:
                call.set(tokens=12, model="small")
                step.keep(sql="SELECT 'marker'")
            with pytest.raises(Refusal), span("run", kind="tool"):
                raise refuse(Code.TIMEOUT, "marker took too long")
            recording.made_under("shop", policy_for(user, shop.source).fingerprint)
            recording.root.set(status="failed")
        return Trace.objects.get(id=recording.id)

    return one_turn


def test_a_turn_is_one_tree(shop, record):
    trace = record(shop.user("analysts"))
    tree = [(each["name"], each.get("depth", 0), each.get("error")) for each in trace.spans]
    assert tree == [("turn", 0, None), ("write", 1, None), ("plan", 2, None), ("run", 1, "TIMEOUT")]
    assert (trace.status, trace.tokens) == ("failed", 12)


def test_later_work_joins_its_turn(shop, record):
    trace = record(shop.user("analysts"))
    with traced(trace.user, "analysis", continuing=trace.id), span("word", kind="model") as call:
        call.set(tokens=5)
    trace.refresh_from_db()
    assert (len(trace.spans), trace.tokens, trace.status, trace.source) == (6, 17, "failed", "shop")


def test_content_is_shown_only_under_covering_access(shop, shop_owner, record):
    page = address(record(shop.user("analysts")))
    shown = shop_owner.get(page).text
    assert "small" in shown
    assert "marker" not in shown

    shop_owner.user.groups.add(*shop.user("analysts").groups.all())
    assert "marker" in shop_owner.get(page).text

    shop.source.owners.clear()
    assert shop_owner.get(page).status_code == 404


def test_old_traces_are_removed(shop, record):
    old, recent = (record(shop.user("analysts")) for _ in range(2))
    Trace.objects.filter(id=old.id).update(started_at=timezone.now() - timedelta(days=31))
    forget_old_traces()
    assert list(Trace.objects.all()) == [recent]


def test_exported_spans_hold_no_content(shop, record, settings, monkeypatch):
    bodies = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.handle_request, daemon=True).start()
        settings.ASKDATA_OTLP_URL = f"http://127.0.0.1:{collector.server_port}/v1/traces"
        tracer = tracing._tracer.__wrapped__()
        monkeypatch.setattr(tracing, "_tracer", lambda: tracer)
        trace = record(shop.user("analysts"))
        tracer.span_processor.shutdown()

    spans = ExportTraceServiceRequest.FromString(bodies[0]).resource_spans[0].scope_spans[0].spans
    assert {(each.name, each.trace_id.hex()) for each in spans} == {(each["name"], trace.id) for each in trace.spans}
    assert b"askdata.tokens" in bodies[0]
    assert b"marker" not in bodies[0]
