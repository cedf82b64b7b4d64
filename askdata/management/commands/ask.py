import locale
import sys
from argparse import ArgumentParser
from datetime import date
from io import TextIOWrapper
from typing import IO, Any, cast

from django.core.management import CommandError

from agents.answers import Answer, Route, Status
from agents.asking import ask
from agents.releases.current import published
from agents.source_view import views_for
from askdata.accounts.users import get_user, operator
from askdata.management.base import HomeCommand
from askdata.terminal import JsonLines, Screen
from askdata.terminal_chat import Conversation
from metadata.connectors import Cancel
from metadata.language import gettext as _
from metadata.language import language_of, speaking


class Command(HomeCommand):
    help = "Answer a question in the terminal, or hold a conversation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("question", nargs="?", help="With none, questions are read from the prompt or a pipe.")
        parser.add_argument("--json", action="store_true", help="Print the answer as the API gives it.")
        parser.add_argument("--source", help="By default the question's words choose the source.")
        parser.add_argument("--user", help="Ask with this user's access. By default all data can be seen.")
        parser.add_argument("--today", type=date.fromisoformat, help="The day that periods count from: YYYY-MM-DD.")

    def handle(self, *args: Any, question: str | None, **options: Any) -> None:
        self.user = get_user(options["user"]) if options["user"] else operator()
        self.source, self.today = options["source"], options["today"]
        self.stdout.ending = ""  # the screen ends its own lines
        screen = (JsonLines if options["json"] else Screen)(cast(IO[str], self.stdout), sys.stderr)
        if question is None:
            self.converse(screen)
            return
        answer = self.ask(question)
        is_mixed = answer.route in (Route.BOTH, Route.DATA_FIRST)  # one side may have answered
        if options["json"]:
            self.stdout.write(answer.model_dump_json(indent=2) + "\n")
        elif is_mixed or answer.status is not Status.FAILED:
            screen.answer(answer)
        if answer.status is Status.FAILED:
            raise CommandError(answer.error.message if is_mixed and answer.error else answer.text)

    def ask(self, question: str, *, conversation: str | None = None, cancel: Cancel | None = None) -> Answer:
        question = question.encode(errors="replace").decode()  # a shell may pass bytes that are not UTF-8
        with speaking(language_of(question)):
            return ask(
                self.user, question, source=self.source, today=self.today, conversation=conversation, cancel=cancel
            )

    def converse(self, screen: Screen) -> None:
        views_for(self.user, published(), self.source)  # a wrong source is refused once, not at each question
        is_chinese = (locale.getlocale()[0] or "").lower().startswith(("zh", "chinese"))
        conversation = Conversation(self.ask, screen, "zh" if is_chinese else "en")
        if sys.stdin.isatty():
            conversation.read_typed()
            return
        if isinstance(sys.stdin, TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
        conversation.read_piped()
        if conversation.has_failed:
            raise CommandError(_("At least one question failed."))
