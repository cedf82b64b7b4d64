"""The files beneath a folder, as people keep them: among pictures, lock files and folders that are closed."""

import os
from dataclasses import dataclass
from pathlib import Path

from agents.documents.reading.files import is_document
from agents.documents.reading.limits import MAX_BYTES
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

MOST_FILES = 20_000
UNSEEN = (".", "~$", "__MACOSX")  # hidden files, Office's locks, and what macOS adds to an archive


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path
    documents: set[Path]
    others: set[Path]
    closed: dict[Path, Refusal]  # the folders within it that could not be listed

    def name(self, file: Path) -> str:
        return _printable(file.name if file == self.path else file.relative_to(self.path).as_posix())

    def missing(self, uris: set[str]) -> set[str]:
        """Those of the files that were in this folder, and surely are no longer."""
        closed = tuple(map(_beneath, self.closed))
        own = {uri for uri in uris if uri.startswith(_beneath(self.path)) and not uri.startswith(closed)}
        return own - {file.as_uri() for file in self.documents}


def open_folder(path: Path) -> Folder:
    """Or one file. A folder with no document is refused, since it may be a share that is not mounted."""
    path, errors = Path(os.path.realpath(path)), list[OSError]()
    files = set[Path]()
    for parent, folders, names in os.walk(path, onerror=errors.append):
        folders[:] = [name for name in folders if not name.startswith(UNSEEN)]
        files.update(Path(parent, name) for name in names if not name.startswith(UNSEEN))
    if errors and isinstance(errors[0], NotADirectoryError):
        return Folder(path, {path}, set(), {})
    documents = {file for file in files if is_document(file.name)}
    if not documents:
        message = _("There is no Markdown, text, Word or PDF file in {path}.").format(path=_printable(str(path)))
        raise _cannot_read(errors[0]) if errors else refuse(Code.NOT_FOUND, message)
    if len(documents) > MOST_FILES:
        raise refuse(Code.TOO_LARGE, _("Load at most {count:,} documents at a time.").format(count=MOST_FILES))
    return Folder(path, documents, files - documents, {Path(error.filename): _cannot_read(error) for error in errors})


def bytes_of(file: Path) -> bytes:
    """No more than it takes to know that there are too many."""
    try:
        if not file.stat().st_size:  # also a pipe, which might never end
            return b""
        with file.open("rb") as opened:
            return opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise _cannot_read(error) from None


def _beneath(folder: Path) -> str:
    return folder.as_uri().removesuffix("/") + "/"


def _printable(name: str) -> str:
    """An archive from another system can leave names that are not UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _cannot_read(error: OSError) -> Refusal:
    message = _("{path} cannot be read: {reason}.").format(path=_printable(error.filename or ""), reason=error.strerror)
    return refuse(Code.NOT_FOUND, message)
