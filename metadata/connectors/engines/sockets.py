"""Hanging up on a server, which frees a thread that waits for it when the server cannot be told to stop."""

import os
import socket
import struct
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

if TYPE_CHECKING:
    from urllib3 import PoolManager
    from urllib3.connection import HTTPConnection


def hang_up(descriptor: int) -> None:
    with suppress(OSError), socket.socket(fileno=os.dup(descriptor)) as line:
        # Closing must reset the line, or a server that is blocked on a full buffer would not notice.
        line.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        line.shutdown(socket.SHUT_RDWR)


class HttpLines:
    """Keeps track of the connections that a pool manager opens, since it gives no access to those in use."""

    def __init__(self, manager: "PoolManager") -> None:
        self._connections: WeakSet[HTTPConnection] = WeakSet()
        self._hung_up = False
        manager.clear()
        pools: dict[str, Any] = {
            name: partial(self._pool, pool) for name, pool in manager.pool_classes_by_scheme.items()
        }
        manager.pool_classes_by_scheme = pools

    def hang_up(self) -> None:
        self._hung_up = True
        for connection in list(self._connections):
            if line := connection.sock:
                hang_up(line.fileno())

    def _pool(self, pool_class: Any, *args: object, **options: object) -> Any:
        pool = pool_class(*args, **options)
        pool.ConnectionCls = partial(self._connection, pool.ConnectionCls)
        return pool

    def _connection(self, connection_class: type["HTTPConnection"], **options: Any) -> "HTTPConnection":
        if self._hung_up:  # or the client would send the query again
            raise ConnectionAbortedError
        connection = connection_class(**options)
        self._connections.add(connection)
        return connection
