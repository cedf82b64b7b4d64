"""What can be asked for."""

from datetime import date

from django.contrib.auth.models import User

from agents.asking import metric_listing
from agents.tools import Scope
from askdata.api.endpoints import SourceName, endpoint
from metadata.frozen import Frozen
from metrics.compiler.directory import ListedCaliber, ListedMetric
from metrics.definitions import Level


class InSource(Frozen):
    source: SourceName | None = None


class Entry(Frozen):
    name: str
    label: str
    names: tuple[str, ...]


class DimensionEntry(Entry):
    type: str


class CaliberEntry(Entry):
    level: Level
    definition: str
    owner: str
    department: str | None
    expires: date | None
    has_time: bool
    dimensions: list[str]


class OfferedMetric(Entry):
    source: str
    unit: str
    calibers: list[CaliberEntry]
    dimensions: list[DimensionEntry]


class Metrics(Frozen):
    metrics: list[OfferedMetric]


@endpoint("GET", Scope.METADATA)
def metrics(user: User, given: InSource) -> Metrics:
    """The metrics that you may ask for, with their calibers in force and the dimensions that each caliber reaches."""
    listing = metric_listing(user, given.source)
    return Metrics(metrics=[_metric(source, listed) for source, entries in listing.items() for listed in entries])


def _metric(source: str, listed: ListedMetric) -> OfferedMetric:
    metric = listed.metric
    reached = {dimension.name: dimension for caliber in listed.calibers for dimension in caliber.dimensions}
    return OfferedMetric(
        name=metric.name,
        label=metric.label,
        names=metric.names,
        source=source,
        unit=metric.unit,
        calibers=[_caliber(caliber) for caliber in listed.calibers],
        dimensions=[DimensionEntry.model_validate(dimension, from_attributes=True) for dimension in reached.values()],
    )


def _caliber(listed: ListedCaliber) -> CaliberEntry:
    return CaliberEntry(
        **listed.caliber.model_dump(include=set(CaliberEntry.model_fields)),
        label=listed.caliber.label,
        has_time=listed.has_time,
        dimensions=[dimension.name for dimension in listed.dimensions],
    )
