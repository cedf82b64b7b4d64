"""The addresses for monitors, on the web application's port or on one of a worker's own."""

import socket
import threading

import uvicorn

from askdata.intake import Message, Receive, Send, healthz, send_body
from askdata.monitoring.prometheus import prometheus
from askdata.monitoring.readiness import readyz

MONITORS = {"/healthz": healthz, "/readyz": readyz, "/prometheus": prometheus}


def serve_monitors(listener: socket.socket) -> None:
    """From a thread, until the process ends."""
    config = uvicorn.Config(
        _application, lifespan="off", ws="none", log_config=None, access_log=False, server_header=False
    )
    threading.Thread(target=uvicorn.Server(config).run, args=([listener],), name="monitors", daemon=True).start()


async def _application(scope: Message, receive: Receive, send: Send) -> None:
    if monitor := MONITORS.get(scope["path"]):
        await monitor(scope, receive, send)
    else:
        await send_body(send, 404, b"")
