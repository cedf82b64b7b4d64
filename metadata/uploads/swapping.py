"""A DuckDB file is built aside and then swapped in, so that readers see the old one or the new one, whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_SCRATCH = ".building"


def lock_of(target: Path) -> FileLock:
    return FileLock(target.with_suffix(".lock"))


@contextmanager
def built_aside(target: Path) -> Iterator[Path]:
    """Where to build the file, in an empty folder. The caller holds `lock_of(target)`."""
    scratch = target.with_suffix(_SCRATCH)
    shutil.rmtree(scratch, ignore_errors=True)  # left by a build that was killed
    scratch.mkdir(mode=0o700)
    try:
        yield scratch / target.name
        (scratch / target.name).replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def forget_killed_builds(folder: Path) -> None:
    """A build that is still running holds its lock."""
    for scratch in folder.glob(f"*{_SCRATCH}"):
        with suppress(Timeout), lock_of(scratch).acquire(blocking=False):
            shutil.rmtree(scratch, ignore_errors=True)
