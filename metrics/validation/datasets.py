"""Checks of datasets, their joins and their dimensions."""

from dataclasses import replace

from metadata.catalog import Catalog, Table
from metadata.language import gettext as _
from metadata.language import listed
from metadata.missing import missing_column, missing_table
from metadata.problems import Code
from metrics.definitions import Dataset, Definitions, Join
from metrics.joins import JoinGraph
from metrics.validation.names import Path, Problems, dataset_named, invalid, repeated, time_within_reach


def check_datasets(definitions: Definitions, catalog: Catalog, joins: JoinGraph) -> Problems:
    yield from repeated((dataset.name for dataset in definitions.datasets), ("datasets",))
    for index, dataset in enumerate(definitions.datasets):
        path = ("datasets", index)
        yield from _columns_exist(dataset, catalog, path)
        yield from _rules_agree(dataset, path)
        yield from _tied_paths(dataset, joins, (*path, "joins"))
        for position, join in enumerate(dataset.joins):
            yield from _check_join(dataset, join, definitions, joins, (*path, "joins", position))
            if join.to in definitions.dataset and (target := catalog.table(definitions.dataset[join.to].table)):
                for own, other in join.columns.items():
                    yield from _column_exists(other, target, catalog, (*path, "joins", position, "columns", own))
        if dataset.partition:
            follows = (*path, "partition", "follows")
            yield from time_within_reach(dataset.partition.follows, dataset.name, definitions, joins, follows)


def check_dimensions(definitions: Definitions) -> Problems:
    yield from repeated((dimension.name for dimension in definitions.dimensions), ("dimensions",))
    for index, dimension in enumerate(definitions.dimensions):
        path = ("dimensions", index)
        yield from dataset_named(dimension.dataset, definitions, (*path, "dataset"))
        for other in dimension.also:
            yield from dataset_named(other, definitions, (*path, "also", other))
        if dimension.dataset in dimension.also:
            message = _("{dataset} is the dimension's own dataset.").format(dataset=dimension.dataset)
            yield invalid((*path, "also", dimension.dataset), message)
        for key in ("stored_as", "grain"):
            if getattr(dimension, key) and dimension.type != "time":
                yield invalid((*path, key), _("Only a time dimension takes {key}.").format(key=key))
        if dimension.values and dimension.type == "time":
            yield invalid((*path, "values"), _("A time dimension has no value names."), _("Add a named period."))


def _columns_exist(dataset: Dataset, catalog: Catalog, path: Path) -> Problems:
    table = catalog.table(dataset.table)
    if table is None:
        yield replace(missing_table(catalog, dataset.table, Code.NOT_FOUND), path=(*path, "table"))
        return
    used: dict[Path, str] = {("key", index): name for index, name in enumerate(dataset.key)} | _row_columns(dataset)
    for index, join in enumerate(dataset.joins):
        used |= {("joins", index, "columns", name): name for name in join.columns}
    if dataset.partition:
        used["partition", "column"] = dataset.partition.column
    for place, name in used.items():
        yield from _column_exists(name, table, catalog, (*path, *place))


def _row_columns(dataset: Dataset) -> dict[Path, str]:
    """The version, snapshot and validity columns, by where each is named."""
    named: dict[Path, str | None] = {("latest_by",): dataset.latest_by, ("snapshot",): dataset.snapshot}
    named |= {("valid", index): name for index, name in enumerate(dataset.valid or ())}
    return {place: name for place, name in named.items() if name}


def _column_exists(name: str, table: Table, catalog: Catalog, path: Path) -> Problems:
    if table.column(name) is None:
        yield replace(missing_column(catalog, table, name, Code.NOT_FOUND), path=path)


def _rules_agree(dataset: Dataset, path: Path) -> Problems:
    key = {column.casefold() for column in dataset.key}
    if len(key) < len(dataset.key):
        yield invalid((*path, "key"), _("The key names a column twice."))
    for name in _row_columns(dataset).values():
        if name.casefold() in key:
            message = _("The key must leave out {column}: it is a version, snapshot or validity column.")
            yield invalid((*path, "key"), message.format(column=name))
    if dataset.latest_by and not key:
        yield invalid((*path, "latest_by"), _("Keeping the latest version of each row needs a key."))
    if dataset.snapshot and dataset.valid:
        yield invalid((*path, "valid"), _("A dataset holds either daily copies or a history, not both."))
    if dataset.valid and dataset.valid[0].casefold() == dataset.valid[1].casefold():
        yield invalid((*path, "valid"), _("Validity needs two different columns: its start and its end."))


def _check_join(dataset: Dataset, join: Join, definitions: Definitions, joins: JoinGraph, path: Path) -> Problems:
    target = definitions.dataset.get(join.to)
    if target is None:
        yield from dataset_named(join.to, definitions, (*path, "to"))
        return
    if target.name == dataset.name:
        message = _("A dataset cannot join to itself.")
        yield invalid((*path, "to"), message, _("Add the table again under another name, and join to that."))
    elif not target.key:
        message = _("{dataset} has no key, so a join to it could multiply rows.").format(dataset=target.name)
        yield invalid((*path, "to"), message)
    elif not {name.casefold() for name in target.key} <= {name.casefold() for name in join.columns.values()}:
        message = _("A join to {dataset} must match its whole key ({key}), or it could multiply rows.")
        yield invalid((*path, "columns"), message.format(dataset=target.name, key=listed(target.key)))
    if join.as_of and not target.valid:
        message = _("{dataset} has no validity columns, so it cannot be joined as of a date.")
        yield invalid((*path, "as_of"), message.format(dataset=target.name))
    elif join.as_of:
        yield from time_within_reach(join.as_of, dataset.name, definitions, joins, (*path, "as_of"))
        place = joins.place(dataset.name, date) if (date := definitions.dimension.get(join.as_of)) else None
        if place and any(step.join is join for step in place.path):
            message = _("{name} is reached through this join, so it cannot also decide the join.")
            yield invalid((*path, "as_of"), message.format(name=join.as_of))


def _tied_paths(dataset: Dataset, joins: JoinGraph, path: Path) -> Problems:
    reach = joins.reach(dataset.name)
    for target in sorted(reach.tied):
        # A tie that begins further along is reported there, once.
        if target not in joins.reach(reach.paths[target][0].join.to).tied:
            message = _("Two equally short paths of joins lead from {dataset} to {target}.")
            advice = _("Add the table again under another name for one of its roles, or remove a join.")
            yield invalid(path, message.format(dataset=dataset.name, target=target), advice)
