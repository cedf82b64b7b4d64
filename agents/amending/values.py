"""The values that a filter's menu lists: only those that this user may see."""

from contextlib import suppress
from itertools import islice

from agents.source_view import SourceView
from metadata.problems import Refusal
from metrics.definitions import Dimension, Value
from metrics.values import look_up, sees_all_values, visible_values

LISTED = 50
_CONFIRMED = 500  # at most so many are checked against a restricted user's rows


def matching_values(view: SourceView, dimension: Dimension, search: str) -> list[Value]:
    """Those whose stored text or any name holds `search`. One more than `LISTED` means that there are more."""
    wanted = search.strip().casefold()
    named = {str(value) for value, names in dimension.values.items() if any(wanted in n.casefold() for n in names)}

    def matches(value: Value) -> bool:
        return wanted in (text := str(value)).casefold() or text in named

    listed = view.names.values.by_dimension.get(dimension.name)
    held = filter(matches, listed.likely_to_hold([wanted, *map(str.casefold, named)]) if listed else ())
    if sees_all_values(view.source, view.definitions, view.policy, dimension.name):
        return list(islice(held, LISTED + 1))
    whose = (view.source, view.definitions, view.user, dimension.name)
    commonest = visible_values(*whose, _CONFIRMED)
    found = list(filter(matches, commonest))
    if len(commonest) == _CONFIRMED and len(found) <= LISTED:
        found += look_up(*whose, islice(held, _CONFIRMED))
    return list(dict.fromkeys(found))[: LISTED + 1]


def varies(view: SourceView, dimension: Dimension) -> bool:
    """False where the user's access leaves them just one of its values, as a regional manager has one region."""
    if sees_all_values(view.source, view.definitions, view.policy, dimension.name):
        return True
    with suppress(Refusal):  # too slow to tell
        return len(visible_values(view.source, view.definitions, view.user, dimension.name, 2)) > 1
    return True
