import os
import subprocess
import sys
from datetime import timedelta

from django.utils import timezone

from askdata.upkeep import queue_due_work
from metadata import jobs
from metadata.models import Job, JobKind, Source
from tests.sources import SHOP, run_script

MISSED_NIGHT = """
import os, sys, time, django
django.setup()
from askdata.management.base import prepare_home
from askdata.children import child_process
from askdata.worker import FOR_REPLIES, background_worker
from metadata import jobs
from metadata.models import Job, JobKind, Source
from metadata.sources import add_source
prepare_home()
add_source("shop", sys.argv[1])
Source.objects.update(created_at="2020-01-01T00:00Z")
def finish(kind):
    for _ in range(500):
        if Job.objects.filter(kind=kind).exclude(finished_at=None):
            break
        time.sleep(0.1)
    print(*Job.objects.order_by("kind").values_list("status", flat=True), flush=True)
jobs.queue_another(JobKind.REPLY)
with background_worker():
    finish("daily")  # and the reply is left to a worker that no long job can hold up
    with child_process(*FOR_REPLIES):
        finish("reply")
    os._exit(0)  # with no clean-up, as in a crash
"""


def test_a_missed_daily_run_is_queued_once(source):
    queue_due_work()
    assert not Job.objects.exists()
    Source.objects.update(created_at=timezone.now() - timedelta(days=3))
    queue_due_work()
    jobs.perform(Job.objects.get().pk, lambda job, progress: "fine")
    queue_due_work()
    assert Job.objects.get().status == "done"


def test_a_job_fails_when_its_lease_runs_out(source):
    job = jobs.queue(JobKind.SYNC, source)
    assert jobs.queue(JobKind.SYNC, source) == job
    Job.objects.update(status="running", lease_until=timezone.now())
    assert jobs.queue(JobKind.SYNC, source) != job
    assert Job.objects.get(pk=job.pk).status == "failed"


def test_a_job_that_was_given_up_for_dead_stops_at_its_next_step(source):
    steps = []

    def work(job, progress):
        for step in ("first", "second"):
            progress(step, 0, 0)
            steps.append(step)
            Job.objects.update(lease_until=timezone.now())
            jobs.fail_abandoned()

    jobs.perform(jobs.queue(JobKind.SYNC, source).pk, work)
    assert (steps, Job.objects.get().status) == (["first"], "failed")


def test_a_waiting_job_is_sent_again_once_in_each_lease(source, monkeypatch):
    sent = []
    monkeypatch.setattr("metadata.broker.send", lambda kind, job: sent.append(job))
    old = Job.objects.create(kind=JobKind.SYNC, source=source, queued_at=timezone.now() - jobs.LEASE)
    Job.objects.create(kind=JobKind.DAILY, source=source)
    jobs.resend_waiting()
    jobs.resend_waiting()
    assert sent == [old.pk]


def test_a_real_worker_catches_up_and_ends_with_its_parent(tmp_path):
    run_script(tmp_path / "shop.db", SHOP)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ASKDATA_")}
    environment |= {"ASKDATA_HOME": str(tmp_path / "home"), "DJANGO_SETTINGS_MODULE": "askdata.settings"}
    command = [sys.executable, "-c", MISSED_NIGHT, f"sqlite:///{tmp_path}/shop.db"]
    # The worker shares these pipes, so this returns only once it has gone too.
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (ended.stdout, ended.stderr) == ("done queued\ndone done\n", "")
