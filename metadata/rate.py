"""The limit on how many questions and queries one user may send in a minute.

While Redis is down each process counts by itself, so questions are still answered and still limited.
"""

import math
import time
from functools import cache

from django.conf import settings
from django.contrib.auth.models import User
from limits import RateLimitItemPerMinute
from limits.storage import storage_from_string
from limits.strategies import MovingWindowRateLimiter

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.shared import TIME_LIMITS, through_redis


def spend(user: User) -> None:
    """Count one request, or refuse it."""
    if settings.ASKDATA_USER_RATE_LIMIT:
        through_redis(lambda: _spend(user, settings.ASKDATA_REDIS_URL), lambda: _spend(user, "memory://"))


def _spend(user: User, storage: str) -> None:
    limit, limiter = RateLimitItemPerMinute(settings.ASKDATA_USER_RATE_LIMIT), _limiter(storage)
    if not limiter.hit(limit, str(user.pk)):
        wait = limiter.get_window_stats(limit, str(user.pk)).reset_time - time.time()
        raise refuse(
            Code.RATE_LIMITED,
            _("You have reached the limit of {count} requests a minute.").format(count=limit.amount),
            _("Try again in {seconds} s.").format(seconds=max(1, math.ceil(wait))),
        )


@cache
def _limiter(storage: str) -> MovingWindowRateLimiter:
    return MovingWindowRateLimiter(storage_from_string(storage, **TIME_LIMITS))
