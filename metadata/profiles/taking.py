"""Take the profile of each table in a source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from django.db import transaction
from django.utils import timezone
from sqlglot import exp

from metadata.catalog import Column, Table
from metadata.jobs import Progress, no_progress
from metadata.language import gettext as _
from metadata.models import Source, TableProfile
from metadata.notes import masked_columns, record_findings
from metadata.problems import Code, Refusal
from metadata.profiles.figures import ColumnProfile, Profile, day_of, profile_column, unusual_volume
from metadata.runs.survey import Survey, reference, select_from
from metadata.snapshots import catalog_of

SAMPLE_ROWS = 5000
SAMPLE_CELLS = 100_000  # so that a wide table's sample is shorter
FEWEST_ROWS = 300
COUNTS_KEPT = 15
BATCH = 250


@dataclass(frozen=True, slots=True)
class Measured:
    table: str
    row_count: int | None
    sampled_rows: int
    columns: dict[Column, ColumnProfile]
    findings: dict[str, str]


def take_profiles(source: Source, progress: Progress = no_progress) -> list[str]:
    """Returns the tables that could not be read. Their earlier profiles grow stale, and are then left out."""
    survey = Survey(source, catalog_of(source), "profile")
    tables, failed = survey.catalog.tables, []
    try:
        for start in range(0, len(tables), BATCH):
            batch = []
            for done, table in enumerate(tables[start : start + BATCH], start):
                progress(_("Profiling tables"), done, len(tables))
                try:
                    batch.append(_measure(survey, table))
                except Refusal as refusal:
                    if refusal.problem.code is Code.SOURCE_UNAVAILABLE:
                        raise
                    failed.append(table.full_name)
            _store(source, batch)
            survey.save_entries()
    finally:
        survey.save_entries()
        source.profiled_at = timezone.now()
        source.save(update_fields=["profiled_at"])
    return failed


def _measure(survey: Survey, table: Table) -> Measured:
    size = max(FEWEST_ROWS, min(SAMPLE_ROWS, SAMPLE_CELLS // max(1, len(table.columns))))
    sample = survey.sample(table, table.columns, size)
    sampled_rows = max(map(len, sample.values()), default=0)
    row_count, extremes = (sampled_rows, sample) if sample and sampled_rows < size else _totals(survey, table)
    columns = {c: profile_column(c.kind, values, extremes.get(c, ())) for c, values in sample.items()}
    return Measured(table.full_name, row_count, sampled_rows, columns, survey.judge(table, sample))


def _totals(survey: Survey, table: Table) -> tuple[int | None, Mapping[Column, Sequence[object]]]:
    """The row count and the ranges, from the whole table, unless that takes too long."""
    ranged = [column for column in table.columns if column.kind.is_number or column.kind.is_time][:400]
    ends = chain.from_iterable((exp.Min(this=reference(c)), exp.Max(this=reference(c))) for c in ranged)
    try:
        ((count, *values),) = survey.rows(select_from(table, exp.Count(this=exp.Star()), *ends), 1)
    except Refusal:
        return None, {}
    return count, {column: values[2 * at : 2 * at + 2] for at, column in enumerate(ranged)}


@transaction.atomic
def _store(source: Source, batch: list[Measured]) -> None:
    """Columns that have come to look sensitive are flagged first, and no masked column is stored."""
    record_findings(source, {(m.table, column): looks for m in batch for column, looks in m.findings.items()})
    masked = masked_columns(source)
    stored = source.tables.filter(name__in=[measured.table for measured in batch])
    known = {name: (pk, counts) for name, pk, counts in stored.values_list("name", "pk", "profile__row_counts")}
    rows = []
    for measured in batch:
        table_id, earlier = known[measured.table]
        counts = dict(sorted((earlier or {}).items())[-COUNTS_KEPT:])
        if measured.row_count is not None:
            counts[source.today().isoformat()] = measured.row_count
        profile = _profile(source, measured, masked.get(measured.table, frozenset()), counts)
        content = profile.model_dump(mode="json", exclude_defaults=True)
        rows.append(TableProfile(table_id=table_id, taken_at=timezone.now(), content=content, row_counts=counts))
    TableProfile.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["table"], update_fields=["taken_at", "content", "row_counts"]
    )


def _profile(source: Source, measured: Measured, masked: frozenset[str], counts: Mapping[str, int]) -> Profile:
    columns = {column: profile for column, profile in measured.columns.items() if column.name not in masked}
    days = [(day_of(profile.high, source.zone), c.name) for c, profile in columns.items() if c.kind.is_time]
    # A due date or an open end such as 9999-12-31 says nothing of how fresh the table is.
    past = [(day, name) for day, name in days if day and day <= source.today()]
    latest_date, latest_column = max(past, default=(None, ""))
    return Profile(
        row_count=measured.row_count,
        sampled_rows=measured.sampled_rows,
        columns={column.name: profile for column, profile in columns.items()},
        latest_date=latest_date,
        latest_column=latest_column,
        unusual_volume="" if measured.row_count is None else unusual_volume(counts),
    )
