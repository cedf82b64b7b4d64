"""Loading an archive into an empty installation, all or nothing."""

import filecmp
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from agents.models import Embedding
from agents.retrieval.vectors import ensure_indexes
from askdata import environment
from askdata.backups import tables
from askdata.backups.archive import KEY_SETTINGS, Manifest, from_newer, home_files, keys, opened
from askdata.backups.schema import Schema, migrate_on
from askdata.keys import accept_keys
from metadata.language import gettext as _
from metadata.locks import exclusive
from metadata.models import Source
from metadata.problems import Code, Refusal, refuse
from metadata.uploads.loading import point_at


def restore(path: Path) -> Manifest:
    """The files go in last, and the commit follows them. After a crash between the two, it can simply be run again."""
    home = settings.ASKDATA_HOME
    with opened(path) as (archive, manifest), exclusive("migrate"), _naming_disk_faults():
        schema = _schema_of(manifest)
        if MigrationRecorder(connection).has_table():
            raise _not_empty(_("The database is not empty."))
        with TemporaryDirectory(prefix="restoring-", dir=home) as scratch, ExitStack() as undo:
            staged = Path(scratch)
            _stage_keys(archive, staged, undo)
            _stage_files(archive, manifest, staged)
            # SQLite can only change tables inside a transaction if it has stopped checking keys before.
            with connection.constraint_checks_disabled(), transaction.atomic():
                _load(archive, manifest, schema)
                _move_in(staged, undo)
                transaction.on_commit(undo.pop_all)
    return manifest


def _schema_of(manifest: Manifest) -> Schema:
    schema = Schema(manifest.migrations)
    if not schema.is_known:
        raise from_newer(manifest)
    ours = {name: set(tables.columns_of(model)) for name, model in schema.tables.items()}
    if ours != {name: set(table.columns) for name, table in manifest.tables.items()}:
        raise refuse(Code.INVALID, _("The backup's tables are not those of any version that this one knows."))
    return schema


def _stage_keys(archive: ZipFile, staged: Path, undo: ExitStack) -> None:
    """A key that the environment sets stays there. Another secret key only signs everyone out."""
    theirs = {name: archive.read(f"keys/{name}").decode() for name in keys()}
    if theirs["encryption_key"] != settings.ASKDATA_ENCRYPTION_KEY:
        if environment.secret("ASKDATA_ENCRYPTION_KEY"):
            message = _("ASKDATA_ENCRYPTION_KEY is not the key of this backup.")
            raise refuse(Code.INVALID, message, _("Set it to the content of keys/encryption_key in the archive."))
        if connection.vendor != "sqlite" and Path(str(settings.EMBEDDED_DATABASE["NAME"])).exists():
            raise _not_empty(_("The home folder holds the embedded database of another installation."))
    for name, key in theirs.items():
        if key != keys()[name] and not environment.secret(f"ASKDATA_{name.upper()}"):
            with _new_file(staged / name) as file:
                file.write(key.encode())
            undo.callback(setattr, settings, KEY_SETTINGS[name], keys()[name])
            setattr(settings, KEY_SETTINGS[name], key)


def _stage_files(archive: ZipFile, manifest: Manifest, staged: Path) -> None:
    """The home may hold these very files already, as when only its database is moved."""
    for name in manifest.files:
        with archive.open(f"files/{name}") as part, _new_file(staged / name) as file:
            shutil.copyfileobj(part, file)
    for name in home_files():
        if name not in manifest.files or not filecmp.cmp(staged / name, settings.ASKDATA_HOME / name, shallow=False):
            raise _not_empty(_("The home folder is not empty: it holds {name}.").format(name=name))
        (staged / name).unlink()


def _load(archive: ZipFile, manifest: Manifest, schema: Schema) -> None:
    schema.create()
    for name, model in schema.tables.items():
        model._base_manager.all()._raw_delete(connection.alias)  # what a migration put in is in the archive too
        with archive.open(f"tables/{name}.jsonl") as part:
            tables.load(model, manifest.tables[name], part)
    connection.check_constraints()
    migrate_on()
    accept_keys()
    ensure_indexes(Embedding.objects.values_list("size", flat=True).distinct())
    for source in Source.objects.filter(is_managed=True, address__startswith=manifest.home + os.sep):
        point_at(source, settings.ASKDATA_HOME / Path(source.address).relative_to(manifest.home))


def _move_in(staged: Path, undo: ExitStack) -> None:
    for path in [path for path in staged.rglob("*") if path.is_file()]:
        target = settings.ASKDATA_HOME / path.relative_to(staged)
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():  # a key, which may belong to a database that we cannot see, and so is never destroyed
            earlier = target.replace(target.with_name(f"{target.name}.replaced-{time.time_ns()}"))
            undo.callback(earlier.replace, target)
        undo.callback(Path(shutil.move(path, target)).unlink)


@contextmanager
def _new_file(path: Path) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _naming_disk_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _("The backup cannot be written to {path}: {reason}.")
        raise refuse(Code.INVALID, message.format(path=settings.ASKDATA_HOME, reason=error.strerror)) from None


def _not_empty(message: str) -> Refusal:
    return refuse(Code.INVALID, message, _("Restore into a new home folder and database, before any other command."))
