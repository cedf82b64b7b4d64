"""The turns that are running now: stopping one from any process, and how many may wait on a model.

A turn holds a short lease in the cache. It lapses if the process dies, and the turn can then be resumed.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache as once

from django.conf import settings
from django.contrib.auth.models import User
from django.core.cache import cache

from metadata.connectors import Cancel
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.threads import seat

logger = logging.getLogger(__name__)

_LEASE_SECONDS = min(10, settings.ASKDATA_LEASE_SECONDS)  # or a dead worker's reply could not be taken over
_STOP_SECONDS = 60  # a stop can arrive while its turn is still queued
_WATCH_SECONDS = 0.2
_running: dict[str, Cancel] = {}
_ending = threading.Lock()


def stop(user: User, turn: str) -> None:
    """Stop one of the user's turns. It ends soon, declined with the code CANCELLED."""
    cache.set(f"stop:{user.pk}:{turn}", True, _STOP_SECONDS)


def is_running(user: User, turn: str) -> bool:
    return f"{user.pk}:{turn}" in _running or cache.has_key(f"turn:{user.pk}:{turn}")


@contextmanager
def running(user: User, turn: str) -> Iterator[Cancel]:
    name = f"{user.pk}:{turn}"
    if name in _running or not cache.add(f"turn:{name}", True, _LEASE_SECONDS):
        raise refuse(Code.RATE_LIMITED, _("This question is still being answered."), _("Try again in a moment."))
    _start_watching()
    _running[name] = cancel = Cancel()
    try:
        if cache.get(f"stop:{name}"):
            cancel.cancel()
        yield cancel
    finally:
        with _ending:
            del _running[name]
        cache.delete_many([f"turn:{name}", f"stop:{name}"])


def model_seat() -> AbstractContextManager[None]:
    return seat("model", settings.ASKDATA_MODEL_WAITS, _("The model is busy with other questions."))


@once
def _start_watching() -> None:
    threading.Thread(target=_watch, name="turn-watch", daemon=True).start()


def _renew(name: str) -> None:
    """A lease that the cache has lost, as when Redis restarts, is taken again unless its turn has just ended."""
    if not cache.touch(f"turn:{name}", _LEASE_SECONDS):
        with _ending:
            if name in _running:
                cache.add(f"turn:{name}", True, _LEASE_SECONDS)


def _watch() -> None:
    while True:
        time.sleep(_WATCH_SECONDS)
        try:
            for name, cancel in _running.copy().items():
                _renew(name)
                if cache.get(f"stop:{name}"):
                    cancel.cancel()
        except Exception:  # the watch must outlive a lost connection to the cache
            logger.exception("Running turns could not be checked")
