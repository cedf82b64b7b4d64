"""Numbers, periods and cells as text in the current language.

Each function takes Python values and their JSON forms alike, so a stored answer is shown as a fresh one is.
"""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Context, Decimal, InvalidOperation
from statistics import median_low
from typing import TYPE_CHECKING, Protocol

from babel.dates import format_date, format_skeleton

from metadata.language import current_language
from metadata.language import gettext as _
from metrics.periods.calendar import EARLIEST, Grain
from metrics.periods.phrases.base import in_words

if TYPE_CHECKING:  # an answer can hold a chart, which shows its numbers through this module
    from agents.answers import AnswerColumn

Number = int | float | Decimal | str
Scale = tuple[int, str]  # a power of ten and its name

MISSING = "–"

NUMBER_TYPES = ("integer", "decimal", "float")
_FIGURE_ROLES = ("value", "previous", "growth", "share")
_SCALES = {"en": ((12, "T"), (9, "B"), (6, "M"), (3, "K")), "zh": ((12, "万亿"), (8, "亿"), (4, "万"))}
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}
EXACT = Context(prec=400, rounding=ROUND_HALF_UP)  # holds any float, where the default keeps 28 digits


class _HasDays(Protocol):
    @property
    def start(self) -> date: ...
    @property
    def end(self) -> date: ...


def show_number(value: Number | None, unit: str = "", compact: bool = False, *, kind: str = "integer") -> str:
    """Two decimals, or three significant digits below 1. `compact` gives 1.23M or 123.46万.

    Only a whole number of the `kind` integer has no decimals, so that all figures of one column look alike. The unit
    `percent` shows a fraction as a percentage.
    """
    number = as_decimal(value)
    if number is None:
        return MISSING if value is None else str(value)
    if unit == "percent":
        return f"{_percentage(EXACT.multiply(number, 100))}%"
    digits = _compact(number.copy_abs()) if compact else _digits(number.copy_abs(), kind)
    return ("-" if number < 0 else "") + _with_unit(digits, unit)


def scale_for(values: Iterable[object]) -> Scale | None:
    """One scale for a whole column. It suits the middle figure, so that one giant does not shrink the rest to 0.01."""
    sizes = [number.copy_abs() for number in map(as_decimal, values) if number]
    usual = median_low(sizes) if sizes else Decimal(0)
    return next((scale for scale in _SCALES[current_language()] if usual.adjusted() >= max(scale[0], 4)), None)


def show_scaled(number: Decimal, scale: Scale) -> str:
    """27.19万 or 271.94K, always with decimals, so that a column's digits line up."""
    power, name = scale
    return show_number(EXACT.scaleb(number, -power), kind="decimal") + name if number else "0"


def show_exact(number: Decimal, unit: str = "") -> str:
    """Every digit that was computed."""
    if unit == "percent":
        return f"{_trimmed(EXACT.scaleb(number, 2))}%"
    return ("-" if number < 0 else "") + _with_unit(f"{number.copy_abs():,f}", unit)


def show_unit(unit: str) -> str:
    return "元" if current_language() == "zh" and unit in ("CNY", "RMB") else unit


def show_period(period: _HasDays | None) -> str:
    """The first and last day of a `Period` or of an answer's `Days`."""
    return in_words(period.start, period.end) if period else _("all time")


def name_period(period: _HasDays) -> str:
    """As a person would say it: December 2026, Q4 2026, or Dec 1 to Dec 13, 2026."""
    if period.start == EARLIEST:
        return _("through {day}").format(day=name_day(period.end))
    if period.start == period.end:
        return name_day(period.start)
    first, last = name_ends(period).values()  # named days, which Chinese joins with no spaces
    return name_whole_unit(period) or _("{first} to {last}").format(first=first, last=last)


def name_whole_unit(period: _HasDays) -> str | None:
    """The name of the one calendar month, quarter or year that the period is."""
    for grain in (Grain.MONTH, Grain.QUARTER, Grain.YEAR):
        if (period.start, period.end) == (grain.first_day(period.start), grain.last_day(period.start)):
            return show_bucket(period.start, grain)
    return None


def name_ends(period: _HasDays) -> dict[str, str]:
    """`start` and `end`, with a year that they share said once: first in Chinese, last in English."""
    ends = {"start": name_day(period.start), "end": name_day(period.end)}
    if period.start.year == period.end.year:
        side, day = ("end", period.end) if current_language() == "zh" else ("start", period.start)
        ends[side] = format_skeleton("MMMd", day, locale=current_language())
    return ends


def name_day(day: date) -> str:
    return format_date(day, locale=current_language())


def show_bucket(day: date | str, grain: Grain | None) -> str:
    """A time bucket, given its first day."""
    if isinstance(day, str):
        day = date.fromisoformat(day[:10])
    if isinstance(day, datetime):
        day = day.date()
    match grain:
        case Grain.YEAR:
            return format_skeleton("y", day, locale=current_language())
        case Grain.QUARTER:
            return format_date(day, _("QQQ y"), locale=current_language())
        case Grain.MONTH:
            return format_skeleton("yMMM", day, locale=current_language())
        case Grain.WEEK:
            return _("week of {day}").format(day=day)
    return day.isoformat()


def show_cell(cell: object, column: "AnswerColumn", grain: Grain | None = None) -> str:
    """A table cell. Only figures are rounded and grouped: a year or an id in another column stays as stored."""
    is_figure = column.role in _FIGURE_ROLES
    if cell is None:
        return MISSING if is_figure or column.role == "detail" else _("(none)")
    if column.role == "time" and isinstance(cell, date | str):
        return show_bucket(cell, grain)
    if is_figure and column.type in NUMBER_TYPES and isinstance(cell, Number):
        text = show_number(cell, "percent" if column.is_fraction else "", kind=column.type)
        return f"+{text}" if column.role == "growth" and (as_decimal(cell) or 0) > 0 else text
    if (label := column.value_labels.get(str(cell))) is not None:
        return label
    return show_value(cell)


def show_value(value: object) -> str:
    """A stored value that has no display label."""
    if value is None:
        return _("(none)")
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, Decimal):
        return f"{value:f}"
    return str(value) if value != "" else _("(blank)")


def as_decimal(value: object) -> Decimal | None:
    """The finite number that a cell holds, if it holds one."""
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) < EXACT.prec - 10 else None


def _rounded(number: Decimal, places: int) -> Decimal:
    return EXACT.quantize(number, Decimal(1).scaleb(-places))


def _trimmed(number: Decimal) -> str:
    return f"{EXACT.normalize(number):,f}"


def _digits(number: Decimal, kind: str = "integer") -> str:
    if kind == "integer" and number == _rounded(number, 0):
        return f"{_rounded(number, 0):,f}"
    rounded = _rounded(number, max(2, 2 - number.adjusted()))
    if rounded == _rounded(rounded, 2):
        return f"{_rounded(rounded, 2):,f}"
    return _trimmed(rounded) if number.adjusted() > -10 else f"{number:.2e}"


def _compact(number: Decimal) -> str:
    for power, name in _SCALES[current_language()]:
        # Rounded first, so that 999,999 is 1M and not 1,000K.
        if _rounded(scaled := EXACT.scaleb(number, -power), 5) >= 1 and number >= 10_000:
            return _trimmed(_rounded(scaled, 2)) + name
    return _digits(number)


def _percentage(number: Decimal) -> str:
    """Two decimals, and more where those would pass for none or all."""
    number, places = Context(prec=12).plus(number), 2  # past this lies only the noise of adding floats
    while (rounded := _rounded(number, places)) != number and abs(rounded) in (0, 100) and places < 12:
        places += 1
    if not rounded:
        return f"{number:.2e}" if number else "0"
    return _trimmed(rounded)


def _with_unit(digits: str, unit: str) -> str:
    if unit in _SYMBOLS:
        return _SYMBOLS[unit] + digits
    unit = show_unit(unit)
    return f"{digits} {unit}" if unit.isascii() and unit else digits + unit
