"""Notices that someone else saved a draft while its form was open."""

import json
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any, cast

from django import forms
from django.utils.translation import gettext as _

from metrics.drafts import PARTS
from metrics.models.draft import Draft


def stored_rows(row: Draft) -> list[Draft]:
    """The row as it is stored now, and its parts."""
    found = list(type(row)._default_manager.filter(pk=row.pk))
    if found and type(row) in PARTS:
        part = PARTS[type(row)][1]
        found += part._default_manager.filter(**{part.belongs_to: row.pk})
    return found


def version_of(rows: Sequence[Draft]) -> str:
    return sha256(json.dumps([row.entry() for row in rows], default=str).encode()).hexdigest()[:24]


def overwrite_warning(rows: Sequence[Draft], edited: Sequence[forms.ModelForm[Any]]) -> Iterator[str]:
    """Who saved last, and each stored value that these forms would replace."""
    records = (cast(Any, row).history.first() for row in rows)
    last = max(filter(None, records), key=lambda record: record.history_date)
    yield _("{name} saved this while you were editing, so yours is not saved. Save again to replace theirs.").format(
        name=last.history_user or _("A bundle or an import")
    )
    for form in edited:
        for field in (form[name] for name in form.changed_data if name in form.initial):
            stored = field.field.prepare_value(field.initial)
            yield _("{field} now says: {value}").format(
                field=field.label, value="—" if stored in (None, "") else stored
            )
