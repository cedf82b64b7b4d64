"""Locks that hold across the threads and processes of one machine, and that a crash cannot leave held."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from filelock import FileLock, Timeout

from metadata.language import gettext as _
from metadata.problems import Code, refuse

_lines: dict[str, deque[threading.Event]] = {}  # this process's waiting threads, by the slots' name


@contextmanager
def slot(name: str, count: int, wait: float, stop_if_cancelled: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold one of `count` slots, waiting at most `wait` seconds for it. A process's threads are served in order."""
    deadline = time.monotonic() + wait
    line, woken = _lines.setdefault(name, deque()), threading.Event()
    line.append(woken)
    try:
        while not (lock := _free_lock(name, count) if line[0] is woken else None):
            stop_if_cancelled()
            if time.monotonic() > deadline:
                raise refuse(Code.RATE_LIMITED, _("The source is busy with other work."), _("Try again in a moment."))
            # Another process cannot wake us, so the first in line polls.
            woken.wait(0.02 if line[0] is woken else 0.25)
            woken.clear()
    finally:
        line.remove(woken)
        _wake_first(line)
    try:
        yield
    finally:
        lock.release()
        _wake_first(line)


def _wake_first(line: deque[threading.Event]) -> None:
    with suppress(IndexError):
        line[0].set()


def _free_lock(name: str, count: int) -> FileLock | None:
    for number in range(count):
        lock = FileLock(f"{settings.ASKDATA_HOME}/locks/{name}-{number}", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        return lock
    return None
