"""A limit on how many threads, of all processes, do one thing at a time."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from metadata.language import gettext as _
from metadata.locks import try_lock
from metadata.problems import Code, refuse
from metadata.threads import free_connection, seat

SLOW_SECONDS = 0.5
FAIR_SECONDS = 0.1  # a slot held for longer goes to whoever polls first, or a busy process would keep it for good
MOST_WAITING = 128  # in one slow line


class _Place(threading.Event):
    def __init__(self) -> None:
        super().__init__()
        self.since = time.monotonic()
        self.found_none = False  # it has been first in line, and every slot was held


_lines: dict[str, deque[_Place]] = {}  # this process's waiting threads, by the slots' name


@contextmanager
def slot(name: str, count: int, wait: float, stop_if_cancelled: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold one of `count` slots, waiting at most `wait` seconds for it. A process's threads are served in order."""
    line, place = _lines.setdefault(name, deque()), _Place()
    busy, is_aside = _("The source is busy with other work."), False
    slots = [f"{name}-{number}" for number in range(count)]
    with ExitStack() as waiting:
        line.append(place)
        waiting.callback(_wake_first, line)
        waiting.callback(line.remove, place)
        while not (release := try_lock(*slots) if (was_first := line[0] is place) else None):
            stop_if_cancelled()
            # A line also grows when the processor is what is short. That is no reason to call the source busy.
            place.found_none = was_first
            is_full = line[0].found_none
            if is_full and time.monotonic() > place.since + wait:
                raise refuse(Code.RATE_LIMITED, busy, _("Try again in a moment."))
            if is_full and not is_aside and time.monotonic() > line[0].since + SLOW_SECONDS:
                # A slow line must not take the threads and connections that other sources' questions need.
                is_aside = True
                waiting.enter_context(seat(name, MOST_WAITING, busy))
                free_connection()
            # Another process cannot wake us, so the first in line polls.
            place.wait(0.02 if line[0] is place else 0.25)
            place.clear()
    taken = time.monotonic()
    try:
        yield
    finally:
        release()
        if time.monotonic() < taken + FAIR_SECONDS:
            _wake_first(line)


def _wake_first(line: deque[_Place]) -> None:
    with suppress(IndexError):
        line[0].set()
