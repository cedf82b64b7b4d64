"""The counts of one `serve` or `worker` and of all its child processes, for whoever holds the token."""

import asyncio
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from hmac import compare_digest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import Count, Min
from django.utils import timezone

from askdata.intake import Message, Receive, Send, header, send_body, send_error
from askdata.monitoring.probes import Probe
from askdata.pools import turn_pool
from metadata.language import gettext as _
from metadata.models import Job, JobKind, JobStatus
from metadata.models.jobs import UNFINISHED
from metadata.monitoring import FOLDER_VARIABLE, POOL, is_counting
from metadata.problems import Code

if TYPE_CHECKING:
    from prometheus_client import Metric

SAMPLE_SECONDS = 1


@contextmanager
def counting() -> Iterator[None]:
    """Each process writes its counts into one new folder, so they start at nothing and outlive a child."""
    if not settings.ASKDATA_METRICS_TOKEN or is_counting():  # a child has its parent's
        yield
        return
    with TemporaryDirectory(prefix="askdata-metrics-", ignore_cleanup_errors=True) as folder:
        os.environ[FOLDER_VARIABLE] = folder
        try:
            yield
        finally:
            del os.environ[FOLDER_VARIABLE]


def keep_sampling_the_pool() -> None:
    """From a thread, so that no turn pays for it."""

    def sample() -> None:
        while is_counting():
            for state, level in turn_pool.use().items():
                POOL.set(level, state=state)
            time.sleep(SAMPLE_SECONDS)

    threading.Thread(target=sample, name="pool-sampler", daemon=True).start()


async def prometheus(scope: Message, receive: Receive, send: Send) -> None:
    wanted = f"Bearer {settings.ASKDATA_METRICS_TOKEN}".encode()
    if not is_counting():
        await send_error(send, 404, Code.NOT_FOUND, _("Set ASKDATA_METRICS_TOKEN to turn monitoring on."))
    elif not compare_digest(header(scope, b"authorization").encode("latin1"), wanted):
        await send_error(send, 401, Code.UNAUTHENTICATED, _("Send ASKDATA_METRICS_TOKEN as the bearer token."))
    else:
        body = await asyncio.to_thread(_exposition, await _backlog.result() or [])
        await send_body(send, 200, body, content_type=b"text/plain; version=0.0.4; charset=utf-8")


def _exposition(backlog: "list[Metric]") -> bytes:
    from prometheus_client import generate_latest
    from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

    folder = os.environ[FOLDER_VARIABLE]
    for path in Path(folder).glob("gauge_live*.db"):
        pid = int(path.stem.rpartition("_")[2])
        try:
            os.kill(pid, 0)  # which only asks whether it exists
        except OSError:
            mark_process_dead(pid, folder)
    return generate_latest(_Collected([*MultiProcessCollector(None, folder).collect(), *backlog]))


class _Collected(list["Metric"]):
    def collect(self) -> "list[Metric]":
        return self


def _unfinished_jobs() -> "list[Metric]":
    """From the database, so it shows that no worker is taking them."""
    from prometheus_client.core import GaugeMetricFamily

    jobs = GaugeMetricFamily("askdata_jobs", "Unfinished jobs of the whole installation", labels=["kind", "status"])
    groups = Job.objects.filter(UNFINISHED).order_by().values_list("kind", "status").annotate(Count("pk"))
    counts = {(kind, status): count for kind, status, count in groups}
    for kind in JobKind.values:
        for status in (JobStatus.QUEUED.value, JobStatus.RUNNING.value):
            jobs.add_metric([kind, status], counts.get((kind, status), 0))
    oldest = Job.objects.filter(status=JobStatus.QUEUED).aggregate(at=Min("queued_at"))["at"]
    wait = (timezone.now() - oldest).total_seconds() if oldest else 0
    return [jobs, GaugeMetricFamily("askdata_job_wait_seconds", "How long the oldest queued job has waited", wait)]


_backlog = Probe("the jobs", _unfinished_jobs)
