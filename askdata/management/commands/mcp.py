import asyncio
import os
from typing import Any

from django.core.management import CommandError

from askdata.management.base import HomeCommand
from askdata.models import ApiToken
from metadata.language import gettext as _


class Command(HomeCommand):
    help = "Serve MCP on stdio, as the user whose token is in ASKDATA_TOKEN."

    def handle(self, *args: Any, **options: Any) -> None:
        if not (key := os.environ.get("ASKDATA_TOKEN", "")):
            raise CommandError(_("Set ASKDATA_TOKEN to a token from `askdata create_token`."))
        ApiToken.authenticate(key)
        from askdata.mcp.server import serve_stdio  # slow to import

        asyncio.run(serve_stdio(key))
