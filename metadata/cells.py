"""Cells as JSON, with no digit lost."""

import math
from collections.abc import Mapping
from datetime import date, time, timedelta
from decimal import Decimal

Json = None | bool | int | float | str | list["Json"] | dict[str, "Json"]
LARGEST_EXACT = 2**53  # past this, a JavaScript number drops digits


def to_json(value: object) -> Json:
    """Decimals, very large integers and non-finite floats become strings, and times become ISO text."""
    match value:
        case None | bool() | str():
            return value
        case int():
            return value if abs(value) <= LARGEST_EXACT else str(value)
        case float():
            return value if math.isfinite(value) else str(Decimal(value))
        case Decimal():
            return format(value, "f")
        case date() | time():
            return value.isoformat()
        case timedelta():
            return _clock(value)
        case bytes() | bytearray() | memoryview():
            return "0x" + value.hex()
        case Mapping():
            return {str(key): to_json(item) for key, item in value.items()}
        case list() | tuple():
            return [to_json(item) for item in value]
    return str(value)


def _clock(duration: timedelta) -> str:
    """Hours, minutes and seconds, which also suits MySQL's TIME columns: its driver returns them as durations."""
    size = abs(duration)
    minutes, seconds = divmod(size.days * 86_400 + size.seconds, 60)
    fraction = f".{size.microseconds:06}" if size.microseconds else ""
    return f"{'-' if duration < timedelta() else ''}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}{fraction}"
