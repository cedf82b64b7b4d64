"""Cases from a file into a source."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from evaluation.cases.form import Case
from evaluation.models import GoldenCase
from metadata.models import Source


@dataclass(frozen=True, slots=True)
class Loaded:
    added: int
    changed: int
    unchanged: int


@transaction.atomic
def save_cases(source: Source, cases: Sequence[Case]) -> Loaded:
    """Adds each case, or replaces the one with its id. The source's other cases stay.

    Their reference SQL sees all of the source, so this is for the server's shell and not for a door.
    """
    stored = {row.key: row for row in source.cases.all()}
    added, changed = [], 0
    for case in cases:
        row = stored.get(case.id) or GoldenCase(source=source)
        # As text, because 1, 1.0 and True are equal in Python.
        if row.pk and not row.is_confined and row.case.model_dump_json() == case.model_dump_json():
            continue
        row.assign(case)
        row.is_confined = False
        if row.pk:
            row.save()
            changed += 1
        else:
            added.append(row)
    GoldenCase.objects.bulk_create(added)
    return Loaded(len(added), changed, len(cases) - len(added) - changed)
