"""The limit on how many questions and queries one user may send in a minute.

While Redis is down each process counts by itself, so questions are still answered and still limited.
"""

import math
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.conf import settings
from django.contrib.auth.models import User
from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import storage_from_string
from limits.strategies import MovingWindowRateLimiter

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.shared import TIME_LIMITS, through_redis

Result = TypeVar("Result")


def spend(user: User) -> None:
    """Count one request, or refuse it."""
    if settings.ASKDATA_USER_RATE_LIMIT:
        with_limiter(lambda limiter: _spend(user, limiter))


def with_limiter(work: Callable[[MovingWindowRateLimiter], Result]) -> Result:
    """Does the work on the counts that all processes share, or else on this one's own."""
    return through_redis(lambda: work(_limiter(settings.ASKDATA_REDIS_URL)), lambda: work(_limiter("memory://")))


def seconds_to_wait(limiter: MovingWindowRateLimiter, limit: RateLimitItem, key: str) -> int:
    return max(1, math.ceil(limiter.get_window_stats(limit, key).reset_time - time.time()))


def _spend(user: User, limiter: MovingWindowRateLimiter) -> None:
    limit = RateLimitItemPerMinute(settings.ASKDATA_USER_RATE_LIMIT)
    if not limiter.hit(limit, str(user.pk)):
        raise refuse(
            Code.RATE_LIMITED,
            _("You have reached the limit of {count} requests a minute.").format(count=limit.amount),
            _("Try again in {seconds} s.").format(seconds=seconds_to_wait(limiter, limit, str(user.pk))),
        )


@cache
def _limiter(storage: str) -> MovingWindowRateLimiter:
    return MovingWindowRateLimiter(storage_from_string(storage, **TIME_LIMITS))
