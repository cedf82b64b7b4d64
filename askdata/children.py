"""Child processes of `askdata serve`, which never outlive it."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.conf import settings

logger = logging.getLogger(__name__)

CHECK_SECONDS = 0.5
RESTART_SECONDS = 5  # at least, between two starts


@contextmanager
def child_process(
    module: str, *arguments: str, files: Sequence[int] = (), grace: float = 0
) -> Iterator[subprocess.Popen[bytes]]:
    """Run a module, which calls `exit_with_parent`, for as long as the block lasts and `grace` seconds more at most."""
    environment = os.environ | {"ASKDATA_HOME": str(settings.ASKDATA_HOME)}
    # -P keeps the current folder off the import path. A session of its own keeps Ctrl-C for the parent.
    command = [sys.executable, "-P", "-m", module, *arguments]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, env=environment, start_new_session=True, pass_fds=files
    ) as child:
        try:
            yield child
        finally:
            if grace:
                child.terminate()
                with suppress(subprocess.TimeoutExpired):
                    child.wait(grace)
            child.kill()  # a job that is under way loses its lease, and transactions roll back


@contextmanager
def kept_running(module: str, *arguments: str, files: Sequence[int] = (), grace: float = 0) -> Iterator[None]:
    """A `child_process` that is started again whenever it ends."""
    stop = threading.Event()

    def keep() -> None:
        while not stop.is_set():
            due_again = time.monotonic() + RESTART_SECONDS
            with child_process(module, *arguments, files=files, grace=grace) as child:
                while child.poll() is None or time.monotonic() < due_again:
                    if stop.wait(CHECK_SECONDS):
                        return
            logger.warning("%s ended with status %s, and is started again", module, child.returncode)

    thread = threading.Thread(target=keep, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def exit_with_parent() -> None:
    """The pipe closes however the parent ends, even by SIGKILL."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
