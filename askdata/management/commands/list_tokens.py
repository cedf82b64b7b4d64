from argparse import ArgumentParser
from datetime import datetime
from typing import Any

from django.utils.timezone import localtime

from agents.tools import Scope
from askdata.accounts.users import find_user
from askdata.management.base import HomeCommand
from askdata.models import ApiToken

COLUMNS = ("id", "starts_with", "user", "name", "scopes", "state", "created", "expires", "last_used")


class Command(HomeCommand):
    help = "List API tokens, with their state and last use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", nargs="?", help="List only this user's.")

    def handle(self, *args: Any, user: str | None, **options: Any) -> None:
        tokens = ApiToken.objects.select_related("user").order_by("pk")
        rows = map(_cells, tokens.filter(user=find_user(user)) if user else tokens)
        self.write_utf8("\n".join("\t".join(row) for row in (COLUMNS, *rows)))


def _cells(token: ApiToken) -> tuple[str, ...]:
    scopes = ",".join(scope for scope in Scope if token.has(scope))
    times = map(_minute, (token.created_at, token.expires_at, token.last_used_at))
    return str(token.pk), token.hint, token.user.username, token.name or "-", scopes, token.state.value, *times


def _minute(time: datetime | None) -> str:
    return f"{localtime(time):%Y-%m-%d %H:%M}" if time else "-"
