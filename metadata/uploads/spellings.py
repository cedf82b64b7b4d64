"""The types that a column can be given, and how each reads a cell. A reader raises ValueError, and never guesses."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from functools import partial

from metadata.language import gettext as _

# In a column of text these are text.
BLANKS = frozenset(
    {"", "-", "--", "—", "–", "/", "N/A", "n/a", "NA", "#N/A", "#DIV/0!", "NULL", "null", "None", "NaN", "nan", "\\N"}
)
CURRENCY = re.compile(r"[$€£¥￥₹]|元|\b(?:USD|EUR|GBP|CNY|RMB|JPY|CHF|HKD)\b")
PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_NUMBERS = {
    point: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{point}](\d*))?([eE][-+]?\d\d?)?",
        re.ASCII,
    )
    for point, group in ((".", ","), (",", "."))
}
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_CLOCK = re.compile(r"(?:T|,? +|(?<=日))(上午|下午)? ?(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([AaPp][Mm])?$")
ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d:\d\d)?", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?[日号]?|(\d{4})(\d\d)(\d\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)", re.ASCII)
_NAMED = re.compile(
    r"(?:[a-z]+day,? )?(?:(\d\d?)(?:st|nd|rd|th)?[-. ]*([a-z]{3,9})|([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?)"
    r"[-., ]+(\d{4}|\d\d)"
)


class ColumnType(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    NUMBER_COMMA = "number_comma"
    DATE = "date"
    DAY_FIRST = "day_first"
    MONTH_FIRST = "month_first"
    SERIAL = "serial_date"
    INSTANT = "instant"

    @property
    def label(self) -> str:
        return {
            ColumnType.TEXT: _("Text"),
            ColumnType.NUMBER: _("Number (1,234.5)"),
            ColumnType.NUMBER_COMMA: _("Number (1.234,5)"),
            ColumnType.DATE: _("Date or time (2026-01-31)"),
            ColumnType.DAY_FIRST: _("Date or time (31/01/2026)"),
            ColumnType.MONTH_FIRST: _("Date or time (01/31/2026)"),
            ColumnType.SERIAL: _("Date as Excel's number (46053)"),
            ColumnType.INSTANT: _("Time with a zone"),
        }[self]

    @property
    def is_number(self) -> bool:
        return self in (ColumnType.NUMBER, ColumnType.NUMBER_COMMA)

    @property
    def read(self) -> Callable[[str], str]:
        """Gives the one spelling that DuckDB reads exactly."""
        return _READERS[self]


def tidy(text: str) -> str:
    """macOS writes accents apart from their letters, exports pad with NUL, and web pages have no-break spaces."""
    return unicodedata.normalize("NFC", text.replace("\0", "").replace("\xa0", " "))


def sure_day(cell: str) -> str | None:
    """As 2026-01-31, if the cell can be only one day. Excel writes a date back in the form of its own locale."""
    days = set()
    for spelling in (ColumnType.DAY_FIRST, ColumnType.MONTH_FIRST, ColumnType.SERIAL):
        with suppress(ValueError):
            days.add(spelling.read(cell)[:10])
    return days.pop() if len(days) == 1 else None


def _number(point: str, cell: str) -> str:
    if point == "." and PLAIN_NUMBER.fullmatch(cell):
        return cell
    text = CURRENCY.sub("", unicodedata.normalize("NFKC", cell)).replace("−", "-").strip()
    if negative := re.fullmatch(r"\((.*)\)|-(.*)|(.*)-", text):
        text = negative[negative.lastindex or 0]
    match = _NUMBERS[point].fullmatch(text.removeprefix("+").removesuffix("%").strip())
    if not match or not (match[1] or match[2]):
        raise ValueError(cell)
    whole = re.sub(r"\D", "", match[1])
    exponent = int((match[3] or "e0")[1:]) - 2 * text.endswith("%")
    sign, fraction = "-" if negative else "", match[2] or ""
    return format(Decimal(f"{sign}{whole or 0}.{fraction}e{exponent}"), "f")


def _moment(order: str, cell: str) -> str:
    if ISO_MOMENT.fullmatch(cell):
        return str(datetime.fromisoformat(cell))
    text = unicodedata.normalize("NFKC", cell)
    clock = _CLOCK.search(text)
    day = _day(order, text[: clock.start()] if clock else text)
    if not clock:
        return str(day)
    hour, half = int(clock[2]), (clock[1] or clock[6] or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half in ("pm", "下午"))
    fraction = int((clock[5] or "").ljust(6, "0")[:6])
    return str(day.replace(hour=hour, minute=int(clock[3]), second=int(clock[4] or 0), microsecond=fraction))


def _day(order: str, text: str) -> datetime:
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = filter(None, match.groups())
    elif order and (match := _YEAR_LAST.fullmatch(text)):
        day, month, year = match.group(*((1, 2, 3) if order == "day" else (2, 1, 3)))
    elif match := _NAMED.fullmatch(text.lower()):
        name = match[2] or match[3]
        month = next((str(at) for at, known in enumerate(_MONTHS, 1) if known.startswith(name)), "0")
        day, year = match[1] or match[4], match[5]
    else:
        raise ValueError(text)
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900  # as POSIX has it
    return datetime(century + int(year), int(month), int(day))


def _serial(cell: str) -> str:
    """From 1954 to 2064. Other numbers are hardly dates."""
    if not re.fullmatch(r"[2-5][0-9]{4}(?:\.[0-9]+)?", cell):
        raise ValueError(cell)
    return str(datetime(1899, 12, 30) + timedelta(seconds=round(float(cell) * 86_400)))


def _instant(cell: str) -> str:
    moment = datetime.fromisoformat(cell.replace(" UTC", "Z"))
    if not moment.tzinfo:
        raise ValueError(cell)
    return str(moment)


_READERS: dict[ColumnType, Callable[[str], str]] = {
    ColumnType.TEXT: str,
    ColumnType.NUMBER: partial(_number, "."),
    ColumnType.NUMBER_COMMA: partial(_number, ","),
    ColumnType.DATE: partial(_moment, ""),
    ColumnType.DAY_FIRST: partial(_moment, "day"),
    ColumnType.MONTH_FIRST: partial(_moment, "month"),
    ColumnType.SERIAL: _serial,
    ColumnType.INSTANT: _instant,
}
