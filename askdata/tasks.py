"""Celery tasks. Each takes a job's id and calls one function; Celery's Django fix-up closes the connections."""

from askdata import upkeep
from askdata.bots import replying
from evaluation import publishing
from metadata import jobs
from metadata.broker import app
from metadata.locks import try_lock
from metadata.models import Job, JobKind
from metadata.uploads.loading import load_upload


@app.task(name="tick")
def tick() -> None:
    """Every worker has a schedule. One that finds another at it has nothing to add."""
    if release := try_lock("tick"):
        try:
            upkeep.queue_due_work()
        finally:
            release()


@app.task(name=JobKind.SYNC.value)
def sync(job_id: int) -> None:
    jobs.perform(job_id, _refresh)


@app.task(name=JobKind.DAILY.value)
def daily(job_id: int) -> None:
    jobs.perform(job_id, _refresh)


@app.task(name=JobKind.EMBED.value)
def embed(job_id: int) -> None:
    jobs.perform(job_id, upkeep.embed)


@app.task(name=JobKind.UPLOAD.value)
def upload(job_id: int) -> None:
    jobs.perform(job_id, _load)


def _load(job: Job, progress: jobs.Progress) -> str:
    return f"{load_upload(job, progress)} {_refresh(job, progress)}"


@app.task(name=JobKind.EVALUATE.value)
def evaluate(job_id: int) -> None:
    jobs.perform(job_id, publishing.work_on)


@app.task(name=JobKind.REPLY.value)
def reply(job_id: int) -> None:
    jobs.perform(job_id, replying.work_on)


def _refresh(job: Job, progress: jobs.Progress) -> str:
    assert job.source, "these kinds are always queued for a source"
    upkeep.forget_own_records(job.source)
    return str(upkeep.refresh_source(job.source, progress))
