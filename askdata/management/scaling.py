"""What a command checks before it runs as one process of several."""

import logging
from argparse import ArgumentTypeError

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from metadata.language import gettext as _

logger = logging.getLogger(__name__)

MOST = 64  # processes or threads of one command
SPARE_CONNECTIONS = 4  # of a process, beside its threads': for its locks, recovery, readiness and the bots
FREE_CONNECTIONS = """
SELECT current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int - count(*)
FROM pg_stat_activity WHERE datid IS NOT NULL
"""


def how_many(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MOST):
        raise ArgumentTypeError(_("Give a whole number from 1 to {most}.").format(most=MOST))
    return int(text)


def require_shared_state() -> None:
    if not settings.ASKDATA_REDIS_URL:
        raise CommandError(
            _("Several processes need ASKDATA_REDIS_URL, or they would not share limits, stops and the chat's events.")
        )


def warn_if_short_of_connections(threads: int, processes: int = 1) -> None:
    """Threads connect only as the load grows, so otherwise it would first show at the busiest hour."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute(FREE_CONNECTIONS)
        (free,) = cursor.fetchone()
    if (needed := processes * (threads + SPARE_CONNECTIONS)) > free:
        logger.warning(
            "Under load this command can need %s connections to PostgreSQL, which has %s free. "
            "Raise max_connections, or run fewer threads (ASKDATA_THREADS, --threads) or processes.",
            needed,
            free,
        )
