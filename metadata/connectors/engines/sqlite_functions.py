"""Functions that SQLite lacks and compiled queries need."""

import math
from datetime import UTC, datetime
from zoneinfo import ZoneInfo


class PercentileCont:
    """`percentile_cont(value, fraction)`: interpolates between the nearest two values, and skips NULL."""

    def __init__(self) -> None:
        self._values: list[float] = []
        self._fraction = 0.0

    def step(self, value: float | str | None, fraction: float) -> None:
        if not 0 <= fraction <= 1:
            raise ValueError(fraction)
        self._fraction = fraction
        if value is not None:
            self._values.append(float(value))

    def finalize(self) -> float | None:
        if not self._values:
            return None
        self._values.sort()
        position = self._fraction * (len(self._values) - 1)
        below, above = self._values[math.floor(position)], self._values[math.ceil(position)]
        return below + (above - below) * (position % 1)


def translate(text: str | float | None, these: str, those: str) -> str | float | None:
    """Each of these letters becomes the one at its place in those. SQLite's own LOWER knows only A to Z."""
    return text.translate(str.maketrans(these, those)) if isinstance(text, str) else text


def local_time(value: float | str | None, zone: str) -> str | None:
    """The wall-clock time in a zone, of epoch seconds or ISO text. Text with no offset is UTC, as it is to SQLite."""
    if value is None:
        return None
    try:
        moment = datetime.fromtimestamp(float(value), UTC)
    except ValueError:
        moment = datetime.fromisoformat(str(value))
    local = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(ZoneInfo(zone))
    return local.replace(tzinfo=None).isoformat(" ", "seconds")
