"""The web application.

Django's own ASGI handler starts a thread, and so a database connection, for each request, and changes threads around
each middleware. Its WSGI handler on a pool of threads does neither. Pages have a pool of their own, so that slow
queries cannot lock anyone out of the admin.
"""

from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import WebsocketDenier
from channels.sessions import CookieMiddleware
from django.core.wsgi import get_wsgi_application
from django.urls import re_path

django_application: Any = get_wsgi_application()  # sets Django up, which the imports below need

from askdata.chat.consumer import ChatConsumer  # noqa: E402
from askdata.intake import LargeBodies, WholeBody  # noqa: E402
from askdata.mcp.http import mcp  # noqa: E402
from askdata.monitoring.endpoints import MONITORS  # noqa: E402
from askdata.monitoring.requests import Watched  # noqa: E402
from askdata.pools import PAGE_THREADS, turn_pool  # noqa: E402
from metadata.uploads.files import MAX_MEGABYTES  # noqa: E402

API_BODY_BYTES = 2**20
PAGE_BODY_BYTES = 16 * 2**20
FILE_BODY_BYTES = MAX_MEGABYTES * 2**20 + 2**16  # with room for the rest of its form


def _router(routes: dict[str, Any]) -> URLRouter:
    return URLRouter([re_path(pattern, handler) for pattern, handler in routes.items()])


pages = WSGIMiddleware(django_application, workers=PAGE_THREADS)
api = WSGIMiddleware(django_application)
api.executor = turn_pool  # type: ignore[assignment]  # it needs only an Executor

http = {
    "^mcp/?$": WholeBody(mcp, API_BODY_BYTES),
    "^api/": WholeBody(api, API_BODY_BYTES),
    "^admin/(?:sources|agents/document)/": LargeBodies(WholeBody(pages, PAGE_BODY_BYTES), FILE_BODY_BYTES),
    "": WholeBody(pages, PAGE_BODY_BYTES),
}
websocket = {"^ws/chat$": CookieMiddleware(ChatConsumer.as_asgi()), "": WebsocketDenier.as_asgi()}
monitors = {f"^{path[1:]}$": monitor for path, monitor in MONITORS.items()}  # neither counted nor logged
application = ProtocolTypeRouter(
    {"http": _router(monitors | {"": Watched(_router(http))}), "websocket": Watched(_router(websocket))}
)
