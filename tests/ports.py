import socket
from contextlib import contextmanager


@contextmanager
def reserved_port():
    """A port that the system gives to nobody else, though a server that is told its number can listen on it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]
