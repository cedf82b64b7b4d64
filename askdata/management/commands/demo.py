from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from askdata import demo
from askdata.accounts.links import LIFETIME_MINUTES, sign_in_link
from askdata.demo.install import ensure_demo
from askdata.management.base import HomeCommand
from askdata.server import address, listen, serve
from metadata.language import gettext as _


class Command(HomeCommand):
    help = "Build the demo company if it is missing, serve it, and print sign-in links."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port. Default: %(default)s.")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        with listen("127.0.0.1", port) as listener:
            self.stderr.write(_("Preparing the demo company…"), str)
            ensure_demo()
            serve(listener, on_ready=lambda: self.announce(address(listener)))

    def announce(self, url: str) -> None:
        roles = {demo.BUSINESS_USER: _("Business user"), demo.DATA_OWNER: _("Data owner"), demo.LEAD: _("Lead")}
        self.stdout.write(_("The demo is ready. Sign in as one of its users:") + "\n\n")
        for user in User.objects.filter(username__in=roles, is_active=True).order_by("username"):
            self.stdout.write(f"  {roles[user.username]:<15}{sign_in_link(user, url)}")
        ending = _("Each link works once, within {minutes} minutes. Ctrl-C stops the server.")
        self.stdout.write("\n" + ending.format(minutes=LIFETIME_MINUTES))
        command = f"askdata sign_in_link {demo.LEAD} --url {url}"
        self.stdout.write(_("For a new link, run: {command}").format(command=command))
        self.stdout.flush()
