"""The chat's WebSocket: questions come in, and fragments of the page go out.

The socket that asks gets its fragments directly. The conversation's other sockets, in any process, get an event that
holds only ids, and read the rest from the database as their own user. Channels hands a socket one message or event
at a time, so no two of them add the same turn.
"""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from importlib import import_module
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.http import HttpRequest
from pydantic import TypeAdapter, ValidationError

from askdata.chat.screen import Gone, Screen
from askdata.chat.turns import Message, Watch, add_analysis, take_turn
from askdata.intake import is_from_our_page
from askdata.pools import in_pool
from metadata.outages import DATABASE_DOWN, log_outage

SIGNED_OUT = 4401  # chat.js knows these two codes
GONE = 4404
UNREADABLE = 1003
TRY_LATER = 1013
BEAT_SECONDS = 3
QUICK_SECONDS = 0.15  # a turn that ends so soon is sent all at once, and the page is not drawn for each of its steps
_incoming: TypeAdapter[Message | Watch] = TypeAdapter(Message | Watch)
_tasks: set[asyncio.Task[None]] = set()  # the loop holds its tasks only weakly


class ChatConsumer(AsyncWebsocketConsumer):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # A turn never waits for the browser, and ends even if the browser has gone.
        self._loop = asyncio.get_running_loop()
        self._outbox: asyncio.Queue[str] = asyncio.Queue()
        self._screen = Screen(lambda html: self._loop.call_soon_threadsafe(self._outbox.put_nowait, html))
        self._is_asking = False
        self._may_send = asyncio.Event()
        self._may_send.set()
        self.groups: list[str] = []  # Channels leaves these when the socket closes
        chores = [_start(self._deliver()), _start(self._beat())]
        try:
            await super().__call__(scope, receive, send)
        except DATABASE_DOWN as error:
            log_outage(error)
            with suppress(OSError, RuntimeError):  # it is closed already
                await self.close(TRY_LATER)
        finally:
            for chore in chores:
                chore.cancel()

    async def connect(self) -> None:
        if is_from_our_page(self.scope) and await in_pool(self._user) is not None:
            await self.accept()
        else:
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            message = _incoming.validate_json(text_data or "")
        except ValidationError:
            await self.close(UNREADABLE)
            return
        await (self._watch(message) if isinstance(message, Watch) else self._ask(message))

    async def turn_moved(self, event: dict[str, str]) -> None:
        if event.get("origin") != self.channel_name:
            await self._as_user(self._screen.catch_up)

    async def turn_worded(self, event: dict[str, str]) -> None:
        if event["origin"] != self.channel_name:
            await self._as_user(lambda user: self._screen.show_analysis(user, event["turn"]))

    async def _watch(self, page: Watch) -> None:
        self._screen.conversation, self._screen.turns, self._screen.language = (
            str(page.watch),
            page.turns,
            page.language,
        )
        await self._listen()  # first, so that nothing falls between looking and listening
        await self._as_user(self._screen.catch_up)

    async def _ask(self, message: Message) -> None:
        def tell_others() -> None:
            self._loop.call_soon_threadsafe(lambda: _start(self._tell("turn.moved", message.turn)))

        def answer(user: User) -> None:
            given = take_turn(user, message, self._screen, tell_others)
            tell_others()
            if given and given.rows and given.rung != 1:
                # Apart, so that the next question does not wait for it.
                self._loop.call_soon_threadsafe(lambda: _start(self._analyse(user, message.turn)))

        self._is_asking = True
        self._may_send.clear()
        self._loop.call_later(QUICK_SECONDS, self._may_send.set)
        await self._as_user(answer)
        self._may_send.set()
        self._is_asking = False
        await self._listen()

    async def _analyse(self, user: User, turn: str) -> None:
        if await in_pool(lambda: add_analysis(user, turn, self._screen)):
            await self._tell("turn.worded", turn)

    async def _tell(self, kind: str, turn: str) -> None:
        await self.channel_layer.group_send(self._group, {"type": kind, "turn": turn, "origin": self.channel_name})

    @property
    def _group(self) -> str:
        return f"conversation.{self._screen.conversation}"

    async def _listen(self) -> None:
        if not self._screen.conversation:
            return
        for other in set(self.groups) - {self._group}:
            await self.channel_layer.group_discard(other, self.channel_name)
        self.groups = [self._group]
        await self.channel_layer.group_add(self._group, self.channel_name)

    async def _deliver(self) -> None:
        while True:
            fragment = await self._outbox.get()
            await self._may_send.wait()
            with suppress(OSError, RuntimeError):  # the browser has gone, and will catch up when it is back
                await self.send(fragment)

    async def _beat(self) -> None:
        """While the page waits, show it that the line is alive, and look again: a process that died sends no event."""
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            if self._is_asking or self._screen.is_waiting:
                self._outbox.put_nowait("")
            if self._screen.is_waiting and not self._is_asking:
                await self.channel_layer.send(self.channel_name, {"type": "turn.moved"})

    async def _as_user(self, work: Callable[[User], None]) -> None:
        def run() -> int | None:
            if (user := self._user()) is None:
                return SIGNED_OUT
            try:
                work(user)
            except Gone:
                return GONE
            return None

        if code := await in_pool(run):
            with suppress(OSError, RuntimeError):  # it is closed already
                await self.close(code)

    def _user(self) -> User | None:
        """Read anew each time, so that signing out, a new password and deactivation all end the socket."""
        request = HttpRequest()
        key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
        user = get_user(request)
        return user if isinstance(user, User) else None


def _start(work: Coroutine[None, None, None]) -> asyncio.Task[None]:
    _tasks.add(task := asyncio.create_task(work))
    task.add_done_callback(_tasks.discard)
    return task
