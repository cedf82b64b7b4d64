"""A pool that slow waits cannot fill: a thread that is about to wait leaves it, and a new one takes its place."""

import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

from django.db import connection, connections

from metadata.language import gettext as _
from metadata.problems import Code, refuse

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Here(threading.local):
    pool: "Pool | None" = None
    is_seated = False


_here = _Here()


class Pool(Executor):
    """Works on `size` things at once, in the order in which they came. Threads start only as they are needed."""

    def __init__(self, size: int, name: str) -> None:
        self._name, self._queue = name, SimpleQueue[tuple[Future[Any], Callable[[], object]]]()
        self._unfinished: set[Future[Any]] = set()
        self._lock = threading.Lock()
        self._size = self._vacant = size
        self._spare = 0  # idle threads, less the work that is queued

    def submit(
        self, work: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        self._queue.put((future, partial(work, *args, **kwargs)))
        self._count(spare=-1)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `wait`, until what has begun has ended, also on the threads that have left."""
        unfinished = self._unfinished.copy()
        if cancel_futures:
            unfinished = {future for future in unfinished if not future.cancel()}
        if wait:
            futures.wait(unfinished)

    def use(self) -> dict[str, int]:
        with self._lock:
            busy, queued = self._size - self._vacant - max(self._spare, 0), max(-self._spare, 0)
        aside = max(len(self._unfinished) - busy - queued, 0)
        return {"busy": busy, "free": self._size - busy, "queued": queued, "aside": aside}

    def _count(self, *, spare: int = 0, vacant: int = 0) -> None:
        with self._lock:
            self._spare += spare
            self._vacant += vacant
            if is_short := self._spare < 0 < self._vacant:
                self._spare += 1
                self._vacant -= 1
        if is_short:
            threading.Thread(target=self._work, name=self._name, daemon=True).start()

    def _work(self) -> None:
        _here.pool = self
        while _here.pool:
            self._run(*self._queue.get())
        connections.close_all()

    def _run(self, future: Future[Any], work: Callable[[], object]) -> None:
        tell: Callable[[], object] = future.cancel
        if future.set_running_or_notify_cancel():
            try:
                tell = partial(future.set_result, work())
            except BaseException as error:
                tell = partial(future.set_exception, error)
        if _here.pool:
            self._count(spare=1)  # first, so that the caller's next piece of work starts no thread
        tell()


def step_aside() -> None:
    """Leave this thread's pool, if it has one. The thread ends with its work; the caller bounds how many do this."""
    if pool := _here.pool:
        _here.pool = None
        pool._count(vacant=1)


@contextmanager
def seat(purpose: str, count: int, busy: str) -> Iterator[None]:
    """Wait outside the pool. At most `count` threads do so for this purpose, and further ones are refused."""
    if _here.is_seated:
        yield
        return
    seats = _seats(purpose, count)
    if not seats.acquire(blocking=False):
        raise refuse(Code.RATE_LIMITED, busy, _("Try again in a moment."))
    _here.is_seated = True
    try:
        step_aside()
        yield
    finally:
        _here.is_seated = False
        seats.release()


def free_connection() -> None:
    """Call before a long wait: seated threads outnumber the connections that a database allows. It reopens on use."""
    if _here.is_seated and not connection.in_atomic_block:
        connection.close()


@cache
def _seats(purpose: str, count: int) -> threading.Semaphore:
    return threading.Semaphore(count)
