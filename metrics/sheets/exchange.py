"""Sheets out of a source's drafts, and into them."""

from hashlib import sha256

from django.db import transaction

from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, refuse
from metadata.spreadsheets import csv_file, excel_file
from metrics.definitions import Definitions
from metrics.drafts import Changes, draft_definitions, lock_drafts, save_drafts
from metrics.sheets.layouts import LAYOUTS


def export_sheet(source: Source, kind: str, *, as_excel: bool) -> bytes:
    rows = LAYOUTS[kind].rows(draft_definitions(source))
    return excel_file(rows, kind) if as_excel else csv_file(rows)


def fingerprint(definitions: Definitions) -> str:
    return sha256(definitions.model_dump_json().encode()).hexdigest()


@transaction.atomic
def apply_import(source: Source, result: Definitions, started_from: str, filename: str) -> Changes:
    """Save a dry run's result, unless someone has edited the drafts since the fingerprint that it started from."""
    lock_drafts(source)
    if fingerprint(draft_definitions(source)) != started_from:
        message = _("The definitions have changed since the dry run, so nothing was imported.")
        raise refuse(Code.INVALID, message, _("Upload the file again."))
    return save_drafts(source, result, reason=_("Imported from {file}").format(file=filename[:60]))
