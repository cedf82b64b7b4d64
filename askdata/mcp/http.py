"""The door at /mcp. Django's middleware does not run here, so it checks the host, the origin and the token itself."""

from collections.abc import Awaitable, Callable
from functools import partial

from django.conf import settings
from django.http.request import split_domain_port, validate_host

from askdata.api.authentication import bearer_token
from askdata.intake import Message, Receive, Send, header, is_from_our_page, send_error
from askdata.pools import in_pool
from metadata.language import gettext as _
from metadata.problems import Code, Refusal


async def mcp(scope: Message, receive: Receive, send: Send) -> None:
    if not validate_host(split_domain_port(header(scope, b"host"))[0], settings.ALLOWED_HOSTS):
        await send_error(send, 421, Code.NOT_ALLOWED, _("This host name is not in ASKDATA_ALLOWED_HOSTS."))
    elif header(scope, b"origin") and not is_from_our_page(scope):
        await send_error(send, 403, Code.PERM_DENIED, _("A page of another site may not call this address."))
    else:
        try:
            serve = await in_pool(lambda: _admit(header(scope, b"authorization")))
        except Refusal as refusal:
            await send_error(send, 401, refusal.problem.code, str(refusal))
        else:
            await serve(scope, receive, send)


def _admit(authorization: str) -> Callable[..., Awaitable[None]]:
    token = bearer_token(authorization)
    from askdata.mcp.server import serve_request  # slow to import, and here it holds up no other request

    return partial(serve_request, token)
