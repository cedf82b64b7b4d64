"""Limits on guessing passwords.

Names are counted as typed, so the limits say nothing of which accounts exist. One address cannot reach an account's
limit by itself, and a browser that has signed in before is counted apart, so strangers cannot lock its user out.
"""

import hashlib
import ipaddress
import logging
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from limits import RateLimitItem, RateLimitItemPerMinute
from limits.strategies import MovingWindowRateLimiter

from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metadata.rate import seconds_to_wait, with_limiter

logger = logging.getLogger(__name__)

MINUTES = 5
FROM_ONE_PLACE, FOR_AN_ACCOUNT, FROM_AN_ADDRESS = (RateLimitItemPerMinute(count, MINUTES) for count in (5, 20, 50))
COOKIE = "askdata_known"
COOKIE_LIFETIME = timedelta(days=180)


def try_password(request: HttpRequest, username: str, is_right: Callable[[], bool]) -> bool:
    """What `is_right` says, unless there have been too many wrong passwords. Then it is not asked."""
    account, address = _account(username), _address(request)
    wider: dict[RateLimitItem, str] = {}
    if request.user.is_authenticated and request.user.get_username() == username:
        place = "session"
    elif request.get_signed_cookie(COOKIE, None, max_age=COOKIE_LIFETIME) == account:
        place = "browser"
    else:
        place, wider = address, {FOR_AN_ACCOUNT: account, FROM_AN_ADDRESS: address}
    here = f"{account}/{place}"

    def wait(limiter: MovingWindowRateLimiter) -> int:
        full = [(limit, key) for limit, key in wider.items() if not limiter.test(limit, key)]
        # Counted before the slow check, so that guesses sent together cannot all get in under the limit.
        if not full and not limiter.hit(FROM_ONE_PLACE, here):
            full = [(FROM_ONE_PLACE, here)]
        return max((seconds_to_wait(limiter, limit, key) for limit, key in full), default=0)

    if seconds := with_limiter(wait):
        logger.warning("Too many wrong passwords; refused an attempt from %s", address)
        advice = _("Try again in {seconds} s.").format(seconds=seconds)
        raise refuse(Code.RATE_LIMITED, _("There have been too many wrong passwords."), advice)
    if is_right():
        with_limiter(lambda limiter: limiter.clear(FROM_ONE_PLACE, here))
        return True
    with_limiter(lambda limiter: [limiter.hit(limit, key) for limit, key in wider.items()])
    return False


def remember_browser(response: HttpResponse, username: str) -> None:
    """The cookie signs nobody in. It only keeps this browser's attempts apart from strangers'."""
    secure = settings.SESSION_COOKIE_SECURE
    response.set_signed_cookie(
        COOKIE, _account(username), max_age=COOKIE_LIFETIME, secure=secure, httponly=True, samesite="Lax"
    )


def _account(username: str) -> str:
    # Hashed, since people sometimes type their password there.
    return hashlib.sha256(username.encode(errors="replace")).hexdigest()


def _address(request: HttpRequest) -> str:
    """The client's address. One IPv6 client holds a whole /64."""
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
