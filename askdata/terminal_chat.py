"""A conversation in the terminal, typed at a prompt or piped in a line at a time."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import Protocol

from django.conf import settings

from agents.answers import Answer, Status
from askdata.terminal import Screen
from metadata.connectors import Cancel
from metadata.language import Language, speaking
from metadata.language import gettext as _
from metadata.problems import Refusal

_LEAVING = ("/quit", "/exit", "quit", "exit", "退出")


class Asking(Protocol):
    def __call__(self, question: str, *, conversation: str | None, cancel: Cancel) -> Answer: ...


class Conversation:
    def __init__(self, ask: Asking, screen: Screen, language: Language) -> None:
        self._ask, self._screen, self._language = ask, screen, language
        self._last: Answer | None = None
        self.has_failed = False

    def read_piped(self) -> None:
        for line in sys.stdin:
            if not self._take(line, lambda work: work(cancel=Cancel())):
                return

    def read_typed(self) -> None:
        from prompt_toolkit import PromptSession  # slow to import
        from prompt_toolkit.history import FileHistory
        from prompt_toolkit.output import create_output

        history = FileHistory(settings.ASKDATA_HOME / "ask_history")
        session = PromptSession[str]("> ", history=history, output=create_output(always_prefer_tty=True))
        with speaking(self._language):
            self._screen.remark(_("Ask in Chinese or English. /help lists the commands, and Ctrl-D leaves."))
        with ThreadPoolExecutor(1) as worker:
            while True:
                try:
                    if not self._take(session.prompt(), partial(self._stoppably, worker)):
                        return
                except KeyboardInterrupt:
                    continue
                except EOFError:
                    return

    def _stoppably(self, worker: ThreadPoolExecutor, work: Callable[..., Answer]) -> Answer:
        """On another thread, since a driver that is waiting for rows does not hear Ctrl-C."""
        cancel = Cancel()
        running = worker.submit(work, cancel=cancel)
        while not running.done():
            try:
                with self._screen.waiting(_("Working on it. Ctrl-C stops.")):
                    wait([running])
            except KeyboardInterrupt:
                cancel.cancel()
        return running.result()

    def _take(self, line: str, run: Callable[[Callable[..., Answer]], Answer]) -> bool:
        """Whether to go on."""
        line = line.strip()
        if line.lower() in _LEAVING:
            return False
        with speaking(self._language):
            if line.startswith("/"):
                self._obey(line.lower())
            elif line:
                self._answer(self._picked(line), run)
        return True

    def _picked(self, line: str) -> str:
        options = enumerate(self._last.options if self._last else (), 1)
        number = int(line) if line.isdecimal() and len(line) < 3 else None
        return next((option.say for at, option in options if at == number), line)

    def _answer(self, question: str, run: Callable[[Callable[..., Answer]], Answer]) -> None:
        try:
            answer = run(partial(self._ask, question, conversation=self._last.conversation if self._last else None))
        except Refusal as refusal:
            self.has_failed = True
            self._screen.refusal(refusal)
            return
        self._last, self._language = answer, answer.language
        self.has_failed |= answer.status is Status.FAILED
        self._screen.answer(answer)

    def _obey(self, command: str) -> None:
        if command == "/new":
            self._last = None
            self._screen.remark(_("This is a new conversation."))
        elif command == "/sql":
            self._screen.remark((self._last and self._last.sql) or _("The last answer ran no SQL."))
        else:
            self._screen.remark(_help())


def _help() -> str:
    commands = {
        "1, 2, …": _("Pick an option of the last answer"),
        "/sql": _("Show the SQL of the last answer"),
        "/new": _("Start a new conversation"),
        "/quit": _("Leave, as Ctrl-D does"),
        "Ctrl-C": _("Stop the present question"),
    }
    return "\n".join(f"{command:<9}{does}" for command, does in commands.items())
