"""The chat's WebSocket: a question comes in, and fragments of the page go out."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import TypeVar

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.db import close_old_connections
from django.http import HttpRequest
from pydantic import ValidationError

from askdata.chat.turns import Message, analysis_fragment, take_turn
from askdata.pools import turn_pool

Result = TypeVar("Result")
SIGNED_OUT = 4401  # chat.js reloads the page on this code
UNREADABLE = 1003
_analyses: set[asyncio.Task[None]] = set()  # the loop holds its tasks only weakly


class ChatConsumer(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        if self._is_from_our_page() and await _in_pool(self._user) is not None:
            await self.accept()
        else:
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            message = Message.model_validate_json(text_data or "")
        except ValidationError:
            await self.close(UNREADABLE)
            return
        if (user := await _in_pool(self._user)) is None:
            await self.close(SIGNED_OUT)
            return
        # The turn never waits for the browser, and ends even if the browser has gone.
        fragments: asyncio.Queue[str | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()
        turn = _in_pool(
            lambda: take_turn(user, message, lambda html: loop.call_soon_threadsafe(fragments.put_nowait, html))
        )
        turn.add_done_callback(lambda _: fragments.put_nowait(None))
        while (fragment := await fragments.get()) is not None:
            await self.send(fragment)
        answer = await turn
        if answer.rows and answer.rung != 1:
            # Apart, so that the next question does not wait for it either.
            _analyses.add(task := asyncio.create_task(self._send_analysis(user, message)))
            task.add_done_callback(_analyses.discard)

    async def _send_analysis(self, user: User, message: Message) -> None:
        if fragment := await _in_pool(lambda: analysis_fragment(user, message)):
            with suppress(OSError, RuntimeError):  # the browser has gone, and will find it in the history
                await self.send(fragment)

    def _is_from_our_page(self) -> bool:
        """Stricter than Channels' check of the host name: a page on another port gets our cookies too."""
        headers = dict(self.scope["headers"])
        origin, host = (headers.get(name, b"").decode("latin1") for name in (b"origin", b"host"))
        return origin in (f"http://{host}", f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS)

    def _user(self) -> User | None:
        """Read anew for each question, so that signing out, a new password and deactivation all end the socket."""
        request = HttpRequest()
        key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
        user = get_user(request)
        return user if isinstance(user, User) else None


def _in_pool(work: Callable[[], Result]) -> asyncio.Future[Result]:
    def run() -> Result:
        close_old_connections()  # before and after, as Django does around a request
        try:
            return work()
        finally:
            close_old_connections()

    return asyncio.get_running_loop().run_in_executor(turn_pool, run)
