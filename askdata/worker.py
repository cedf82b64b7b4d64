"""The Celery workers: one for jobs and the schedule, one for chat replies."""

import sys
import threading
import warnings
from contextlib import AbstractContextManager

from askdata.children import exit_with_parent, kept_running

JOB_THREADS, REPLY_THREADS = 3, 8
FOR_REPLIES = ("askdata.worker", "replies")  # the module and the argument that start that worker


def background_worker() -> AbstractContextManager[None]:
    """Run jobs for as long as the block lasts. The home must be prepared already."""
    return kept_running("askdata.worker")


def work(*, for_replies: bool = False, threads: int = JOB_THREADS) -> None:
    """Take jobs until a signal says to stop, and then finish those that are under way."""
    from celery.beat import Service
    from celery.exceptions import SecurityWarning

    from askdata.celery import app
    from askdata.recovery import keep_recovering
    from metadata.broker import MAIN_QUEUE, REPLY_QUEUE, send

    # It runs as whoever runs the server, and takes only ids, as JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    if not for_replies:
        schedule = Service(app, scheduler_cls=app.conf.beat_scheduler)  # by itself it ignores that setting
        threading.Thread(target=schedule.start, daemon=True).start()
        keep_recovering()
        send("tick")  # catch up at once on what fell due while the machine was off
    queue, threads = (REPLY_QUEUE, REPLY_THREADS) if for_replies else (MAIN_QUEUE, threads)
    # Threads, because forked workers would outlive this process.
    options = [f"--queues={queue}", "--pool=threads", f"--concurrency={threads}"]
    alone = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--loglevel=WARNING", *options, *alone])


if __name__ == "__main__":
    exit_with_parent()
    work(for_replies=FOR_REPLIES[1] in sys.argv[1:])
