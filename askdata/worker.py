"""The Celery worker and its schedule, as one child process of `askdata serve`."""

import subprocess
import threading
import warnings
from contextlib import AbstractContextManager

from askdata.children import child_process, exit_with_parent


def background_worker() -> AbstractContextManager[subprocess.Popen[bytes]]:
    """Run jobs for as long as the block lasts. The home must be prepared already."""
    return child_process("askdata.worker")


def _work() -> None:
    exit_with_parent()

    from celery.beat import Service
    from celery.exceptions import SecurityWarning

    from askdata.celery import app

    # It runs as whoever runs the server, and takes only ids, as JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    schedule = Service(app, scheduler_cls=app.conf.beat_scheduler)  # by itself it ignores that setting
    threading.Thread(target=schedule.start, daemon=True).start()
    app.send_task("tick")  # catch up at once on what fell due while the machine was off
    # Threads, because forked workers would outlive this process.
    options = ["--pool=threads", "--concurrency=3", "--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--loglevel=WARNING", *options])


if __name__ == "__main__":
    _work()
