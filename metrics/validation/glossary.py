"""Checks of terms, named periods and the calendar."""

from decimal import Decimal, InvalidOperation
from functools import cache
from zoneinfo import available_timezones

from metadata.language import gettext as _
from metadata.problems import did_you_mean
from metrics.definitions import Condition, Definitions, Dimension, Value
from metrics.validation.names import Path, Problems, dimension_named, invalid, repeated

_time_zones = cache(available_timezones)


def check_terms(definitions: Definitions) -> Problems:
    yield from repeated((term.name for term in definitions.terms), ("terms",), "names")
    for index, term in enumerate(definitions.terms):
        for position, condition in enumerate(term.where):
            path = ("terms", index, "where", position)
            yield from dimension_named(condition.dimension, definitions, (*path, "dimension"))
            if dimension := definitions.dimension.get(condition.dimension):
                yield from _check_condition(condition, dimension, path)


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


def _check_condition(condition: Condition, dimension: Dimension, path: Path) -> Problems:
    if condition.op in ("gt", "gte", "lt", "lte") and len(condition.values) != 1:
        yield invalid((*path, "values"), _("A comparison by size takes exactly one value."))
    if condition.op in ("contains", "not_contains") and dimension.type != "category":
        yield invalid((*path, "op"), _("Only a category can contain text."))
    for index, value in enumerate(condition.values):
        if dimension.type == "number" and not _is_number(value):
            message = _("{dimension} holds numbers, and {value} is not one.")
            yield invalid((*path, "values", index), message.format(dimension=dimension.name, value=value))


def _is_number(value: Value) -> bool:
    try:
        return Decimal(str(value)).is_finite()
    except InvalidOperation:
        return False
