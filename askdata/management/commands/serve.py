from argparse import SUPPRESS, ArgumentParser
from socket import socket
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User

from askdata.accounts.users import OPERATOR
from askdata.management.base import HomeCommand
from askdata.management.scaling import how_many, require_shared_state, warn_if_short_of_connections
from askdata.pools import PAGE_THREADS
from askdata.server import address, listen, serve
from metadata.language import gettext as _


class Command(HomeCommand):
    help = "Serve the chat, the admin and the API, and run background jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on. Default: %(default)s.")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port. Default: %(default)s.")
        parser.add_argument("--web-only", action="store_true", help="Leave jobs and bots to `askdata worker`.")
        parser.add_argument("--processes", type=how_many, default=1, help="Web processes that share the port.")
        parser.add_argument("--inherited-socket", type=int, help=SUPPRESS)  # see askdata.sibling

    def handle(self, *args: Any, host: str, port: int, web_only: bool, processes: int, **options: Any) -> None:
        if inherited := options["inherited_socket"]:
            serve(socket(fileno=inherited), on_ready=lambda: None, web_only=True)
            return
        if web_only or processes > 1:
            require_shared_state()
        warn_if_short_of_connections(settings.ASKDATA_THREADS + PAGE_THREADS, processes)
        with listen(host, port) as listener:
            serve(listener, on_ready=lambda: self.announce(address(listener)), web_only=web_only, processes=processes)

    def announce(self, url: str) -> None:
        self.stdout.write(_("AskData is ready at {url}").format(url=url))
        if not User.objects.filter(is_superuser=True, is_active=True).exclude(username=OPERATOR).exists():
            command = f"askdata sign_in_link admin --superuser --url {url}"
            self.stdout.write(_("There is no administrator yet. To become one, run: {command}").format(command=command))
        self.stdout.flush()
