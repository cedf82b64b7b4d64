"""One child process of `askdata serve` for each enabled Feishu bot, in step with the admin."""

import logging
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from django.db import Error, connection

from askdata.children import child_process
from askdata.models import Bot

CHECK_SECONDS = 5
RESTART_SECONDS = 60  # between two starts with the same settings, which may be wrong

logger = logging.getLogger(__name__)


class _Child(ExitStack):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.process: subprocess.Popen[bytes] = self.enter_context(child_process("askdata.bots.feishu", name))
        self.started = time.monotonic()

    @property
    def is_due_again(self) -> bool:
        return self.process.poll() is not None and time.monotonic() - self.started >= RESTART_SECONDS


class Supervisor:
    def __init__(self) -> None:
        self._children: dict[tuple[str, ...], _Child] = {}  # by the settings that each was started with

    def catch_up(self) -> None:
        bots = Bot.objects.filter(kind=Bot.Kind.FEISHU, is_enabled=True)
        wanted = set(bots.values_list("name", "url", "app_id", "encrypted_key"))
        for settings, child in list(self._children.items()):
            if settings not in wanted or child.is_due_again:
                self._children.pop(settings).close()
        for settings in wanted.difference(self._children):
            self._children[settings] = _Child(name=settings[0])

    def close(self) -> None:
        while self._children:
            self._children.popitem()[1].close()


@contextmanager
def feishu_connections() -> Iterator[None]:
    """Keep the bots connected for as long as the block lasts."""
    stop = threading.Event()
    thread = threading.Thread(target=_supervise, args=[stop], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(CHECK_SECONDS)


def _supervise(stop: threading.Event) -> None:
    with closing(Supervisor()) as supervisor, closing(connection):
        while not stop.is_set():
            try:
                supervisor.catch_up()
            except (Error, OSError) as error:
                logger.warning("Could not check the Feishu bots: %s", error)
                connection.close()
            stop.wait(CHECK_SECONDS)
