"""The door at /mcp. Django's middleware does not run here, so it checks the host, the origin and the token itself."""

import json
from collections.abc import Awaitable, Callable
from functools import partial

from django.conf import settings
from django.http.request import split_domain_port, validate_host

from askdata.api.authentication import bearer_token
from askdata.intake import Message, Receive, Send, header, is_from_our_page, send_failure
from askdata.pools import in_pool
from metadata.language import gettext as _
from metadata.outages import DATABASE_DOWN, unavailable
from metadata.problems import Code, Refusal

INVALID_REQUEST = -32600  # in JSON-RPC


async def mcp(scope: Message, receive: Receive, send: Send) -> None:
    if not validate_host(split_domain_port(header(scope, b"host"))[0], settings.ALLOWED_HOSTS):
        await _refuse(send, 421, Code.NOT_ALLOWED, _("This host name is not in ASKDATA_ALLOWED_HOSTS."))
    elif header(scope, b"origin") and not is_from_our_page(scope):
        await _refuse(send, 403, Code.PERM_DENIED, _("A page of another site may not call this address."))
    else:
        try:
            serve = await in_pool(lambda: _admit(header(scope, b"authorization")))
        except Refusal as refusal:
            await _refuse(send, 401, refusal.problem.code, str(refusal))
        except DATABASE_DOWN as error:
            await _refuse(send, 503, Code.UNAVAILABLE, str(unavailable(error)))
        else:
            await serve(scope, receive, send)


async def _refuse(send: Send, status: int, code: Code, message: str) -> None:
    """A client shows the reason only if it comes as a JSON-RPC error."""
    error = {"code": INVALID_REQUEST, "message": message, "data": {"code": code}}
    await send_failure(send, status, code, json.dumps({"jsonrpc": "2.0", "id": None, "error": error}))


def _admit(authorization: str) -> Callable[..., Awaitable[None]]:
    token = bearer_token(authorization)
    from askdata.mcp.server import serve_request  # slow to import, and here it holds up no other request

    return partial(serve_request, token)
