"""Child processes of `askdata serve`, which never outlive it."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings


@contextmanager
def child_process(module: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    """Run a module, which calls `exit_with_parent`, for as long as the block lasts."""
    environment = os.environ | {"ASKDATA_HOME": str(settings.ASKDATA_HOME)}
    # -P keeps the current folder off the import path. A session of its own keeps Ctrl-C for the parent.
    command = [sys.executable, "-P", "-m", module, *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True) as child:
        try:
            yield child
        finally:
            child.kill()  # a job that is under way loses its lease, and transactions roll back


def exit_with_parent() -> None:
    """The pipe closes however the parent ends, even by SIGKILL."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
