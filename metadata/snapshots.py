"""Versioned copies of a source's schema: taking one, and holding the latest in memory."""

import zlib
from dataclasses import dataclass, replace
from functools import cache
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from pydantic import TypeAdapter

from metadata.catalog import Catalog, Engine
from metadata.changes import Change, changes_between
from metadata.jobs import Progress, no_progress
from metadata.language import gettext as _
from metadata.models import Detected, Snapshot, Source
from metadata.notes import Findings, columns_of, dropped_from, follow_snapshot, record_findings
from metadata.problems import Code, Refusal, refuse
from metadata.runs.connections import connector_for, refuse_own_tables
from metadata.runs.survey import Survey

_held: dict[int, tuple[UUID, Catalog]] = {}


@dataclass(frozen=True, slots=True)
class Reading:
    """A source as it is now, not yet stored."""

    catalog: Catalog
    changes: list[Change]
    findings: Findings
    survey: Survey


def catalog_of(source: Source) -> Catalog:
    """The latest snapshot. It is the same object, and costs no query, until `source.revision` changes."""
    revision, catalog = _held.get(source.pk, (None, None))
    if catalog and revision == source.revision:
        return catalog
    source.refresh_from_db(fields=["revision", "snapshot_version"])
    if not catalog or revision != source.revision:
        snapshot = source.snapshots.filter(version=source.snapshot_version).first()
        # A source that is added in the admin has no tables until its first sync has run.
        stored = catalog_in(snapshot) if snapshot else Catalog(Engine(source.engine), ())
        catalog = replace(stored, dropped=dropped_from(source))
        _held[source.pk] = (source.revision, catalog)
    return catalog


def catalog_in(snapshot: Snapshot) -> Catalog:
    return _adapter().validate_json(zlib.decompress(snapshot.content))


def changes_in(snapshot: Snapshot) -> list[Change]:
    earlier = snapshot.source.snapshots.filter(version=snapshot.version - 1).first()
    return changes_between(catalog_in(earlier) if earlier else None, catalog_in(snapshot))


def sync(source: Source, progress: Progress = no_progress) -> list[Change]:
    """Store a new version if the schema has changed. A failure is noted on the source, and changes nothing else."""
    source.refresh_from_db()
    try:
        reading = read_source(source, progress)
    except Refusal as refusal:
        source.sync_error = str(refusal)
        source.save(update_fields=["sync_error"])
        raise
    store(source, reading)
    return reading.changes


def read_source(source: Source, progress: Progress = no_progress) -> Reading:
    """Read the schema, and look into each new column. Nothing is written, so the source need not be saved yet."""
    progress(_("Reading the schema"), 0, 0)
    catalog = connector_for(source).read_catalog(source.metadata_timeout)
    refuse_own_tables(catalog)
    if not catalog.tables:
        message = _("No tables were found in {address}.").format(address=source.address)
        raise refuse(Code.NOT_FOUND, message, _("Check the account's rights and the schema patterns."))
    old = catalog_of(source) if source.snapshot_version else None
    changes = changes_between(old, catalog)
    catalog = replace(catalog, version=source.snapshot_version + bool(changes))
    survey = Survey(source, catalog, "sensitive columns")
    return Reading(catalog, changes, _inspect(survey, changes, progress), survey)


@transaction.atomic
def store(source: Source, reading: Reading) -> None:
    """A snapshot and its masks are committed together, so that a sensitive column is never there unmasked."""
    catalog, changes = reading.catalog, reading.changes
    if Source.objects.select_for_update().get(pk=source.pk).snapshot_version != source.snapshot_version:
        raise refuse(Code.INVALID, _("Another sync of this source finished first."), _("Try again in a moment."))
    if changes:
        source.snapshots.create(
            version=catalog.version,
            table_count=len(catalog.tables),
            change_count=len(changes),
            content=zlib.compress(_adapter().dump_json(catalog)),
        )
        follow_snapshot(source, catalog, {change.table for change in changes}, reading.findings)
        source.revise()
    if source.snapshot_version:
        record_findings(source, {key: looks for key, looks in reading.findings.items() if looks != Detected.UNCHECKED})
    source.snapshot_version, source.synced_at, source.sync_error = catalog.version, timezone.now(), ""
    source.save(update_fields=["snapshot_version", "synced_at", "sync_error"])
    reading.survey.save_entries()


def _inspect(survey: Survey, changes: list[Change], progress: Progress) -> Findings:
    names = {change.table for change in changes if change.what != "dropped"}
    if survey.source.pk:
        names.update(
            columns_of(survey.source).filter(detected=Detected.UNCHECKED).values_list("table__name", flat=True)
        )
    tables = [table for table in survey.catalog.tables if table.full_name in names]
    findings = {}
    for done, table in enumerate(tables):
        progress(_("Looking for sensitive columns"), done, len(tables))
        findings.update({(table.full_name, column): looks for column, looks in survey.inspect(table).items()})
    return findings


@cache
def _adapter() -> TypeAdapter[Catalog]:
    return TypeAdapter(Catalog)
