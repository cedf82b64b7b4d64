"""Draft a source's definitions from its schema and data, and add those that an owner accepts."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from django.db import transaction

from metadata.catalog import Table
from metadata.language import gettext as _
from metadata.models import Source
from metadata.notes import columns_of, masked_columns
from metadata.problems import Code, refuse
from metadata.runs.survey import Survey
from metadata.snapshots import catalog_of
from metrics.definitions import Definitions
from metrics.drafting.evidence import Evidence
from metrics.drafting.merging import Item, additions, chosen_part, items_of, merged, sound_part
from metrics.drafting.schema import Draft, draft_tables, worth_drafting
from metrics.drafts import draft_definitions, lock_drafts, save_drafts
from metrics.health import check_keys

MOST_TABLES = 100


def propose(source: Source, patterns: Sequence[str] = ()) -> Draft:
    """What could be added to the source's definitions. Nothing is saved. Patterns such as `dwd_*` pick the tables."""
    catalog = catalog_of(source)
    tables = _as_described(source, _picked(catalog.tables, patterns))
    survey = Survey(source, catalog, "drafting")
    try:
        draft = draft_tables(source.name, tables, catalog.engine, Evidence(survey.rows))
        # Unique columns do not prove that a history's rows never overlap, and publishing would find that they do.
        histories = [dataset for dataset in draft.definitions.datasets if dataset.valid]
        faults = [f for f in check_keys(source, draft.definitions.replacing(datasets=histories)) if f.fault]
        if faults:
            sound = [table for table in tables if all(table.full_name != found.dataset.table for found in faults)]
            draft = draft_tables(source.name, sound, catalog.engine, Evidence(survey.rows))
    finally:
        survey.save_entries()
    overlap = _("{table} was left out, because rows with the same key are valid at the same time.")
    notes = (*draft.notes, *dict.fromkeys(overlap.format(table=found.dataset.table) for found in faults))
    return Draft(additions(draft.definitions, draft_definitions(source), catalog), notes)


def suggested(new: Definitions) -> set[Item]:
    """The items on new datasets. On a dataset of their own, owners may have left things out on purpose."""
    passed = {("dimensions", d.name) for d in new.dimensions if d.dataset not in new.dataset}
    passed |= {("metrics", m.name) for m in new.metrics if m.calibers[0].dataset not in new.dataset}
    return items_of(new) - passed


@transaction.atomic
def accept(source: Source, new: Definitions, chosen: Collection[Item]) -> Definitions:
    """Add the chosen items to the drafts, and give back what was added. Nothing is published."""
    lock_drafts(source)
    own, wanted = draft_definitions(source), chosen_part(new, chosen)
    if sound_part(wanted, own, catalog_of(source)) != wanted:
        message = _("The source or its definitions have changed since this list was drafted.")
        raise refuse(Code.INVALID, message, _("Check the new list, and accept again."))
    save_drafts(source, merged(own, wanted), reason=_("Drafted from the schema"))
    return wanted


def _picked(tables: Sequence[Table], patterns: Sequence[str]) -> list[Table]:
    matching = [t for t in tables if any(fnmatchcase(t.full_name.casefold(), p.casefold()) for p in patterns)]
    picked = matching if patterns else worth_drafting(tables)
    if not picked:
        raise refuse(Code.NOT_FOUND, _("There is no table to draft."), _("Sync the source, or check the patterns."))
    if len(picked) > MOST_TABLES:
        message = _("At most {limit} tables are drafted at once, and here are {count:,}.")
        advice = _("Pick some with patterns, such as dwd_order*, dim_*.")
        raise refuse(Code.TOO_LARGE, message.format(limit=MOST_TABLES, count=len(picked)), advice)
    return picked


def _as_described(source: Source, tables: Sequence[Table]) -> list[Table]:
    """Without masked columns, and with owners' descriptions where the database has no comment."""
    masked = masked_columns(source)
    rows = columns_of(source).filter(table__name__in=[table.full_name for table in tables]).exclude(description="")
    described = {(table, name): text for table, name, text in rows.values_list("table__name", "name", "description")}
    return [
        replace(
            table,
            columns=tuple(
                replace(column, comment=column.comment or described.get((table.full_name, column.name), ""))
                for column in table.columns
                if column.name not in masked.get(table.full_name, ())
            ),
        )
        for table in tables
    ]
