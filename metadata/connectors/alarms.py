"""Timers that start a thread only if they go off. Every query sets two, and nearly all are cancelled."""

import math
import os
import threading
import time
from collections.abc import Callable
from functools import cache


class Alarm:
    """Runs `action` once, on a thread of its own, after `seconds` or when it is rung."""

    def __init__(self, seconds: float, action: Callable[[], object]) -> None:
        self.due, self._action = time.monotonic() + seconds, action
        self._thread: threading.Thread | None = None
        self._clock = _clock(os.getpid())
        self._clock.add(self)

    def ring(self) -> None:
        with self._clock.changed:
            if self._clock.remove(self):
                self._thread = threading.Thread(target=self._action, name="alarm", daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        """After this the action neither runs nor starts."""
        self._clock.remove(self)
        if self._thread:
            self._thread.join()


class _Clock:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self._alarms: set[Alarm] = set()
        self._wakes_at = math.inf
        threading.Thread(target=self._run, name="alarms", daemon=True).start()

    def add(self, alarm: Alarm) -> None:
        with self.changed:
            self._alarms.add(alarm)
            if alarm.due < self._wakes_at:
                self._wakes_at = alarm.due
                self.changed.notify()

    def remove(self, alarm: Alarm) -> bool:
        with self.changed:
            was_set = alarm in self._alarms
            self._alarms.discard(alarm)
            return was_set

    def _run(self) -> None:
        with self.changed:
            while True:
                if (now := time.monotonic()) >= self._wakes_at:
                    self._ring(now)
                self.changed.wait(min(self._wakes_at - now, threading.TIMEOUT_MAX))

    def _ring(self, now: float) -> None:
        for alarm in [alarm for alarm in self._alarms if alarm.due <= now]:
            alarm.ring()
        self._wakes_at = min((alarm.due for alarm in self._alarms), default=math.inf)


@cache
def _clock(process: int) -> _Clock:
    """By process, since a thread does not survive a fork."""
    return _Clock()
