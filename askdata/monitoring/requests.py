"""A count and a log line for each request. Only the pattern of its path is written: the path itself can hold a key."""

import logging
import time
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from http import HTTPMethod

from django.urls import Resolver404, resolve

from askdata.intake import Message, Receive, Send
from metadata.monitoring import REQUESTS, about, activity

GONE = 499  # as nginx says, where the client left before any reply


@dataclass(frozen=True)
class Watched:
    application: Callable[..., Awaitable[None]]

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        with about(door=_door(scope["path"]), request_id=(request_id := uuid.uuid4().hex)):
            if scope["type"] == "http":
                await self._serve(scope, receive, send, request_id)
            else:
                await self.application(scope, receive, send)

    async def _serve(self, scope: Message, receive: Receive, send: Send, request_id: str) -> None:
        started, status = time.monotonic(), GONE

        async def watch(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            await self.application(scope, receive, watch)
        except Exception:
            status = 500
            raise
        finally:
            _record(scope, status, time.monotonic() - started)


def _route(path: str) -> str:
    try:
        return "/" + resolve(path).route
    except Resolver404:
        return "/mcp" if _door(path) == "mcp" else ""


def _door(path: str) -> str:
    first = path.lstrip("/").partition("/")[0]
    return first if first in ("api", "mcp", "admin", "static") else "chat"


def _record(scope: Message, status: int, seconds: float) -> None:
    REQUESTS.time(seconds, door=_door(scope["path"]), status=status)
    if activity.isEnabledFor(logging.INFO):
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "OTHER"
        fields = {"method": method, "route": _route(scope["path"]), "status": status, "ms": round(seconds * 1000)}
        activity.info("request", extra={"fields": fields})
