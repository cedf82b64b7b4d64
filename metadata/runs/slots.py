"""Locks that hold across the threads and processes of one machine, and that a crash cannot leave held."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from filelock import FileLock, Timeout

from metadata.language import gettext as _
from metadata.problems import Code, refuse

_queues: dict[tuple[str, int], threading.Semaphore] = {}


@contextmanager
def slot(name: str, count: int, wait: float, stop_if_cancelled: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold one of `count` slots, waiting at most `wait` seconds for it."""
    deadline = time.monotonic() + wait

    def keep_waiting() -> None:
        stop_if_cancelled()
        if time.monotonic() > deadline:
            raise refuse(Code.RATE_LIMITED, _("The source is busy with other work."), _("Try again in a moment."))

    # This process's threads sleep on a semaphore, so the files are polled only when another process holds them.
    queue = _queues.setdefault((name, count), threading.Semaphore(count))
    with ExitStack() as held:
        while not queue.acquire(timeout=min(wait, 0.5)):
            keep_waiting()
        held.callback(queue.release)
        while not (lock := _free_lock(name, count)):
            keep_waiting()
            time.sleep(0.01)
        held.callback(lock.release)
        yield


def _free_lock(name: str, count: int) -> FileLock | None:
    for number in range(count):
        lock = FileLock(f"{settings.ASKDATA_HOME}/locks/{name}-{number}", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        return lock
    return None
