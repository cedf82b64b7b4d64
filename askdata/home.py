"""The home folder, which holds the embedded database and the generated secrets."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def make_home(home: Path) -> None:
    if "?" in str(home):  # DuckDB takes the path of a file that it writes for a URL
        raise ImproperlyConfigured(f"The home folder {home} has a ? in its path. Set ASKDATA_HOME to another folder.")
    with _writing_to(home):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)


def stored_secret(home: Path, name: str) -> str:
    """The secret of this name, generated on first use and readable by the owner alone."""
    path = home / name
    make_home(home)
    with _writing_to(home), FileLock(home / "secrets.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text()


@contextmanager
def _writing_to(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ImproperlyConfigured(
            f"AskData cannot write to its home folder {home}: {error.strerror}. Set ASKDATA_HOME to another folder."
        ) from None
