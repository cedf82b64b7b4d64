"""Saves grants, resolved against the datasets and joins as they are at that moment."""

from collections.abc import Sequence
from dataclasses import replace

from metadata.access.grants import replace_grants
from metadata.access.resolve import resolve_grant
from metadata.access.stored import Grant
from metadata.access.written import AccessEntry, Role, RoleJoin
from metadata.catalog import Catalog, Kind
from metadata.language import gettext as _
from metadata.language import listed
from metadata.models import AccessGrant, Source
from metadata.problems import Problem, Refusal
from metadata.snapshots import catalog_of
from metrics.definitions import Dataset, Definitions
from metrics.drafts import draft_definitions
from metrics.existence import column_named_by, existence_of, zoned


def resolve_grants(source: Source, definitions: Definitions, entries: Sequence[AccessEntry]) -> list[Grant]:
    """Raises a Refusal with every problem, each with a path such as ("access", 0, "rows", "orders")."""
    catalog, definitions = catalog_of(source), zoned(definitions, source.time_zone)
    roles = [_role(dataset, definitions, catalog) for dataset in definitions.datasets]
    grants = []
    problems: list[Problem] = []
    for index, entry in enumerate(entries):
        try:
            grants.append(resolve_grant(entry, roles, catalog))
        except Refusal as refusal:
            problems += (replace(problem, path=("access", index, *problem.path)) for problem in refusal.problems)
    if problems:
        raise Refusal(*problems)
    return grants


def check_grants(source: Source, definitions: Definitions, entries: Sequence[AccessEntry]) -> list[Problem]:
    try:
        resolve_grants(source, definitions, entries)
    except Refusal as refusal:
        return list(refusal.problems)
    return []


def save_grants(source: Source, definitions: Definitions, entries: Sequence[AccessEntry]) -> bool:
    """Replaces the source's grants at once, and says whether any changed."""
    grants = resolve_grants(source, definitions, entries)
    return replace_grants(source, list(zip(entries, grants, strict=True)))


def grant_entries(source: Source) -> tuple[AccessEntry, ...]:
    return tuple(row.entry for row in source.grants.select_related("group"))


def outdated_grants_warning(source: Source) -> str:
    """Names the grants that would come to something else if they were saved now. Empty if there are none."""
    definitions, rows = draft_definitions(source), source.grants.select_related("group")
    groups = dict.fromkeys(row.group.name for row in rows if not _is_current(row, source, definitions))
    message = _(
        "The datasets or tables of {source} have changed. These groups' grants keep their old effect "
        "until they are saved again: {groups}."
    )
    return message.format(source=source, groups=listed(groups)) if groups else ""


def _is_current(row: AccessGrant, source: Source, definitions: Definitions) -> bool:
    try:
        return resolve_grants(source, definitions, [row.entry]) == [row.grant]
    except Refusal:
        return False


def _role(dataset: Dataset, definitions: Definitions, catalog: Catalog) -> Role:
    joins = (
        RoleJoin(join.to, tuple(join.columns.items()), join.as_of and _day(join.as_of, dataset, definitions, catalog))
        for join in dataset.joins
    )
    return Role(dataset.name, dataset.table, existence_of(definitions, dataset, catalog), tuple(joins))


def _day(name: str, dataset: Dataset, definitions: Definitions, catalog: Catalog) -> str:
    """The dataset's column that holds this time dimension, if its first digits are the day; otherwise ""."""
    dimension = definitions.dimension[name]
    column = column_named_by(dimension, dataset, catalog)
    is_plain = column and column.kind is not Kind.INSTANT and dimension.stored_as in (None, "yyyyMMdd")
    return column.name if column and is_plain else ""
