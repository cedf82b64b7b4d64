"""The signed webhook: replies are posted to the one URL that an administrator gave the bot."""

import asyncio

import httpx2
from django.views.decorators.debug import sensitive_variables

from askdata.bots.interface import Outgoing
from askdata.bots.signatures import key_of, signed_headers
from askdata.models import Bot
from metadata.language import gettext as _
from metadata.problems import Code, refuse

SEND_SECONDS = 10.0
_MAY_PASS = {408, 425, 429}  # besides 5xx


class Webhook:
    @sensitive_variables()
    def check(self, bot: Bot, secret: str) -> None:
        if not bot.url:
            raise refuse(Code.INVALID, _("Give the URL that replies are posted to."))
        key_of(secret)

    @sensitive_variables()
    def send(self, bot: Bot, reply: Outgoing) -> None:
        body = reply.model_dump_json(exclude={"id"}).encode()
        headers = signed_headers(bot.reveal_secret(), reply.id, body) | {"content-type": "application/json"}
        try:
            status = asyncio.run(_post(bot.url, headers, body))
        except TimeoutError:
            message = _("The reply URL did not answer within {seconds:g} s.").format(seconds=SEND_SECONDS)
            raise refuse(Code.TIMEOUT, message) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            message = _("The reply URL could not be reached ({cause}).").format(cause=type(error).__name__)
            raise refuse(Code.SOURCE_UNAVAILABLE, message) from None
        if not 200 <= status < 300:
            code = Code.SOURCE_UNAVAILABLE if status >= 500 or status in _MAY_PASS else Code.INVALID
            raise refuse(code, _("The reply URL answered with HTTP {status}.").format(status=status))


async def _post(url: str, headers: dict[str, str], body: bytes) -> int:
    """One limit for the whole exchange, which a client's limits on each read are not. The response stays unread."""
    async with (
        asyncio.timeout(SEND_SECONDS),
        httpx2.AsyncClient(timeout=None, follow_redirects=False) as client,
        client.stream("POST", url, headers=headers, content=body) as response,
    ):
        return response.status_code
