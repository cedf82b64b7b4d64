"""What happens on the event loop, before a request is given a thread."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from askdata.api.errors import error_body
from metadata.language import gettext as _
from metadata.problems import Code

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
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > self.limit:
                await self._refuse(send)
                return

        async def replay() -> Message:
            return {"type": "http.request", "body": body}

        # WSGI cannot tell `X_Name` from `X-Name`, so one could pass for the other.
        headers = [(name, value) for name, value in scope["headers"] if name != b"content-length" and b"_" not in name]
        await self.application({**scope, "headers": [*headers, (b"content-length", b"%d" % len(body))]}, replay, send)

    async def _refuse(self, send: Send) -> None:
        message = _("The request is larger than {size} MB.").format(size=self.limit // 2**20)
        await _send_json(send, 413, error_body(Code.TOO_LARGE, message).model_dump_json().encode())


async def _send_json(send: Send, status: int, body: bytes) -> None:
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
