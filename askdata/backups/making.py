"""Writing an archive while the server runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from askdata.backups import tables
from askdata.backups.archive import MANIFEST, Manifest, home_files, keys
from askdata.backups.schema import Schema
from askdata.keys import key_digests
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, refuse

ATTEMPTS = 3


def back_up(target: Path) -> Manifest:
    """The target becomes a whole archive that only its owner can read, or stays as it was."""
    schema = _present_schema()
    _check_whole(schema)
    try:
        _check_replaceable(target)
        with TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as scratch:
            aside = Path(scratch, "archive")
            aside.touch(mode=0o600)
            for _attempt in range(ATTEMPTS):
                if manifest := _write(aside, schema):
                    aside.replace(target)
                    return manifest
    except OSError as error:
        message = _("The backup cannot be written to {path}: {reason}.").format(path=target, reason=error.strerror)
        raise refuse(Code.INVALID, message) from None
    raise refuse(Code.INVALID, _("Uploaded files kept changing during the backup."), _("Try again in a moment."))


def _present_schema() -> Schema:
    """The database is taken as it is, so that a backup before an upgrade does not perform the upgrade."""
    schema = Schema(MigrationRecorder(connection).applied_migrations())
    if not schema.migrations:
        raise refuse(Code.NOT_FOUND, _("There is nothing to back up. Check ASKDATA_HOME and ASKDATA_DATABASE_URL."))
    if not schema.is_known:
        raise refuse(Code.INVALID, _("The database belongs to a newer version of AskData."), _("Upgrade first."))
    return schema


def _check_whole(schema: Schema) -> None:
    """With another home or key than the server's, the archive would look whole and be useless."""
    advice = _("Run the backup with the server's own home folder and settings.")
    known = schema.apps.get_model("askdata", "KeyDigest").objects.values_list("setting", "digest")
    if not set(known) <= key_digests().items():
        raise refuse(Code.INVALID, _("This process has other keys than its database is used with."), advice)
    here = {str(settings.ASKDATA_HOME / name) for name in home_files()}
    built = schema.apps.get_model("metadata", "Source").objects.filter(is_managed=True, snapshot_version__gt=0)
    if lost := [source.name for source in built if source.address not in here]:
        message = _("The files of these sources are not in the home folder: {names}.").format(names=listed(lost))
        raise refuse(Code.NOT_FOUND, message, advice)


def _check_replaceable(target: Path) -> None:
    if not target.exists() or (target.is_file() and not target.stat().st_size):
        return
    with suppress(BadZipFile, KeyError):
        if target.is_file():
            with ZipFile(target) as earlier:
                earlier.getinfo("keys/encryption_key")
                return
    raise refuse(Code.INVALID, _("{path} exists and is not a backup, so it is left alone.").format(path=target))


def _write(path: Path, schema: Schema) -> Manifest | None:
    """None, where a file changed before the database was read: the two would not belong to one moment."""
    with path.open("wb") as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            stamps = _stamps()
            for name in stamps:
                with suppress(FileNotFoundError):  # which the stamps will show
                    archive.write(settings.ASKDATA_HOME / name, f"files/{name}")
            with _one_moment():
                if _stamps() != stamps:
                    return None
                manifest = _write_database(archive, schema, list(stamps))
        file.flush()
        os.fsync(file.fileno())
    return manifest


def _write_database(archive: ZipFile, schema: Schema, files: list[str]) -> Manifest:
    manifest = Manifest(
        version=version("askdata"),
        made_at=timezone.now(),
        home=str(settings.ASKDATA_HOME),
        migrations=schema.migrations,
        tables={},
        files=files,
    )
    for name, model in schema.tables.items():
        with archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as part:
            manifest.tables[name] = tables.dump(model, part)
    for name, key in keys().items():
        archive.writestr(f"keys/{name}", key)
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _stamps() -> dict[str, tuple[int, int, int]]:
    stamps = {}
    for name in home_files():
        with suppress(FileNotFoundError):
            status = (settings.ASKDATA_HOME / name).stat()
            stamps[name] = status.st_ino, status.st_size, status.st_mtime_ns
    return stamps


@contextmanager
def _one_moment() -> Iterator[None]:
    """Every read sees the database as it is now, and no writer waits."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                cursor.execute("SELECT 1")  # the first read fixes the moment
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
            try:
                cursor.execute("SELECT count(*) FROM sqlite_master").fetchall()
                yield
            finally:
                cursor.execute("ROLLBACK")
