"""Looking at something that may hang, without hanging."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from django.db import connection

from metadata.threads import Pool

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

PATIENCE_SECONDS = 2.0
FRESH_SECONDS = 1.0


class Probe(Generic[Result]):
    """However many ask, it has one thread, and looks at most once a second."""

    def __init__(self, name: str, look: Callable[[], Result]) -> None:
        self._name, self._look, self._pool = name, look, Pool(1, name)
        self._latest: asyncio.Future[Result | None] | None = None
        self._began = 0.0
        self._was_failing = False

    async def result(self) -> Result | None:
        """None, where the look failed or is taking too long."""
        if not self._latest or (self._latest.done() and time.monotonic() - self._began >= FRESH_SECONDS):
            self._began, self._latest = time.monotonic(), asyncio.wrap_future(self._pool.submit(self._attempt))
        done, _late = await asyncio.wait([self._latest], timeout=PATIENCE_SECONDS)
        return done.pop().result() if done else None

    def _attempt(self) -> Result | None:
        try:
            connection.close_if_unusable_or_obsolete()
            result = self._look()
        except Exception as error:
            if not self._was_failing:
                logger.warning("The check of %s failed: %s", self._name, error)
            self._was_failing = True
            return None
        finally:
            connection.close_if_unusable_or_obsolete()
        self._was_failing = False
        return result
