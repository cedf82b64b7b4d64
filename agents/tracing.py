"""One tree of spans for each turn, through OpenTelemetry.

What is `set` on a span is telemetry and may be exported. What it is told to `keep`, such as a prompt or SQL, goes only
into the stored trace, where it is shown to those whose access covers it.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from time import time_ns
from typing import Literal

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone
from opentelemetry import trace as otel
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from pydantic import BaseModel, Field, JsonValue
from pydantic_core import to_jsonable_python

from agents.models import Trace
from metadata.monitoring import TURNS, about, activity, facts
from metadata.problems import Code, Refusal

Kind = Literal["step", "model", "tool"]
Attribute = str | bool | int | float


class Span(BaseModel):
    name: str
    kind: Kind = "step"
    depth: int = 0
    start: int = Field(default_factory=time_ns)
    end: int = 0
    error: str = ""  # a code, since an error's text can quote data
    attributes: dict[str, Attribute] = {}
    content: dict[str, JsonValue] = {}

    def set(self, **attributes: Attribute | None) -> None:
        self.attributes.update((name, value) for name, value in attributes.items() if value is not None)

    def keep(self, **content: object) -> None:
        self.content.update(to_jsonable_python(content, serialize_unknown=True, inf_nan_mode="strings"))


@dataclass
class Recording:
    """The spans of one turn, in the order in which they began. The first is the turn's own."""

    id: str
    user: User
    spans: list[Span] = field(default_factory=list)
    source: str = ""
    access: str = ""  # the fingerprint of the policy that the kept content was made under

    @property
    def root(self) -> Span:
        return self.spans[0]

    def made_under(self, source: str | None, access: str) -> None:
        self.source, self.access = source or "", access


_current: ContextVar[tuple[Recording, int] | None] = ContextVar("recording", default=None)


@contextmanager
def traced(user: User, name: str = "turn", *, continuing: str = "", store: bool = True) -> Iterator[Recording]:
    """Record the spans inside. Work that goes on after the answer adds to that answer's trace, by `continuing` it."""
    recording = Recording(continuing, user)
    outer = _current.set((recording, 0))
    try:
        with otel.use_span(_parent(continuing), record_exception=False, set_status_on_exception=False), span(name):
            made = otel.get_current_span().get_span_context()
            # With OTEL_SDK_DISABLED set there are no ids, and the stored trace still needs one.
            recording.id = continuing or (f"{made.trace_id:032x}" if made.is_valid else uuid.uuid4().hex)
            with about(trace_id=recording.id):
                yield recording
    finally:
        _current.reset(outer)
        _report(recording)
        if store:
            _store(recording, is_new=not continuing)


@contextmanager
def span(name: str, kind: Kind = "step") -> Iterator[Span]:
    """Outside a trace it records nothing, so the same code can run in a job or a command."""
    current = _current.get()
    if current is None:
        yield Span(name=name, kind=kind)
        return
    recording, depth = current
    recording.spans.append(own := Span(name=name, kind=kind, depth=depth))
    outer = _current.set((recording, depth + 1))
    with _tracer().start_as_current_span(name, record_exception=False, set_status_on_exception=False) as exported:
        try:
            yield own
        except Exception as failure:
            own.error = failure.problem.code if isinstance(failure, Refusal) else Code.INTERNAL
            exported.set_status(otel.StatusCode.ERROR, own.error)
            raise
        finally:
            _current.reset(outer)
            own.end = time_ns()
            exported.set_attributes(
                {f"askdata.{key}": value for key, value in {"kind": kind, **own.attributes}.items()}
            )


def forget_old_traces() -> None:
    Trace.objects.filter(started_at__lt=timezone.now() - timedelta(days=settings.ASKDATA_TRACE_DAYS)).delete()


def _parent(trace_id: str) -> otel.Span:
    if not trace_id:
        return otel.INVALID_SPAN
    return otel.NonRecordingSpan(otel.SpanContext(int(trace_id, 16), uuid.uuid4().int >> 64, is_remote=True))


def _report(recording: Recording) -> None:
    root = recording.root
    seconds = (root.end - root.start) / 1e9
    labels = {
        "door": facts().get("door", "command"),
        "kind": root.name,
        "status": str(root.error or root.attributes.get("status", "answered")),
        "rung": root.attributes.get("rung", 0),
    }
    TURNS.time(seconds, **labels)
    more = {"trace_id": recording.id, "user_id": recording.user.pk, "ms": round(seconds * 1000)}
    activity.info("turn", extra={"fields": labels | more})


def _store(recording: Recording, *, is_new: bool) -> None:
    spans = [each.model_dump(exclude_defaults=True) | {"start": each.start} for each in recording.spans]
    earlier = None if is_new else Trace.objects.filter(id=recording.id, user=recording.user).first()
    trace = earlier or Trace(id=recording.id, user=recording.user, spans=[])
    if earlier and recording.access not in ("", earlier.access):
        # Content that was made under two different policies could be shown under neither.
        spans = [{key: value for key, value in each.items() if key != "content"} for each in spans]
    elif recording.access:
        trace.source, trace.access = recording.source, recording.access
    trace.spans += spans
    trace.status = str(recording.root.error or recording.root.attributes.get("status", trace.status))
    trace.milliseconds += (recording.root.end - recording.root.start) // 1_000_000
    trace.tokens += sum(int(each.attributes.get("tokens", 0)) for each in recording.spans if each.kind == "model")
    trace.save(force_insert=earlier is None)


@cache
def _tracer() -> otel.Tracer:
    """A provider of our own, so that other libraries' spans are never collected or sent."""
    provider = TracerProvider(ALWAYS_ON, Resource.create({"service.name": "askdata"}))
    if settings.ASKDATA_OTLP_URL:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter  # slow to import

        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(settings.ASKDATA_OTLP_URL)))
    return provider.get_tracer("askdata")
