from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from askdata.accounts.links import sign_in_link
from askdata.accounts.users import ensure_user, get_user
from askdata.management.base import HomeCommand


class Command(HomeCommand):
    help = "Print a link that signs a user in once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--superuser", action="store_true", help="Make the user an administrator, created if new.")
        parser.add_argument(
            "--url",
            default=settings.ASKDATA_PUBLIC_URL or "http://127.0.0.1:8000",
            help="Where AskData is served. Default: %(default)s.",
        )

    def handle(self, *args: Any, user: str, superuser: bool, url: str, **options: Any) -> None:
        self.stdout.write(sign_in_link(ensure_user(user, superuser=True) if superuser else get_user(user), url))
