"""How two sets of definitions differ, in the words that the admin's forms use."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from django.db import models
from django.utils.translation import gettext as _
from simple_history.template_utils import HistoricalRecordContextHelper

from metadata.models import Source
from metrics.admin.fields import list_field
from metrics.definitions import Definitions
from metrics.drafts import PARTS, SECTIONS
from metrics.models import Calendar
from metrics.models.draft import Draft, entry_fields

Entries = Mapping[Any, tuple[str, dict[str, str]]]  # each entry's title and its fields, by what identifies it


@dataclass(frozen=True, slots=True)
class Change:
    title: str
    state: Literal["added", "changed", "removed"]
    fields: list[tuple[str, str, str]]  # label, before, after


def changes_between(before: Definitions | None, after: Definitions) -> list[Change]:
    return differences(_described(before) if before else {}, _described(after))


def differences(old: Entries, new: Entries) -> list[Change]:
    changes = []
    for key, (title, _fields) in {**old, **new}.items():
        was, now = (side[key][1] if key in side else {} for side in (old, new))
        fields = [(label, was.get(label, ""), now.get(label, "")) for label in now | was]
        if key not in new:
            changes.append(Change(title, "removed", []))
        elif differing := [field for field in fields if field[1] != field[2]]:
            changes.append(Change(title, "changed" if key in old else "added", differing))
    return changes


def _described(definitions: Definitions) -> Entries:
    described, seen = {}, Counter[object]()
    for row in _rows(definitions):
        key = type(row), getattr(row.parent, "identity", ""), row.identity
        seen[key] += 1  # a term may test one dimension twice
        fields = {str(field.verbose_name): _shown(field, getattr(row, field.name)) for field in entry_fields(type(row))}
        described[key, seen[key]] = row.title, fields
    return described


def _rows(definitions: Definitions) -> Iterator[Draft]:
    """Rows that are never saved."""
    entry, source = definitions.model_dump(mode="json", exclude_defaults=True), Source(name=definitions.source)
    yield Calendar.of(source, entry)
    for section, model in SECTIONS.items():
        for item in entry.get(section, []):
            yield (row := model.of(source, item))
            if model in PARTS:
                key, part = PARTS[model]
                yield from (part.of(row, inner) for inner in item.get(key, []))


class ReadableHistory(HistoricalRecordContextHelper):
    def prepare_delta_change_value(self, change: Any, value: Any) -> str:
        field = self.model._meta.get_field(change.field)
        assert isinstance(field, models.Field)
        return _shown(field, value).replace("\n", " | ")


def _shown(field: "models.Field[Any, Any]", value: Any) -> str:
    if isinstance(field, models.JSONField):
        return list_field(field)().prepare_value(value)
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return "" if value is None else str(dict(field.flatchoices).get(value, value))
