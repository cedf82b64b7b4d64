"""The archive: a ZIP file, so that each part has a checksum and any tool can open it.

manifest.json       what made it, and what it holds
keys/NAME           the two secrets
tables/TABLE.jsonl  a JSON array for each row
files/PATH          files of the home folder
"""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from pydantic import BaseModel

from metadata.language import gettext as _
from metadata.models import Source, Upload
from metadata.problems import Code, Refusal, refuse
from metadata.runs.connections import warehouses_folder

FORMAT = 1
MANIFEST = "manifest.json"
KEY_SETTINGS = {"secret_key": "SECRET_KEY", "encryption_key": "ASKDATA_ENCRYPTION_KEY"}  # by their files' names
# All that zipfile raises, depending on which byte is wrong.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)


class Table(BaseModel):
    columns: list[str]
    rows: int
    last_id: int | None  # above the highest row's, where that was deleted


class Maker(BaseModel):
    """The part of a manifest that no later format may change."""

    format: int = FORMAT
    version: str


class Manifest(Maker):
    made_at: datetime
    home: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: list[str]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def keys() -> dict[str, str]:
    return {name: getattr(settings, setting) for name, setting in KEY_SETTINGS.items()}


def home_files() -> list[str]:
    """Those that hold data. Locks, and the folders in which files are being built, are left out."""
    folders = (warehouses_folder(), warehouses_folder() / Source.UPLOADED, Upload.folder())
    paths = (path for folder in folders for path in folder.glob("*") if path.is_file() and path.suffix != ".lock")
    return sorted(path.relative_to(settings.ASKDATA_HOME).as_posix() for path in paths)


@contextmanager
def opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """An archive that has been read to its end, and found whole."""
    try:
        file = path.open("rb")
    except OSError as error:
        message = _("The file {path} cannot be read: {reason}.").format(path=path, reason=error.strerror)
        raise refuse(Code.NOT_FOUND, message) from None
    with file:
        try:
            archive = ZipFile(file)
            manifest = _checked(archive)
        except _DAMAGE:
            message = _("{path} is damaged, cut short, or not a backup of AskData.").format(path=path)
            raise refuse(Code.PARSE_ERROR, message) from None
        yield archive, manifest


def from_newer(maker: Maker) -> Refusal:
    message = _("The backup was made by a newer version of AskData ({theirs}) than this one ({ours}).")
    return refuse(Code.INVALID, message.format(theirs=maker.version, ours=version("askdata")), _("Upgrade first."))


def _checked(archive: ZipFile) -> Manifest:
    text = archive.read(MANIFEST)
    maker = Maker.model_validate_json(text)
    if maker.format > FORMAT or _numbers(maker.version) > _numbers(version("askdata")):
        raise from_newer(maker)
    manifest = Manifest.model_validate_json(text)
    parts = {MANIFEST, *(f"keys/{name}" for name in keys()), *(f"files/{name}" for name in manifest.files)}
    parts |= {f"tables/{name}.jsonl" for name in manifest.tables}
    leaves_home = any(Path(name).is_absolute() or ".." in Path(name).parts for name in manifest.files)
    if leaves_home or parts != set(archive.namelist()) or archive.testzip():
        raise BadZipFile
    return manifest


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)[:3]]
