"""A dataset's rules for which rows exist, in the plain form that the compiler and the access rules share."""

from metadata.catalog import Catalog, Column, Engine, Kind
from metadata.existence import Existence
from metrics.definitions import Dataset, Definitions, Dimension, StoredAs


def zoned(definitions: Definitions, source_zone: str) -> Definitions:
    """Definitions as they are run on a source: days are in its zone, unless the bundle names another."""
    return definitions if definitions.time_zone else definitions.replacing(time_zone=source_zone)


def time_zone_of(definitions: Definitions) -> str:
    """Whatever reads data uses `zoned` definitions. For a check that reads none, any zone will do."""
    return definitions.time_zone or "UTC"


def existence_of(definitions: Definitions, dataset: Dataset, catalog: Catalog) -> Existence:
    rules = (dataset.key, dataset.latest_by, dataset.snapshot, dataset.valid, dataset.filter)
    lag_days = (dataset.lag_days or 0) if dataset.snapshot else 0
    return Existence(*rules, _form_of_days(definitions, dataset, catalog), time_zone_of(definitions), lag_days)


def column_named_by(dimension: Dimension, dataset: Dataset, catalog: Catalog) -> Column | None:
    """The dataset's column that holds the dimension, if it is plainly one column."""
    sql = ({dimension.dataset: dimension.sql} | dimension.also).get(dataset.name, "")
    table = catalog.table(dataset.table)
    return table.column(sql.removeprefix(f"{dataset.name}.").strip('"`')) if table else None


def _form_of_days(definitions: Definitions, dataset: Dataset, catalog: Catalog) -> StoredAs | None:
    """A time dimension over the snapshot or validity column says how that column writes a day."""
    names = {name.casefold() for name in (dataset.snapshot, *(dataset.valid or ())) if name}
    for dimension in definitions.dimensions if names else ():
        column = column_named_by(dimension, dataset, catalog) if dimension.stored_as else None
        if column and column.name.casefold() in names and is_encoded(dimension, dataset.name, column.kind, catalog):
            return dimension.stored_as
    return None


def is_encoded(dimension: Dimension, dataset: str, kind: Kind, catalog: Catalog) -> bool:
    """Whether `stored_as` describes the dimension in this dataset. Only SQLite keeps such values in a date column."""
    is_mistyped = catalog.engine is Engine.SQLITE and dataset == dimension.dataset
    return bool(dimension.stored_as) and (is_mistyped or not kind.is_time)
