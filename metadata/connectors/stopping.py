"""Stopping a running query, on request or at its time limit."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from metadata.connectors.alarms import Alarm
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

_REPEAT_SECONDS = 0.2


class Cancel:
    """Call `cancel()` from any thread to stop every query that runs, or later starts, with this token."""

    def __init__(self) -> None:
        self.cancelled = False
        self._listeners: set[Callable[[], None]] = set()

    def cancel(self) -> None:
        self.cancelled = True
        for listener in self._listeners.copy():
            listener()

    def check(self) -> None:
        if self.cancelled:
            raise refuse(Code.CANCELLED, _("The query was cancelled."))

    def waking(self, waiter: threading.Event) -> AbstractContextManager[None]:
        return self.calling(waiter.set)

    @contextmanager
    def calling(self, listener: Callable[[], None]) -> Iterator[None]:
        self._listeners.add(listener)
        try:
            self.check()
            yield
        finally:
            self._listeners.discard(listener)


@contextmanager
def time_limit(seconds: float, cancel: Cancel | None) -> Iterator[Cancel]:
    """A token for several queries that share one time limit. Cancelling `cancel` stops them too."""
    shared, watch = Cancel(), Watch(seconds, cancel or Cancel())
    with watch.over(shared.cancel):
        try:
            yield shared
        except Refusal:
            watch.check()
            raise


class Watch:
    """Interrupts a session from another thread once its time is up or its token is cancelled."""

    def __init__(self, timeout: float, cancel: Cancel) -> None:
        self.fired = False
        self._timeout = timeout
        self._cancel = cancel
        self._done = threading.Event()

    @contextmanager
    def over(self, interrupt: Callable[[], None]) -> Iterator[None]:
        alarm = Alarm(self._timeout, lambda: self._fire(interrupt))
        try:
            with self._cancel.calling(alarm.ring):
                yield
        finally:
            self._done.set()
            alarm.cancel()  # which waits for it, so that a late interrupt cannot hit the session's next query

    def check(self) -> None:
        self._cancel.check()
        if self.fired:
            message = _("The query was stopped at its time limit of {seconds:g} s.").format(seconds=self._timeout)
            raise refuse(Code.TIMEOUT, message, _("Narrow the period or add a filter."))

    def _fire(self, interrupt: Callable[[], None]) -> None:
        # Engines ignore an interrupt that comes just before the statement, so it is repeated.
        while not self._done.is_set():
            self.fired = True
            interrupt()
            self._done.wait(_REPEAT_SECONDS)
