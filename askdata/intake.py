"""What happens on the event loop, before a request is given a thread."""

from asyncio import Semaphore
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from tempfile import SpooledTemporaryFile
from typing import Any

from askdata.api.errors import error_body
from metadata.language import gettext as _
from metadata.problems import Code

CHUNK_BYTES = 2**20  # a longer body waits on disk

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


async def healthz(scope: Message, receive: Receive, send: Send) -> None:
    """Answers under any host name, and while every thread is busy."""
    await _send_json(send, 200, b'{"status":"ok"}')


@dataclass(frozen=True)
class WholeBody:
    """Reads the body first, so that a slow sender holds no thread and a chunked body has a length, as WSGI needs."""

    application: Callable[..., Awaitable[None]]
    limit: int

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if _stated_length(scope) > self.limit:
            await self._refuse(send)
            return
        with SpooledTemporaryFile(CHUNK_BYTES) as body:
            more = True
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return
                body.write(message.get("body", b""))
                more = message.get("more_body", False)
                if body.tell() > self.limit:
                    await self._refuse(send)
                    return
            length = body.tell()
            body.seek(0)

            async def replay() -> Message:
                return {"type": "http.request", "body": body.read(CHUNK_BYTES), "more_body": body.tell() < length}

            # WSGI cannot tell `X_Name` from `X-Name`, so one could pass for the other.
            headers = [pair for pair in scope["headers"] if pair[0] != b"content-length" and b"_" not in pair[0]]
            await self.application({**scope, "headers": [*headers, (b"content-length", b"%d" % length)]}, replay, send)

    async def _refuse(self, send: Send) -> None:
        message = _("The request is larger than {size} MB.").format(size=self.limit // 2**20)
        await _send_json(send, 413, error_body(Code.TOO_LARGE, message).model_dump_json().encode())


@dataclass(frozen=True)
class LargeBodies:
    """Lets a few requests at a time bring more than the usual limit, since each takes disk space before sign-in."""

    usual: WholeBody
    limit: int
    turns: Semaphore = field(default_factory=lambda: Semaphore(4))

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if _stated_length(scope) <= self.usual.limit:
            await self.usual(scope, receive, send)
            return
        async with self.turns:
            await replace(self.usual, limit=self.limit)(scope, receive, send)


def _stated_length(scope: Message) -> int:
    return next((int(value) for name, value in scope["headers"] if name == b"content-length"), 0)


async def _send_json(send: Send, status: int, body: bytes) -> None:
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
