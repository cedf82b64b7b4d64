"""Locks that hold across the threads and processes of one machine, and that a crash cannot leave held."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from filelock import FileLock, Timeout

from metadata.language import gettext as _
from metadata.problems import Code, refuse


@contextmanager
def slot(name: str, count: int, wait: float, stop_if_cancelled: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold one of `count` slots, waiting at most `wait` seconds for it."""
    deadline, pause = time.monotonic() + wait, 0.001
    while not (lock := _free_lock(name, count)):
        stop_if_cancelled()
        if time.monotonic() > deadline:
            raise refuse(Code.RATE_LIMITED, _("The source is busy with other work."), _("Try again in a moment."))
        time.sleep(pause)
        pause = min(2 * pause, 0.02)
    try:
        yield
    finally:
        lock.release()


def _free_lock(name: str, count: int) -> FileLock | None:
    for number in range(count):
        lock = FileLock(f"{settings.ASKDATA_HOME}/locks/{name}-{number}", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        return lock
    return None
