from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from askdata.accounts.users import find_user
from askdata.management.base import HomeCommand
from askdata.models import ApiToken
from metadata.language import gettext as _


class Command(HomeCommand):
    help = "Revoke an API token, or all of a user's."

    def add_arguments(self, parser: ArgumentParser) -> None:
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument("id", nargs="?", type=int, help="The token's id in `askdata list_tokens`.")
        which.add_argument("--user", help="Revoke every token of this user.")

    def handle(self, *args: Any, id: int | None, user: str | None, **options: Any) -> None:
        if id is None:
            tokens = ApiToken.objects.filter(user=find_user(user or ""))
        elif not (tokens := ApiToken.objects.filter(pk=id)):
            raise CommandError(_("There is no token with the id {id}. See `askdata list_tokens`.").format(id=id))
        self.stdout.write(_("Tokens revoked: {count}.").format(count=ApiToken.revoke(tokens)))
