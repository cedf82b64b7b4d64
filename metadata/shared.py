"""Redis, which the processes share. It holds nothing that cannot be lost, so work goes on without it."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings

if TYPE_CHECKING:
    from redis import Redis

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

TIME_LIMITS: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 2, "socket_keepalive": True}
PAUSE_SECONDS = 1
_paused_until = 0.0


def through_redis(shared: Callable[[], Result], local: Callable[[], Result]) -> Result:
    """What `shared` gives, or what `local` gives where there is no Redis or it does not answer."""
    global _paused_until
    if not settings.ASKDATA_REDIS_URL or (started := time.monotonic()) < _paused_until:
        return local()
    from redis import RedisError  # slow to import

    try:
        return shared()
    except RedisError as error:
        logger.warning("Redis does not answer, so this process goes on by itself: %s", error)
        # The longer a failure took, the longer the pause, so that few requests wait for a Redis that hangs.
        _paused_until = time.monotonic() + PAUSE_SECONDS + 5 * (time.monotonic() - started)
        return local()


@cache
def client() -> "Redis":
    from redis import Redis

    return Redis.from_url(settings.ASKDATA_REDIS_URL, **TIME_LIMITS)
