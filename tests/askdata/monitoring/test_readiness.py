import asyncio
import json
import threading

import pytest

from askdata.monitoring import probes, readiness
from askdata.monitoring.probes import Probe
from askdata.monitoring.prometheus import prometheus


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(probes, "PATIENCE_SECONDS", 60)


async def get(endpoint, *headers):
    sent = []

    async def send(message):
        sent.append(message)

    await endpoint({"headers": headers}, None, send)
    return sent[0]["status"], json.loads(sent[1]["body"])


def fail():
    raise OSError("no route to db.internal")


@pytest.mark.parametrize(
    ("database", "redis", "status", "word", "checks"),
    [
        (lambda: True, lambda: True, 200, "ready", [True, True, True]),
        (lambda: True, fail, 200, "degraded", [True, True, False]),
        (lambda: False, lambda: True, 503, "unavailable", [True, False, True]),
        (fail, lambda: True, 503, "unavailable", [False, False, True]),
    ],
)
def test_what_is_said(monkeypatch, settings, database, redis, status, word, checks):
    settings.ASKDATA_REDIS_URL = "redis://never-called.invalid"
    monkeypatch.setattr(readiness, "_database", Probe("database", database))
    monkeypatch.setattr(readiness, "_redis", Probe("redis", redis))
    body = {"status": word, "checks": dict(zip(["database", "migrations", "redis"], checks, strict=True))}
    assert asyncio.run(get(readiness.readyz)) == (status, body)


def test_a_look_that_hangs_holds_one_thread_and_no_caller(monkeypatch):
    looks, ends = [], threading.Event()
    probe = Probe("slow", lambda: looks.append(1) or ends.wait())

    async def ask():
        with monkeypatch.context() as patch:
            patch.setattr(probes, "PATIENCE_SECONDS", 0.01)
            assert await asyncio.gather(*(probe.result() for _ in range(50))) == [None] * 50
        ends.set()
        return await probe.result()

    assert asyncio.run(ask()) is True
    assert looks == [1]


def test_metrics_are_off_by_default():
    assert asyncio.run(get(prometheus, (b"authorization", b"Bearer ")))[0] == 404
