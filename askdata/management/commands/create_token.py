from argparse import ArgumentParser, ArgumentTypeError
from datetime import timedelta
from typing import Any

from django.db import transaction

from agents.tools import Scope
from askdata.accounts.users import ensure_user
from askdata.management.base import HomeCommand
from askdata.models import ApiToken
from askdata.models.credentials import NAME_LENGTH
from metadata.access.grants import set_attributes
from metadata.language import gettext as _

MOST_DAYS = 3650


def attribute(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.isidentifier():
        raise ArgumentTypeError(_("{text!r} is not of the form KEY=VALUE.").format(text=text))
    return key, value


def days(text: str) -> timedelta:
    if not 1 <= int(text) <= MOST_DAYS:
        raise ArgumentTypeError(_("A token lasts from 1 to {days} days.").format(days=MOST_DAYS))
    return timedelta(days=int(text))


def name(text: str) -> str:
    if len(text) > NAME_LENGTH or not text.isprintable():
        raise ArgumentTypeError(
            _("A token's name is one line of at most {count} characters.").format(count=NAME_LENGTH)
        )
    return text


class Command(HomeCommand):
    help = "Print a new API token for a user, who is created if new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--superuser", action="store_true", help="Let the user see all data and do everything.")
        parser.add_argument("--group", action="append", default=[], help="Add the user to a group or role. Repeatable.")
        parser.add_argument(
            "--attribute",
            action="append",
            default=[],
            type=attribute,
            metavar="KEY=VALUE",
            help="Set an attribute for row rules. Repeat a key to make a list.",
        )
        parser.add_argument(
            "--scope",
            action="append",
            choices=[scope.value for scope in Scope],
            help="Limit the token to exploring (metadata) or to reading rows (query). By default it has both.",
        )
        parser.add_argument("--days", type=days, help="Let the token expire. By default it lasts until it is revoked.")
        parser.add_argument("--name", type=name, default="", help="Say what the token is for.")

    def handle(self, *args: Any, **options: Any) -> None:
        attributes: dict[str, list[str]] = {}
        for key, value in options["attribute"]:
            attributes.setdefault(key, []).append(value)
        scopes = options["scope"] or list(Scope)
        with transaction.atomic():
            user = ensure_user(options["user"], superuser=options["superuser"], groups=options["group"])
            set_attributes(user, {key: values if values[1:] else values[0] for key, values in attributes.items()})
            token = ApiToken.issue(
                user,
                options["days"],
                name=options["name"],
                may_explore=Scope.METADATA in scopes,
                may_query=Scope.QUERY in scopes,
            )
        self.stderr.write(_("The token for {name}. It is not shown again:").format(name=user.username), str)
        self.stdout.write(token)
