"""What happens on the event loop, before a request is given a thread."""

from asyncio import Semaphore
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from tempfile import SpooledTemporaryFile
from typing import Any

from django.conf import settings

from askdata.api.errors import HEADERS, error_body
from metadata.language import gettext as _
from metadata.problems import Code

CHUNK_BYTES = 2**20  # a longer body waits on disk

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


async def healthz(scope: Message, receive: Receive, send: Send) -> None:
    """Answers under any host name, and while every thread is busy."""
    await send_body(send, 200, b'{"status":"ok"}')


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

            unread = True

            async def replay() -> Message:
                nonlocal unread
                if not unread:
                    return await receive()  # which tells when the sender has gone
                chunk, unread = body.read(CHUNK_BYTES), body.tell() < length
                return {"type": "http.request", "body": chunk, "more_body": unread}

            # WSGI cannot tell `X_Name` from `X-Name`, so one could pass for the other.
            headers = [pair for pair in scope["headers"] if pair[0] != b"content-length" and b"_" not in pair[0]]
            await self.application({**scope, "headers": [*headers, (b"content-length", b"%d" % length)]}, replay, send)

    async def _refuse(self, send: Send) -> None:
        message = _("The request is larger than {size} MB.").format(size=self.limit // 2**20)
        await send_error(send, 413, Code.TOO_LARGE, message)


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


def header(scope: Mapping[str, Any], name: bytes) -> str:
    return next((value.decode("latin1") for each, value in scope["headers"] if each == name), "")


def is_from_our_page(scope: Mapping[str, Any]) -> bool:
    """Stricter than Channels' check of the host name: a page on another port gets our cookies too."""
    host = header(scope, b"host")
    return header(scope, b"origin") in (f"http://{host}", f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS)


async def send_error(send: Send, status: int, code: Code, message: str) -> None:
    await send_failure(send, status, code, error_body(code, message).model_dump_json())


async def send_failure(send: Send, status: int, code: Code, body: str) -> None:
    more = [(name.lower().encode(), value.encode()) for name, value in HEADERS.get(code, {}).items()]
    await send_body(send, status, body.encode(), *more)


def _stated_length(scope: Message) -> int:
    return int(header(scope, b"content-length") or 0)


async def send_body(
    send: Send, status: int, body: bytes, *more: tuple[bytes, bytes], content_type: bytes = b"application/json"
) -> None:
    headers = [(b"content-type", content_type), (b"content-length", b"%d" % len(body)), *more]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
