"""The outbound WebSocket on which Feishu delivers messages.

The SDK's client finds the endpoint, pings, acknowledges and reconnects. It keeps its event loop in a module variable,
so a process holds one connection. It has no public way to stop it or to ask for its state.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from typing import Self

import lark_oapi as lark
from django.db import connection as database
from pydantic import ValidationError

from askdata.bots.feishu.api import App
from askdata.bots.feishu.events import read_event
from askdata.bots.interface import Incoming
from askdata.bots.receiving import receive
from askdata.models import Bot
from metadata.language import gettext as _
from metadata.problems import Code, refuse

STORE_SECONDS = 2.5  # Feishu delivers again whatever is not acknowledged within 3
PATIENCE_SECONDS = 300  # the SDK's own attempts are up to two minutes apart
GLANCE_SECONDS = 0.2

logger = logging.getLogger(__name__)


class Connection:
    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.app = App.of(bot)
        self.open_id = self.app.bot_open_id()
        self._client: lark.ws.Client | None = None
        self._loop = asyncio.new_event_loop()
        self._ended: Future[None] = Future()
        self._storing = ThreadPoolExecutor(1)  # Django allows no queries on an event loop's thread

    def __enter__(self) -> Self:
        threading.Thread(target=self._run, daemon=True).start()  # a daemon, since it may hang
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(RuntimeError):  # it has ended by itself
            self._loop.call_soon_threadsafe(self._loop.stop)
        wait([self._ended], timeout=STORE_SECONDS)
        self._storing.shutdown()

    @property
    def is_open(self) -> bool:
        return bool(self._client and self._client._conn)

    def watch(self, on_connected: Callable[[], None]) -> None:
        """Raise once the connection is lost for good.

        The SDK does not say so: a refusal ends its attempts to reconnect silently, and they have no time limit.
        """
        was_open, last_open = False, time.monotonic()
        while not wait([self._ended], timeout=GLANCE_SECONDS).done:
            if is_open := self.is_open:
                last_open = time.monotonic()
                if not was_open:
                    on_connected()
            elif time.monotonic() - last_open > PATIENCE_SECONDS:
                raise refuse(Code.TIMEOUT, _("The connection stayed down for too long."))
            was_open = is_open
        raise refuse(Code.SOURCE_UNAVAILABLE, str(self._ended.exception()))

    def _run(self) -> None:
        asyncio.set_event_loop(self._loop)
        lark.ws.client.loop = self._loop
        # No keys: the connection is authenticated once, and its events are neither signed nor encrypted.
        events = lark.EventDispatcherHandler.builder("", "").register_p2_im_message_receive_v1(self._take).build()
        # At its default level the SDK logs the endpoint's URL, which holds a ticket.
        self._client = client = lark.ws.Client(
            self.app.id, self.app.secret, lark.LogLevel.WARNING, events, domain=self.app.domain
        )
        try:
            client.start()  # it never returns, and raises when the loop is stopped
        except Exception as error:
            self._wind_up(client)
            self._ended.set_exception(error)

    def _wind_up(self, client: lark.ws.Client) -> None:
        tasks = asyncio.all_tasks(self._loop)
        for task in tasks:
            task.cancel()
        self._loop.run_until_complete(asyncio.gather(*tasks, client._disconnect(), return_exceptions=True))
        self._loop.close()

    def _take(self, event: object) -> None:
        """The SDK acknowledges the event when this returns, and asks for it again if this raises."""
        try:
            message = read_event(event, self.app.id, self.open_id)
        except ValidationError as error:  # it would be no better the next time
            logger.warning("Dropped a Feishu event for %s with a bad %s", self.bot, error.errors()[0]["loc"])
            return
        if message:
            self._storing.submit(self._store, message).result(STORE_SECONDS)

    def _store(self, message: Incoming) -> None:
        with closing(database):  # the next message may be hours away
            receive(self.bot, message)
