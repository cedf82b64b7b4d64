"""A dataset's rules for which rows exist, in the plain form that the compiler and the access rules share."""

from metadata.existence import Existence
from metrics.definitions import Dataset, Definitions


def zoned(definitions: Definitions, source_zone: str) -> Definitions:
    """Definitions as they are run on a source: days are in its zone, unless the bundle names another."""
    return definitions if definitions.time_zone else definitions.replacing(time_zone=source_zone)


def time_zone_of(definitions: Definitions) -> str:
    """Whatever reads data uses `zoned` definitions. For a check that reads none, any zone will do."""
    return definitions.time_zone or "UTC"


def existence_of(definitions: Definitions, dataset: Dataset) -> Existence:
    """A time dimension over the snapshot or validity column says how that column writes a day."""
    columns = {name.casefold() for name in (dataset.snapshot, *(dataset.valid or ())) if name}
    forms = (
        dimension.stored_as
        for dimension in (definitions.dimensions if columns else ())
        if dimension.stored_as and dimension.dataset == dataset.name and dimension.sql.strip('"`').casefold() in columns
    )
    rules = (dataset.key, dataset.latest_by, dataset.snapshot, dataset.valid, dataset.filter)
    return Existence(*rules, stored_as=next(forms, None), time_zone=time_zone_of(definitions))
