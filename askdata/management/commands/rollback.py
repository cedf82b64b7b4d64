from argparse import ArgumentParser
from typing import Any

from askdata.management.base import HomeCommand
from evaluation.gate.rollback import roll_back, told


class Command(HomeCommand):
    help = "Go back to the previous release at once. Drafts and access stay as they are."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--to", type=int, metavar="NUMBER", help="Go back to this release instead.")
        parser.add_argument("--reason", default="", help="Why, for the record.")

    def handle(self, *args: Any, to: int | None, reason: str, **options: Any) -> None:
        self.stdout.write(told(roll_back(to, reason=reason)))
