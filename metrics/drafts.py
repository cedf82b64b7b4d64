"""A source's draft rows as `Definitions`, and the other way round."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from simple_history.utils import bulk_create_with_history

from metadata.models import Source
from metrics import models
from metrics.definitions import Definitions
from metrics.models.draft import Draft, Entry

SECTIONS: dict[str, type[Draft]] = {
    "datasets": models.Dataset,
    "dimensions": models.Dimension,
    "metrics": models.Metric,
    "terms": models.Term,
    "periods": models.NamedPeriod,
}
PARTS: dict[type[Draft], tuple[str, type[Draft]]] = {
    models.Dataset: ("joins", models.Join),
    models.Metric: ("calibers", models.Caliber),
    models.Term: ("where", models.Condition),
}
MODELS: list[type[Draft]] = [models.Calendar, *SECTIONS.values(), *(part for _key, part in PARTS.values())]
Rows = dict[tuple[type[Draft], int | None], list[Draft]]  # by their model and what they belong to


class Drafts:
    """All of a source's rows in memory, where an edit can be tried before it is saved."""

    def __init__(self, source: Source, rows: Rows | None = None) -> None:
        self.source = source
        self._rows = _read_rows([source]) if rows is None else rows

    def rows(self, model: type[Draft], parent: Source | Draft) -> list[Draft]:
        return self._rows[model, parent.pk]

    def put(self, row: Draft) -> None:
        siblings = self._siblings(row)
        if row in siblings:
            siblings[siblings.index(row)] = row
        else:
            siblings.append(row)

    def remove(self, row: Draft) -> None:
        if row in self._siblings(row):
            self._siblings(row).remove(row)

    def entry(self) -> Entry:
        """The JSON form of `Definitions`."""
        entry: Entry = {"source": self.source.name}
        for calendar in self.rows(models.Calendar, self.source):
            entry |= calendar.entry()
        for key, model in SECTIONS.items():
            entry[key] = [self._entry(row) for row in self.rows(model, self.source)]
        return entry

    def definitions(self) -> Definitions:
        return Definitions.model_validate(self.entry())

    def locate(self, path: Sequence[str | int]) -> tuple[Draft | None, Sequence[str | int]]:
        """The row that a problem's path leads to, and the rest of the path."""
        match path:
            case [str(section), int(index), *rest]:
                row = self.rows(SECTIONS[section], self.source)[index]
            case _:
                return next(iter(self.rows(models.Calendar, self.source)), None), path
        match rest:
            case [key, int(index), *inner] if type(row) in PARTS and key == PARTS[type(row)][0]:
                return self.rows(PARTS[type(row)][1], row)[index], inner
        return row, rest

    def _entry(self, row: Draft) -> Entry:
        if type(row) not in PARTS:
            return row.entry()
        key, model = PARTS[type(row)]
        return row.entry() | {key: [part.entry() for part in self.rows(model, row)]}

    def _siblings(self, row: Draft) -> list[Draft]:
        # The parts of a row that is not saved yet are filed under None.
        return self._rows[type(row), getattr(row, f"{row.belongs_to}_id")]


def _read_rows(sources: Sequence[Source]) -> Rows:
    rows: Rows = defaultdict(list)
    for model in MODELS:
        for row in model._default_manager.filter(**{f"{model.source_path}__in": sources}):
            rows[model, getattr(row, f"{row.belongs_to}_id")].append(row)
    return rows


def drafts_of(sources: Iterable[Source]) -> list[Drafts]:
    """In as many queries as one source takes."""
    sources = list(sources)
    rows = _read_rows(sources)
    return [Drafts(source, rows) for source in sources]


def draft_definitions(source: Source) -> Definitions:
    return Drafts(source).definitions()


@dataclass
class Changes:
    """How many rows a save touched."""

    added: int = 0
    changed: int = 0
    removed: int = 0

    def __bool__(self) -> bool:
        return bool(self.added or self.changed or self.removed)


@transaction.atomic
def save_drafts(source: Source, definitions: Definitions, reason: str = "") -> Changes:
    """Make the drafts say exactly this. Only rows that differ are written, so only they gain history."""
    lock_drafts(source)
    saving = _Saving(Drafts(source), reason)
    entry: dict[str, Any] = definitions.model_dump(mode="json", exclude_defaults=True)
    has_calendar = entry.keys() - SECTIONS.keys() - {"source"} or saving.drafts.rows(models.Calendar, source)
    saving.save(models.Calendar, [(source, [entry] if has_calendar else [])])
    for key, model in SECTIONS.items():
        saving.save(model, [(source, entry.get(key, []))])
    return saving.changes


def lock_drafts(source: Source) -> None:
    """Until the transaction ends, nobody else changes this source's drafts."""
    Source.objects.select_for_update(no_key=True).values("pk").get(pk=source.pk)


@dataclass
class _Saving:
    drafts: Drafts
    reason: str
    changes: Changes = field(default_factory=Changes)

    def save(self, model: type[Draft], wanted: Iterable[tuple[Source | Draft, list[Entry]]]) -> None:
        """Give each parent exactly these entries, and then do the same for the entries' own parts."""
        saved = [pair for parent, entries in wanted for pair in self._match(model, parent, entries)]
        new = [row for row, _entry in saved if row.pk is None]
        bulk_create_with_history(new, model, batch_size=500, default_change_reason=self.reason)
        self.changes.added += len(new)
        if model in PARTS:
            key, part = PARTS[model]
            self.save(part, [(row, entry.get(key, [])) for row, entry in saved])

    def _match(self, model: type[Draft], parent: Source | Draft, entries: list[Entry]) -> list[tuple[Draft, Entry]]:
        """A row for each entry: the stored one brought up to date, or else one that is not yet saved."""
        stored = defaultdict(list)
        for row in self.drafts.rows(model, parent):
            row._change_reason = self.reason
            stored[row.identity].append(row)
        matched, moved = [], []
        for position, entry in enumerate(entries):
            row = model.of(parent, entry)
            row.position = position
            if stored[row.identity]:
                row = stored[row.identity].pop(0)
                if row.assign(entry):
                    row.save()
                    self.changes.changed += 1
                if row.position != position:
                    row.position = position
                    moved.append(row)
            matched.append((row, entry))
        model._default_manager.bulk_update(moved, ["position"], batch_size=500)
        for row in (row for rows in stored.values() for row in rows):
            row.delete()
            self.changes.removed += 1
        return matched
