from argparse import ArgumentParser
from datetime import date
from typing import IO, Any, cast

from django.core.management import CommandError
from django.utils import translation
from rich.console import Console

from agents.answers import Answer, Status
from agents.asking import ask
from askdata.accounts.users import get_user, operator
from askdata.management.base import HomeCommand
from askdata.terminal import blocks
from metadata.language import language_of, speaking


class Command(HomeCommand):
    help = "Answer one question in the terminal."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("question")
        parser.add_argument("--json", action="store_true", help="Print the answer as the API gives it.")
        parser.add_argument("--source", help="By default the question's words choose the source.")
        parser.add_argument("--user", help="Ask with this user's access. By default all data can be seen.")
        parser.add_argument("--today", type=date.fromisoformat, help="The day that periods count from: YYYY-MM-DD.")

    def handle(self, *args: Any, question: str, **options: Any) -> None:
        question = question.encode(errors="replace").decode()  # a shell may pass bytes that are not UTF-8
        user = get_user(options["user"]) if options["user"] else operator()
        with speaking(language_of(question)):
            answer = ask(user, question, source=options["source"], today=options["today"])
        if options["json"]:
            self.stdout.write(answer.model_dump_json(indent=2))
        if answer.status is Status.FAILED:
            raise CommandError(answer.text)
        if not options["json"]:
            self.show(answer)

    def show(self, answer: Answer) -> None:
        self.stdout.ending = ""  # rich ends its own lines
        with speaking(answer.language), translation.override("zh-hans" if answer.language == "zh" else "en"):
            Console(file=cast(IO[str], self.stdout)).print(*blocks(answer), sep="\n")
