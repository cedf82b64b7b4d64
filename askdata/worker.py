"""The Celery worker and its schedule, as one child process of `askdata serve`."""

import os
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings


@contextmanager
def background_worker() -> Iterator[subprocess.Popen[bytes]]:
    """Run jobs for as long as the block lasts. The home must be prepared already."""
    environment = os.environ | {"ASKDATA_HOME": str(settings.ASKDATA_HOME)}
    # -P keeps the current folder off the import path. A session of its own keeps Ctrl-C for the parent.
    command = [sys.executable, "-P", "-m", "askdata.worker"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True) as child:
        try:
            yield child
        finally:
            child.kill()  # a job that is under way loses its lease, and its transactions roll back


def _exit_with_parent() -> None:
    """The pipe closes however the parent ends, even by SIGKILL."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _work() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()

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
