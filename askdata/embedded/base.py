"""SQLite, with the writers of one process in a queue.

SQLite has no queue of its own: a writer that finds the lock taken sleeps for longer and longer between tries. With
many threads the lock then lies idle, and newcomers overtake an unlucky writer until its time is up.
"""

import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

_WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
_queues: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)  # by file


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn: threading.Lock | None = None
        self.execute_wrappers.append(self._in_turn)

    def commit(self) -> None:
        super().commit()
        self._pass_on()

    def rollback(self) -> None:
        super().rollback()
        self._pass_on()

    def close(self) -> None:
        super().close()
        self._pass_on()

    def _in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if not self._turn and sql.startswith(_WRITES):
            queue = _queues[self.settings_dict["NAME"]]
            if not queue.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
                raise OperationalError("database is locked")
            self._turn = queue
        try:
            return execute(sql, *rest)
        finally:
            self._pass_on()

    def _pass_on(self) -> None:
        if self._turn and (self.closed_in_transaction or not (self.connection and self.connection.in_transaction)):
            self._turn.release()
            self._turn = None
