"""The child processes that bots need, in step with the admin: a worker for replies, and each Feishu connection."""

import logging
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from django.db import Error, connection

from askdata.children import child_process
from askdata.models import Bot
from askdata.worker import FOR_REPLIES

CHECK_SECONDS = 5
RESTART_SECONDS = 60  # between two starts with the same settings, which may be wrong

Command = tuple[str, ...]  # a module and its arguments

logger = logging.getLogger(__name__)


class _Child(ExitStack):
    def __init__(self, command: Command) -> None:
        super().__init__()
        self.process: subprocess.Popen[bytes] = self.enter_context(child_process(*command))
        self.started = time.monotonic()

    @property
    def is_due_again(self) -> bool:
        return self.process.poll() is not None and time.monotonic() - self.started >= RESTART_SECONDS


def _wanted() -> dict[tuple[str, ...], Command]:
    bots = Bot.objects.filter(kind=Bot.Kind.FEISHU, is_enabled=True).values_list(
        "name", "url", "app_id", "encrypted_key"
    )
    wanted: dict[tuple[str, ...], Command] = {settings: ("askdata.bots.feishu", settings[0]) for settings in bots}
    if Bot.objects.exists():  # even a disabled one may have tickets to wind up
        wanted[FOR_REPLIES] = FOR_REPLIES
    return wanted


class Supervisor:
    def __init__(self) -> None:
        self._children: dict[tuple[str, ...], _Child] = {}  # by the settings that each was started with

    def catch_up(self) -> None:
        wanted = _wanted()
        for settings, child in list(self._children.items()):
            if settings not in wanted or child.is_due_again:
                self._children.pop(settings).close()
        for settings in wanted.keys() - self._children.keys():
            self._children[settings] = _Child(wanted[settings])

    def close(self) -> None:
        while self._children:
            self._children.popitem()[1].close()


@contextmanager
def bot_processes() -> Iterator[None]:
    """Keep the bots running for as long as the block lasts."""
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
                logger.warning("Could not check the bots: %s", error)
                connection.close()
            stop.wait(CHECK_SECONDS)
