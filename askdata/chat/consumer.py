"""The chat's WebSocket: a question comes in, and fragments of the page go out."""

import asyncio
from contextlib import suppress
from importlib import import_module

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.http import HttpRequest
from pydantic import ValidationError

from askdata.chat.turns import Message, analysis_fragment, take_turn
from askdata.intake import is_from_our_page
from askdata.pools import in_pool

SIGNED_OUT = 4401  # chat.js reloads the page on this code
UNREADABLE = 1003
_analyses: set[asyncio.Task[None]] = set()  # the loop holds its tasks only weakly


class ChatConsumer(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        if is_from_our_page(self.scope) and await in_pool(self._user) is not None:
            await self.accept()
        else:
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            message = Message.model_validate_json(text_data or "")
        except ValidationError:
            await self.close(UNREADABLE)
            return
        if (user := await in_pool(self._user)) is None:
            await self.close(SIGNED_OUT)
            return
        # The turn never waits for the browser, and ends even if the browser has gone.
        fragments: asyncio.Queue[str | None] = asyncio.Queue()
        loop = asyncio.get_running_loop()
        turn = in_pool(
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
        if fragment := await in_pool(lambda: analysis_fragment(user, message)):
            with suppress(OSError, RuntimeError):  # the browser has gone, and will find it in the history
                await self.send(fragment)

    def _user(self) -> User | None:
        """Read anew for each question, so that signing out, a new password and deactivation all end the socket."""
        request = HttpRequest()
        key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
        user = get_user(request)
        return user if isinstance(user, User) else None
