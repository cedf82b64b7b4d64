"""A limit on how many threads, of all processes, do one thing at a time."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from metadata.language import gettext as _
from metadata.locks import Release, try_lock
from metadata.problems import Code, refuse

_lines: dict[str, deque[threading.Event]] = {}  # this process's waiting threads, by the slots' name


@contextmanager
def slot(name: str, count: int, wait: float, stop_if_cancelled: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold one of `count` slots, waiting at most `wait` seconds for it. A process's threads are served in order."""
    deadline = time.monotonic() + wait
    line, woken = _lines.setdefault(name, deque()), threading.Event()
    line.append(woken)
    try:
        while not (release := _free_slot(name, count) if line[0] is woken else None):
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
        release()
        _wake_first(line)


def _wake_first(line: deque[threading.Event]) -> None:
    with suppress(IndexError):
        line[0].set()


def _free_slot(name: str, count: int) -> Release | None:
    return next(filter(None, (try_lock(f"{name}-{number}") for number in range(count))), None)
