"""Idle sessions, kept for a short while."""

import threading
from collections.abc import Callable

from metadata.connectors.alarms import Alarm
from metadata.connectors.session import Session

MAX_IDLE = 4
# An open DuckDB file locks out the program that loads it, and firewalls drop silent connections.
IDLE_SECONDS = 30


class Pool:
    """It never makes a caller wait: the executor limits how many queries run at once."""

    def __init__(self, open_session: Callable[[], Session]) -> None:
        self._open = open_session
        self._idle: dict[Session, Alarm] = {}
        self._lock = threading.Lock()

    def take(self) -> Session:
        while session := self._pop():
            if session.is_current():
                return session
            session.close()
        return self._open()

    def give_back(self, session: Session) -> None:
        with self._lock:
            if len(self._idle) < MAX_IDLE and not session.is_spent():
                self._idle[session] = Alarm(IDLE_SECONDS, lambda: self._expire(session))
                return
        session.close()

    def close(self) -> None:
        while session := self._pop():
            session.close()

    def _pop(self) -> Session | None:
        with self._lock:
            if not self._idle:
                return None
            session, alarm = self._idle.popitem()
        alarm.cancel()
        return session

    def _expire(self, session: Session) -> None:
        with self._lock:
            still_idle = self._idle.pop(session, None)
        if still_idle:
            session.close()
