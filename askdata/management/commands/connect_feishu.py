from argparse import ArgumentParser
from typing import Any

from askdata.bots.feishu.platform import listen
from askdata.management.base import HomeCommand
from metadata.language import gettext as _


class Command(HomeCommand):
    help = "Hold a Feishu bot's connection open. `serve` does this by itself for each enabled bot."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="The bot's name in the admin.")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        def announce() -> None:
            self.stdout.write(_("The bot {name} is connected to Feishu.").format(name=name))
            self.stdout.flush()

        listen(name, on_connected=announce)
