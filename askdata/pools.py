"""The bounded pool that questions and queries run in, from the chat, the API and MCP alike."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.db import close_old_connections

from metadata.monitoring import about, facts
from metadata.threads import Pool

Result = TypeVar("Result")

PAGE_THREADS = 8  # a pool of their own; see askdata.asgi
turn_pool = Pool(settings.ASKDATA_THREADS, "turn")


def in_pool(work: Callable[[], Result]) -> asyncio.Future[Result]:
    known = facts()

    def run() -> Result:
        close_old_connections()  # before and after, as Django does around a request
        try:
            with about(**known):
                return work()
        finally:
            close_old_connections()

    return asyncio.get_running_loop().run_in_executor(turn_pool, run)
