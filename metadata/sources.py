"""Add, find and refresh sources."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from metadata.changes import Change
from metadata.connectors import ConnectionReport, ConnectionSettings
from metadata.jobs import Progress, no_progress
from metadata.language import gettext as _
from metadata.language import listed
from metadata.lineage.loading import load_views
from metadata.models import Source
from metadata.problems import Code, Refusal, refuse
from metadata.profiles.taking import take_profiles
from metadata.runs.connections import connector_for
from metadata.snapshots import read_source, store, sync


@dataclass(frozen=True, slots=True)
class Refreshed:
    version: int
    changes: list[Change]
    unread_tables: list[str]

    def __str__(self) -> str:
        said = _("Snapshot {version}; changes: {count}.") if self.changes else _("Snapshot {version} is still current.")
        said = said.format(version=self.version, count=len(self.changes))
        if self.unread_tables:
            unread = _("Tables that could not be profiled: {count}, such as {tables}.")
            said += " " + unread.format(count=len(self.unread_tables), tables=listed(self.unread_tables[:5]))
        return said


def add_source(
    name: str, url: str, *, time_zone: str = "", owners: Iterable[User] = (), managed: bool = False
) -> Source:
    """Connect, take the first snapshot and profile the tables. If that cannot be done, nothing is changed.

    `managed` is for a file that AskData itself has built under `warehouses_folder()`. Never take it from a request.
    """
    source = new_source(name, url, time_zone=time_zone, managed=managed)
    reading = read_source(source)
    try:
        with transaction.atomic():
            source.save()
            source.owners.set(owners)
            store(source, reading)
    except IntegrityError:
        raise _name_taken(name) from None
    # The source is usable by now, and the daily job tries the profiles again.
    with suppress(Refusal):
        take_profiles(source)
    load_views(source)
    return source


def new_source(name: str, url: str, *, time_zone: str = "", managed: bool = False) -> Source:
    """Checked, but neither connected nor saved."""
    source = Source(name=name, is_managed=managed)
    set_url(source, url)
    source.time_zone = time_zone or source.time_zone
    try:
        source.clean_fields(exclude=["synced_at"])
    except ValidationError as error:
        raise refuse(Code.INVALID, " ".join(error.messages)) from None
    if Source.objects.filter(name=name).exists():
        raise _name_taken(name)
    return source


def set_url(source: Source, url: str) -> None:
    """Options in the URL that have a field of their own are moved there, and only the field counts afterwards."""
    written = ConnectionSettings.from_url(url)
    if source.snapshot_version and written.engine != source.engine:
        message = _("This source's snapshots, definitions and row rules are written for {engine}.")
        raise refuse(Code.INVALID, message.format(engine=source.engine), _("Add the other database as a new source."))
    source.store_url(url)
    source.engine, source.address = written.engine, written.address
    source.time_zone = written.time_zone or source.time_zone
    source.include_schemas = ", ".join(written.schemas) or source.include_schemas
    source.exclude_schemas = ", ".join(written.exclude_schemas) or source.exclude_schemas


def get_source(name: str) -> Source:
    """The message names no other source, since the asker may not be allowed to know of it."""
    if name.isprintable() and (source := Source.objects.filter(name=name).first()):
        return source
    raise refuse(Code.NOT_FOUND, _("There is no source named {name}.").format(name=name))


def check_connection(source: Source) -> ConnectionReport:
    return connector_for(source).test(source.metadata_timeout)


def refresh(source: Source, progress: Progress = no_progress) -> Refreshed:
    """Sync the schema, then take the profiles anew."""
    changes = sync(source, progress)
    load_views(source)
    return Refreshed(source.snapshot_version, changes, take_profiles(source, progress))


def _name_taken(name: str) -> Refusal:
    message = _("There is already a source named {name}.").format(name=name)
    return refuse(Code.INVALID, message, _("Choose another name, or change that source in the admin."))
