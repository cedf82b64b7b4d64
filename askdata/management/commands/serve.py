from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from askdata.accounts.users import OPERATOR
from askdata.management.base import HomeCommand
from askdata.server import address, listen, serve
from metadata.language import gettext as _


class Command(HomeCommand):
    help = "Serve the chat, the admin and the API, and run background jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on. Default: %(default)s.")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port. Default: %(default)s.")
        parser.add_argument("--web-only", action="store_true", help="Leave jobs and bots to `askdata worker`.")

    def handle(self, *args: Any, host: str, port: int, web_only: bool, **options: Any) -> None:
        with listen(host, port) as listener:
            serve(listener, on_ready=lambda: self.announce(address(listener)), web_only=web_only)

    def announce(self, url: str) -> None:
        self.stdout.write(_("AskData is ready at {url}").format(url=url))
        if not User.objects.filter(is_superuser=True, is_active=True).exclude(username=OPERATOR).exists():
            command = f"askdata sign_in_link admin --superuser --url {url}"
            self.stdout.write(_("There is no administrator yet. To become one, run: {command}").format(command=command))
        self.stdout.flush()
