"""What work is under way, for log lines, and how much has been done, for Prometheus.

A label's values come from a short list in the code. No name of a user, a source or a model is ever one.
"""

import logging
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from django.conf import settings

activity = logging.getLogger("askdata.activity")  # at INFO, a line for each request, turn and job

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"  # `serve` and `worker` set it, for themselves and their children
SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800)

_facts: ContextVar[Mapping[str, str]] = ContextVar("facts", default=MappingProxyType({}))
_series: dict[tuple[object, ...], Any] = {}
_making = threading.Lock()


@contextmanager
def about(**more: str) -> Iterator[None]:
    """Every log line inside says this too."""
    outer = _facts.set({**_facts.get(), **more})
    try:
        yield
    finally:
        _facts.reset(outer)


def facts() -> Mapping[str, str]:
    return _facts.get()


def is_counting() -> bool:
    return bool(settings.ASKDATA_METRICS_TOKEN) and FOLDER_VARIABLE in os.environ


@dataclass(frozen=True, slots=True)
class Meter:
    """It does nothing, and imports nothing, unless someone may read it."""

    name: str
    description: str

    def add(self, amount: float, **labels: object) -> None:
        if is_counting():
            self._series("Counter", labels).inc(amount)

    def time(self, seconds: float, **labels: object) -> None:
        if is_counting():
            self._series("Histogram", labels, buckets=SECONDS).observe(seconds)

    def set(self, level: float, **labels: object) -> None:
        if is_counting():
            self._series("Gauge", labels, multiprocess_mode="livesum").set(level)

    def _series(self, kind: str, labels: Mapping[str, object], **options: object) -> Any:
        key = (self.name, *map(str, labels.values()))
        with _making:  # two objects for one series would write over each other's counts
            if key not in _series:
                import prometheus_client  # which reads FOLDER_VARIABLE as it is imported

                meter = getattr(prometheus_client, kind)(self.name, self.description, labels, registry=None, **options)
                _series[key] = meter.labels(**labels)
            return _series[key]


REQUESTS = Meter("askdata_request_seconds", "HTTP requests")
TURNS = Meter("askdata_turn_seconds", "Questions and typed requests")
QUERIES = Meter("askdata_query_seconds", "Queries for a warehouse, from the guard to the last row")
MODEL_CALLS = Meter("askdata_model_call_seconds", "Calls to a model, with their retries")
MODEL_TOKENS = Meter("askdata_model_tokens", "Tokens sent to models and received from them")
JOBS = Meter("askdata_job_seconds", "Background jobs that ended")
POOL = Meter("askdata_pool_threads", "The pool for turns and API calls")
