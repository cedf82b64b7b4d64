"""Checks of terms, named periods and the calendar."""

from functools import cache
from zoneinfo import available_timezones

from metadata.language import gettext as _
from metadata.problems import did_you_mean
from metrics.definitions import Condition, Definitions, Dimension
from metrics.validation.names import Path, Problems, dimension_named, invalid, repeated

_time_zones = cache(available_timezones)


def check_terms(definitions: Definitions) -> Problems:
    yield from repeated((term.name for term in definitions.terms), ("terms",), "names")
    for index, term in enumerate(definitions.terms):
        for position, condition in enumerate(term.where):
            path = ("terms", index, "where", position)
            yield from dimension_named(condition.dimension, definitions, (*path, "dimension"))
            if condition.op in ("in", "not_in") and (dimension := definitions.dimension.get(condition.dimension)):
                yield from _names_for_values(condition, dimension, path)


def check_calendar(definitions: Definitions) -> Problems:
    if (zone := definitions.time_zone) and zone not in _time_zones():
        message = _("{name} is not a time zone such as Asia/Shanghai.").format(name=zone)
        yield invalid(("time_zone",), message, did_you_mean(zone, sorted(_time_zones())))
    yield from repeated((period.names[0] for period in definitions.periods), ("periods",), "names")
    for index, period in enumerate(definitions.periods):
        for year, (start, end) in period.dates.items():
            path = ("periods", index, "dates", str(year))
            if end < start:
                yield invalid(path, _("The dates for {year} end before they start.").format(year=year))
            elif not start.year - 1 <= year <= end.year + 1:
                yield invalid(path, _("The dates for {year} lie in another year.").format(year=year))


def _names_for_values(condition: Condition, dimension: Dimension, path: Path) -> Problems:
    """A name that stands in for a stored value would match no row."""
    stored = set(map(str, dimension.values))
    meant = {name: value for value, names in dimension.values.items() for name in names if name not in stored}
    for index, value in enumerate(condition.values):
        if isinstance(value, str) and value in meant:
            message = _("{name} is a name for the stored value {value}, and a condition takes stored values.")
            yield invalid((*path, "values", index), message.format(name=value, value=meant[value]))
