"""AskData's own reading of a source's tables, for finding sensitive columns and for profiles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from sqlglot import exp

from metadata.access.policy import Policy
from metadata.catalog import Catalog, Column, Kind, Table
from metadata.connectors import Cancel, Row
from metadata.models import AuditEntry, Detected, Source
from metadata.problems import Code, Refusal
from metadata.runs.attempt import Attempt
from metadata.sensitivity import classify

LONGEST_TEXT = 300
EVIDENCE_ROWS = 300
_BULKY = re.compile("blob|binary|bytea|geo|vector|AggregateFunction", re.IGNORECASE)
_STRING = re.compile("char|text|string", re.IGNORECASE)

Sample = dict[Column, Sequence[object]]


@dataclass
class Survey:
    """Thousands of small queries, on a catalog that may not be stored yet. Their audit entries are saved together."""

    source: Source
    catalog: Catalog
    purpose: str
    entries: list[AuditEntry] = field(default_factory=list)

    def rows(self, query: exp.Select, limit: int) -> list[Row]:
        """A query that fails is tried once more."""
        try:
            return self._rows(query.copy(), limit)
        except Refusal:
            return self._rows(query, limit)

    def sample(self, table: Table, columns: Sequence[Column], size: int, where: exp.Expr | None = None) -> Sample:
        """The first rows that the engine finds: any other kind of sample would read the whole table."""
        wanted = [column for column in columns if not _BULKY.search(column.native_type)]
        if not wanted:
            return {}
        rows = self.rows(select_from(table, *map(reference, wanted)).where(where, copy=False), size)
        return {column: [row[at] for row in rows] for at, column in enumerate(wanted)}

    def inspect(self, table: Table) -> dict[str, str]:
        """What each column looks like. One whose content cannot be read counts as sensitive until it can."""
        candidates = [column for column in table.columns if not column.kind.is_time]
        try:
            return self.judge(table, self.sample(table, candidates, EVIDENCE_ROWS))
        except Refusal as refusal:
            if refusal.problem.code is Code.SOURCE_UNAVAILABLE:
                raise
            return {column.name: classify(column) or Detected.UNCHECKED for column in candidates}

    def judge(self, table: Table, sample: Sample) -> dict[str, str]:
        """A column that was added late is blank in a table's first rows, so its values are looked for further on."""
        evidence = dict(sample)
        blank = [c for c, values in sample.items() if len(values) >= EVIDENCE_ROWS and _is_blank(values)]
        while blank := [column for column in blank if not column.kind.is_time and _is_blank(evidence[column])]:
            found = self.sample(table, blank, EVIDENCE_ROWS, exp.or_(*map(_is_filled, blank), copy=False))
            if all(map(_is_blank, found.values())):
                break
            evidence |= found
        keys = {*table.primary_key, *(name for key in table.foreign_keys for name in key.columns)}
        return {c.name: classify(c, evidence.get(c, ()), is_key=c.name in keys) for c in table.columns}

    def save_entries(self) -> None:
        AuditEntry.objects.bulk_create(self.entries, 500)
        self.entries.clear()

    def _rows(self, query: exp.Select, limit: int) -> list[Row]:
        attempt = Attempt(self.source, self.catalog, Policy.unrestricted(), AuditEntry(purpose=self.purpose), Cancel())
        with (
            attempt.on_record(self.entries.append),
            attempt.open(attempt.check(query, limit), self.source.metadata_timeout) as opened,
        ):
            rows = [tuple(map(_small, row)) for row in opened]
            attempt.entry.row_count = len(rows)
            return rows


def reference(column: Column) -> exp.Column:
    return exp.column(column.name, quoted=True)


def select_from(table: Table, *outputs: exp.Expr) -> exp.Select:
    name = exp.table_(table.name, table.schema or None, quoted=True)
    return exp.Select(expressions=list(outputs), from_=exp.From(this=name))


def _small(cell: object) -> object:
    return cell if cell is None or isinstance(cell, int | float | Decimal | date) else str(cell)[:LONGEST_TEXT]


def _is_blank(values: Sequence[object]) -> bool:
    return all(value is None or value == "" for value in values)


def _is_filled(column: Column) -> exp.Expr:
    if _STRING.search(column.native_type) and column.kind is Kind.TEXT:
        return reference(column).neq("")
    return reference(column).is_(exp.null()).not_()
