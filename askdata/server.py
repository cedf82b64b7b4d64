"""Running the web application on uvicorn."""

import errno
import gc
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import ip_address

import uvicorn
from django.conf import settings
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from askdata import footprint, warming
from askdata.accounts.roles import install_roles
from askdata.bots.supervising import bot_processes
from askdata.children import kept_running
from askdata.monitoring.prometheus import counting, keep_sampling_the_pool
from askdata.pools import turn_pool
from askdata.recovery import keep_recovering
from askdata.worker import background_worker
from metadata.language import gettext as _
from metadata.problems import Code, refuse

SHUTDOWN_SECONDS = 3
SOCKET_MESSAGE_BYTES = 2**18


def listen(host: str, port: int) -> socket.socket:
    """Take the port now, so that a busy one is known before any slow work."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            message = _("Port {port} is already in use. Choose another with --port.").format(port=port)
        else:
            message = _("AskData cannot listen on {host}:{port}: {cause}").format(host=host, port=port, cause=error)
        raise refuse(Code.INVALID, message) from None


def address(listener: socket.socket) -> str:
    """Where a browser finds this server."""
    return settings.ASKDATA_PUBLIC_URL or f"http://{_host(listener)}:{listener.getsockname()[1]}"


@counting()
def serve(listener: socket.socket, on_ready: Callable[[], None], *, web_only: bool = False, processes: int = 1) -> None:
    """Serve until a signal says to stop."""
    install_roles()
    connection_created.connect(_limit_statements)
    settings.ALLOWED_HOSTS.append(_host(listener))
    config = uvicorn.Config(
        "askdata.asgi:application",
        lifespan="off",
        log_config=None,
        access_log=False,  # it would hold the keys of sign-in links
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        forwarded_allow_ips=settings.ASKDATA_TRUSTED_PROXIES,  # by default uvicorn would trust loopback
        ws_max_size=SOCKET_MESSAGE_BYTES,
    )
    config.load()
    footprint.build_validators_on_first_use()
    warming.load_code()
    gc.freeze()  # full collections need not walk the loaded code again and again
    turn_pool.submit(warming.load_sources)
    keep_recovering()
    keep_sampling_the_pool()
    connection.close()  # this thread becomes the event loop, which makes no queries
    # Uvicorn raises the signal again once it has stopped. Both signals then unwind this block.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as children:
        for _number in range(1, processes):
            children.enter_context(_sibling(listener))
        if not web_only:
            children.enter_context(background_worker())
            children.enter_context(bot_processes())
        on_ready()  # connections made from now on wait in the listener's queue
        uvicorn.Server(config).run([listener])
    turn_pool.shutdown(cancel_futures=True)


def _limit_statements(connection: BaseDatabaseWrapper, **_others: object) -> None:
    """Or one locked table would take every thread. Jobs, migrations and backups may need longer, and have no limit."""
    if connection.vendor == "postgresql" and (seconds := settings.ASKDATA_STATEMENT_SECONDS):
        # Not among the options of the connection, which PgBouncer would refuse.
        connection.connection.execute("SELECT set_config('statement_timeout', %s, false)", [f"{seconds}s"])


@contextmanager
def _sibling(listener: socket.socket) -> Iterator[None]:
    with listener.dup() as shared:  # uvicorn closes the original before the children stop
        number = shared.fileno()
        with kept_running("askdata.sibling", str(number), files=[number], grace=SHUTDOWN_SECONDS + 1):
            yield


def _host(listener: socket.socket) -> str:
    host = ip_address(listener.getsockname()[0])
    if host.is_unspecified:
        return "localhost"
    return f"[{host}]" if host.version == 6 else str(host)
