"""Whether this process should be sent requests. Anyone may ask, so the causes go only to the log."""

import asyncio
import json
from functools import cache

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from askdata.intake import Message, Receive, Send, send_body
from askdata.monitoring.probes import Probe
from metadata import shared


async def readyz(scope: Message, receive: Receive, send: Send) -> None:
    """Without Redis questions are still answered, and taking every process out of service would only do harm."""
    is_migrated, has_redis = await asyncio.gather(_database.result(), _redis.result())
    checks = {"database": is_migrated is not None, "migrations": bool(is_migrated)}
    if settings.ASKDATA_REDIS_URL:
        checks["redis"] = bool(has_redis)
    status = "ready" if all(checks.values()) else "degraded" if is_migrated else "unavailable"
    body = json.dumps({"status": status, "checks": checks}).encode()
    await send_body(send, 200 if is_migrated else 503, body, (b"cache-control", b"no-store"))


def _is_migrated() -> bool:
    """Later migrations do not count against it: in a rolling upgrade old processes serve until they are replaced."""
    return _needed() <= set(MigrationRecorder(connection).migration_qs.values_list("app", "name"))


@cache
def _needed() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).graph.leaf_nodes())


_database = Probe("the database", _is_migrated)
_redis = Probe("Redis", lambda: settings.ASKDATA_REDIS_URL and shared.client().ping())
