"""One short session with an outside server, bounded in time and in bytes. Slow to import.

It runs on a thread of its own. Whoever first has an outcome settles it: the work, the count of bytes, or the caller
whose time is up. The caller returns at once, and the thread then closes the session.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import cache
from typing import Generic, TypeVar

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from agents.outside.form import Address
from metadata.connectors import Cancel
from metadata.language import current_language, speaking
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

T = TypeVar("T")
MOST_BYTES = 1_000_000  # of all the responses in one session
_certificates = cache(httpx2.create_ssl_context)  # loading them costs more than the rest of a call


def in_session(address: Address, work: Callable[[Client], Awaitable[T]], cancel: Cancel) -> T:
    session, wake = _Session(address, work), threading.Event()
    session.outcome.add_done_callback(lambda _outcome: wake.set())
    with cancel.waking(wake):
        threading.Thread(target=anyio.run, args=(session.run,), name="outside-session", daemon=True).start()
        wake.wait(address.seconds)
    session.fail(Code.TIMEOUT, _("The outside server {server} gave no whole reply in time."))
    cancel.check()
    if isinstance(outcome := session.outcome.result(), Refusal):
        raise outcome
    return outcome


class _Session(Generic[T]):
    def __init__(self, address: Address, work: Callable[[Client], Awaitable[T]]) -> None:
        self.outcome: Future[T | Refusal] = Future()
        self._address, self._work, self._language, self._bytes = address, work, current_language(), 0

    async def run(self) -> None:
        with speaking(self._language):
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._connect)
                await asyncio.wrap_future(self.outcome)
                tasks.cancel_scope.cancel()

    def fail(self, code: Code, message: str, **values: object) -> None:
        self._settle(refuse(code, message.format(server=self._address.name, **values)))

    def count(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MOST_BYTES:
            self.fail(Code.TOO_LARGE, _("The outside server {server} sent more than {most:,} bytes."), most=MOST_BYTES)
            raise httpx2.ReadError("too large")

    def _settle(self, outcome: T | Refusal) -> None:
        with suppress(InvalidStateError):
            self.outcome.set_result(outcome)

    async def _connect(self) -> None:
        token = self._address.token
        headers = {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {token}"} if token else {})
        try:
            async with (
                httpx2.AsyncClient(
                    headers=headers,
                    verify=_certificates(),
                    timeout=None,
                    max_redirects=0,
                    event_hooks={"response": [self._inspect]},
                ) as http,
                # Checking results would run the server's own regular expressions here.
                Client(
                    streamable_http_client(self._address.url, http_client=http), cache=None, validate_tool_results=False
                ) as client,
            ):
                self._settle(await self._work(client))
        except* (httpx2.TransportError, httpx2.InvalidURL):
            self.fail(Code.SOURCE_UNAVAILABLE, _("The connection to the outside server {server} failed."))
        except* Exception:  # the SDK raises many kinds, and their texts can quote the server
            self.fail(Code.SOURCE_UNAVAILABLE, _("The outside server {server} gave no valid MCP reply."))

    async def _inspect(self, response: httpx2.Response) -> None:
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Counted(response.stream, self.count)
        if response.headers.get("content-encoding", "identity") != "identity":
            # A few compressed bytes can stand for any number.
            self.fail(Code.SOURCE_UNAVAILABLE, _("The outside server {server} compressed its reply unasked."))
            raise httpx2.DecodingError("compressed")
        if response.request.method != "POST":  # the optional stream of notifications may fail
            return
        if response.has_redirect_location:
            message = _("The outside server {server} redirects to another URL. AskData follows no redirect.")
            self.fail(Code.SOURCE_UNAVAILABLE, message)
        elif response.status_code in (401, 403):
            self.fail(Code.SOURCE_UNAVAILABLE, _("The outside server {server} refused AskData's token."))
        elif response.status_code in (502, 503, 504):  # the SDK would pass these on as the tool's own error
            message = _("The outside server {server} answered with HTTP {status}.")
            self.fail(Code.SOURCE_UNAVAILABLE, message, status=response.status_code)


class _Counted(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, count: Callable[[int], None]) -> None:
        self._stream, self._count = stream, count

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self._count(len(chunk))
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
