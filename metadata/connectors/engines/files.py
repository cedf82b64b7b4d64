"""What the engines that live in a file share."""

from pathlib import Path

Stamp = tuple[int, int, int]


def stamp(path: str) -> Stamp | None:
    """Changes when the file is written to, replaced or removed."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
