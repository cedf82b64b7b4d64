"""Named locks that hold across every thread and process of an installation, and that a crash cannot leave held.

With the embedded database they are files in the home folder. On PostgreSQL they are advisory locks, and so hold
across machines. They are lost if PostgreSQL restarts: work that is under way goes on, and others may then join it.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import OperationalError, connection
from filelock import FileLock, Timeout

if TYPE_CHECKING:
    from psycopg import Connection, Cursor

Release = Callable[[], None]

POLL_SECONDS = 0.05
TAKE_ONE = "SELECT key FROM unnest(%s::bigint[]) AS key WHERE pg_try_advisory_lock(key) LIMIT 1"  # tries no further
# A machine that vanishes closes no connection. By default the server would keep its locks for two hours.
SESSION_SETTINGS = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4"


def try_lock(*names: str) -> Release | None:
    """Take the first of these locks that is free, and give the way to release it. None, if all are held."""
    if connection.vendor == "postgresql":
        return session.try_lock([int.from_bytes(sha256(name.encode()).digest()[:8], signed=True) for name in names])
    for name in names:
        lock = FileLock(f"{settings.ASKDATA_HOME}/locks/{name}", thread_local=False)
        with suppress(Timeout):
            lock.acquire(blocking=False)
            return lock.release
    return None


@contextmanager
def exclusive(name: str) -> Iterator[None]:
    """Wait for the lock, however long that takes."""
    while not (release := try_lock(name)):
        time.sleep(POLL_SECONDS)
    try:
        yield
    finally:
        release()


class _Session:
    """One connection holds all of a process's locks, since a thread closes its own while it waits on a model."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._link: Connection[Any] | None = None
        self._held: set[int] = set()  # PostgreSQL grants a session any lock that it already has

    def try_lock(self, keys: list[int]) -> Release | None:
        with self._turn, connection.wrap_database_errors:
            if not (keys := [key for key in keys if key not in self._held]):
                return None
            taken = self._execute(TAKE_ONE, keys)
            for (key,) in taken:
                self._held.add(key)
                return partial(self._release, taken.connection, key)
            return None

    def close(self) -> None:
        if self._link:
            self._link.close()

    def _execute(self, sql: str, value: object) -> "Cursor[Any]":
        if self._link:
            with suppress(OperationalError), connection.wrap_database_errors:  # the server may have restarted since
                return self._link.execute(sql, [value])
            self._link.close()
        from psycopg import connect  # slow to import

        self._link = connect(**connection.get_connection_params(), autocommit=True)
        self._link.execute(SESSION_SETTINGS)
        return self._link.execute(sql, [value])

    def _release(self, link: "Connection[Any]", key: int) -> None:
        with self._turn:
            self._held.remove(key)
            try:
                with connection.wrap_database_errors:
                    link.execute("SELECT pg_advisory_unlock(%s)", [key])
            except OperationalError:
                link.close()  # which releases it too


session = _Session()
