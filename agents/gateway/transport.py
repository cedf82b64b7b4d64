"""One request through the openai SDK. Slow to import.

Requests run on an event loop of their own, because only a task can be stopped at once wherever it waits. Stopping it
closes the connection, which tells the endpoint to stop too.
"""

import asyncio
import os
import threading
from functools import cache

import httpx2
import openai
from pydantic import ValidationError

from agents.gateway.wire import Address, EndpointError, Piece, Reply, Request, Trouble
from metadata.connectors.stopping import Cancel
from metadata.language import gettext as _

CONNECT_SECONDS = 5
MOST_CHARACTERS = 500_000


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """The SDK's own would carry OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS to any endpoint."""
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "AskData"}


def send(address: Address, request: Request, reply: Reply, *, key: str, seconds: float, cancel: Cancel) -> None:
    """Fill `reply`, or raise an EndpointError."""
    loop, http = _connections(os.getpid())
    wake = threading.Event()
    with cancel.waking(wake):
        future = asyncio.run_coroutine_threadsafe(_exchange(http, address, request, reply, key), loop)
        future.add_done_callback(lambda _future: wake.set())
        wake.wait(seconds)
    if future.cancel():
        cancel.check()
        raise EndpointError(Trouble.UNENDING if reply.has_begun else Trouble.SILENT, _("No whole reply came in time."))
    try:
        is_whole = future.result()
    except (openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise _explained(error, address) from None
    if len(reply.text) + len(reply.reasoning) > MOST_CHARACTERS:
        raise EndpointError(Trouble.UNENDING, _("The reply did not end."))
    if not is_whole:
        raise EndpointError(Trouble.DOWN, _("The reply broke off."))


@cache
def _connections(process: int) -> tuple[asyncio.AbstractEventLoop, httpx2.AsyncClient]:
    """By process, since a thread does not survive a fork."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-requests", daemon=True).start()
    # A redirect would take the prompt to a host that nobody configured.
    return loop, openai.DefaultAsyncHttpxClient(follow_redirects=False)


async def _exchange(http: httpx2.AsyncClient, address: Address, request: Request, reply: Reply, key: str) -> bool:
    """Whether the reply came to its end."""
    client = _Client(
        base_url=address.url,
        api_key=address.key or "none",  # given no key, the SDK would take one from the environment
        admin_api_key="",
        max_retries=0,
        timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
        http_client=http,
    )
    headers: dict[str, str | openai.Omit] = {
        "Idempotency-Key": key,
        "Authorization": f"Bearer {address.key}" if address.key else openai.omit,
    }
    stream = await client.post(
        request.path,
        body=request.body,
        options={"headers": headers},
        cast_to=object,
        stream=True,
        stream_cls=openai.AsyncStream[object],
    )
    async with stream:
        if "text/event-stream" not in stream.response.headers.get("content-type", ""):
            piece = Piece.model_validate_json(await stream.response.aread())
            if not (piece.choices or piece.data or piece.results):
                raise ValueError(stream.response.text)  # some proxies send their errors with HTTP 200
            reply.add(piece)
            return True
        async for chunk in stream:
            reply.add(Piece.model_validate(chunk))
            if len(reply.text) + len(reply.reasoning) > MOST_CHARACTERS:
                break
    return bool(reply.finish_reason)  # the SDK ends a stream that was cut as it ends a whole one


def _explained(error: Exception, address: Address) -> EndpointError:
    def shown(text: object) -> str:
        return (str(text).replace(address.key, "***") if address.key else str(text))[:1000]

    match error:
        case openai.APIStatusError(status_code=status, response=response):
            wait = response.headers.get("retry-after", "")
            summary = _("The endpoint answered with HTTP {status}.").format(status=status)
            return EndpointError(_trouble(status), summary, shown(response.text), int(wait) if wait.isdecimal() else 0)
        case openai.APIConnectionError() | httpx2.HTTPError():
            return EndpointError(Trouble.DOWN, _("The connection failed."), shown(repr(error.__cause__ or error)))
        case openai.APIError():
            return EndpointError(Trouble.DOWN, _("The reply broke off."), shown(error))
    detail = error.errors(include_url=False)[0] if isinstance(error, ValidationError) else error
    return EndpointError(Trouble.UNFIT, _("The reply is not that of an OpenAI-compatible endpoint."), shown(detail))


def _trouble(status: int) -> Trouble:
    if status in (400, 413, 422):
        return Trouble.REJECTED
    if status in (408, 409, 429):
        return Trouble.BUSY
    return Trouble.DOWN if status >= 500 else Trouble.UNFIT
