"""The demo's 200 golden cases with no model, and the pages that show them: `uv run python -m benchmarks.golden`."""

import os
import tempfile
import time
from collections.abc import Callable
from typing import TypeVar

import django

Outcome = TypeVar("Outcome")


def timed(name: str, work: Callable[[], Outcome]) -> Outcome:
    began, cpu = time.perf_counter(), time.process_time()
    outcome = work()
    print(f"{name:<36} {time.perf_counter() - began:6.2f} s   {time.process_time() - cpu:6.2f} s of CPU")
    return outcome


def measure() -> None:
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.test import Client

    from agents.releases import published
    from askdata.demo import LEAD
    from askdata.demo.install import ensure_demo
    from evaluation.publishing import with_pending
    from evaluation.runs.reporting import summary
    from evaluation.runs.starting import run_now

    call_command("migrate", verbosity=0)
    ensure_demo()
    print(summary(timed("The published release", run_now)))
    run = timed("With the pending change", lambda: run_now(with_pending(published().content)))
    print(summary(run))
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(username=LEAD))
    for page in ("/admin/evaluation/dashboard/", run.get_absolute_url()):
        assert client.get(page).status_code == 200
        timed(page, lambda page=page: client.get(page))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"ASKDATA_HOME": home, "DJANGO_SETTINGS_MODULE": "askdata.settings"}
        django.setup()
        measure()
