"""A column that tells the time: the day of each row, and bounds that the stored values can be compared with."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from functools import cache
from zoneinfo import ZoneInfo

from sqlglot import exp

from metadata.catalog import Kind
from metadata.existence import midnight_in_utc
from metrics.compiler import nodes
from metrics.compiler.engines import Forms
from metrics.compiler.expressions.fragments import Fragment
from metrics.definitions import StoredAs
from metrics.periods.calendar import DAY, Grain

_PATTERNS = {"yyyyMMdd": "%Y%m%d", "yyyyMM": "%Y%m", "yyyy-MM": "%Y-%m"}
_SECONDS_IN_A_DAY = 86_400
_YEARS_WITH_KNOWN_OFFSETS = range(1970, 2041)


@dataclass(frozen=True, slots=True, eq=False)
class Clock:
    sql: Fragment
    stored_as: StoredAs | None
    is_monthly: bool
    zone: ZoneInfo
    forms: Forms

    def day(self, stored: exp.Expr, start: date | None = None, end: date | None = None) -> exp.Expr:
        """The date of a stored value. Where it is known to lie between two days, the SQL may be shorter."""
        forms, kind = self.forms, self.sql.kind
        if self.stored_as in _PATTERNS:
            return self._day_of_digits(stored if kind is Kind.TEXT else nodes.cast(stored, exp.DType.TEXT))
        if self.stored_as:
            seconds = self._comparable(stored)
            if self.stored_as == "epoch_ms":
                seconds = _whole_seconds(seconds)
            return self._day_of_epoch(seconds, start, end)
        if kind is Kind.INSTANT and forms.from_instant:
            return forms.fill(forms.from_instant, x=stored, zone=nodes.text(self.zone.key))
        if kind is Kind.INSTANT and forms.to_epoch:
            return self._day_of_epoch(forms.fill(forms.to_epoch, x=stored), start, end)
        if kind is Kind.TEXT or forms.keeps_times_as_text:  # as it is written: an offset must not move it to UTC
            stored = exp.Substring(this=stored, start=nodes.number(1), length=nodes.number(10))
        return forms.fill(forms.from_date if kind is Kind.DATE else forms.from_datetime, x=stored)

    def between(self, start: date | None, end: date | None) -> list[exp.Expr]:
        """Half-open bounds on the stored value, which indexes and partitions can use."""
        tests = []
        if start:
            tests.append(nodes.compare(self._comparable(nodes.clone(self.sql.tree)), "gte", self._first_value(start)))
        if end:
            after = (Grain.MONTH.last_day(end) if self.is_monthly else end) + DAY
            tests.append(nodes.compare(self._comparable(nodes.clone(self.sql.tree)), "lt", self._first_value(after)))
        return tests

    def on(self, days: tuple[date, ...]) -> exp.Expr:
        if len(days) == 1:
            return nodes.all_of(self.between(days[0], days[0]))
        stored = nodes.clone(self.sql.tree)
        if self.stored_as in _PATTERNS:
            return nodes.among(self._comparable(stored), [self._first_value(day) for day in days])
        day = self.day(stored, min(days, default=None), max(days, default=None))
        unit = Grain.MONTH if self.is_monthly else Grain.DAY
        return nodes.among(bucket(day, unit, self.forms), [nodes.day(unit.first_day(day)) for day in days])

    def _comparable(self, stored: exp.Expr) -> exp.Expr:
        if self.stored_as in ("epoch_s", "epoch_ms") and not self.sql.kind.is_number:
            return nodes.cast(stored, exp.DType.BIGINT)
        if self.stored_as and self.sql.kind is Kind.OTHER:  # a SQLite column with no type may hold either
            return nodes.cast(stored, exp.DType.TEXT)
        if self.sql.kind is Kind.INSTANT and self.forms.to_epoch and not self.forms.midnight:
            return self.forms.fill(self.forms.to_epoch, x=stored)
        return stored

    def _first_value(self, day: date) -> exp.Expr:
        """The least value that the column can hold on that day."""
        if self.stored_as in _PATTERNS:
            written = day.strftime(_PATTERNS[self.stored_as])
            return nodes.number(int(written)) if self.sql.kind.is_number else nodes.text(written)
        if not self.stored_as and self.sql.kind is not Kind.INSTANT:
            return nodes.text(day.isoformat())
        moment = datetime.combine(day, time(), self.zone)
        seconds = int(moment.timestamp())
        if self.stored_as or not self.forms.midnight:
            return nodes.number(seconds * 1000 if self.stored_as == "epoch_ms" else seconds)
        return self.forms.fill(
            self.forms.midnight,
            moment=nodes.text(moment.isoformat(" ")),
            seconds=nodes.number(min(max(seconds, 0), 2**31 - 1)),  # the range of MySQL's TIMESTAMP
            utc=lambda: nodes.text(midnight_in_utc(day, self.zone)),
        )

    def _day_of_digits(self, digits: exp.Expr) -> exp.Expr:
        if self.stored_as == "yyyy-MM":
            return self.forms.fill(self.forms.from_datetime, x=_followed_by(digits, "-01"))
        if self.stored_as == "yyyyMM":
            digits = _followed_by(digits, "01")
        return self.forms.fill(self.forms.from_digits, x=digits)

    def _day_of_epoch(self, seconds: exp.Expr, start: date | None, end: date | None) -> exp.Expr:
        def shift() -> exp.Expr:
            first, *later = _offsets(self.zone, start, end)
            branches = [
                (nodes.compare(nodes.clone(seconds), "gte", nodes.number(since)), nodes.number(offset))
                for since, offset in reversed(later)
            ]
            return nodes.case(branches, nodes.number(first[1])) if later else nodes.number(first[1])

        return self.forms.fill(self.forms.from_epoch, x=seconds, zone=nodes.text(self.zone.key), shift=shift)


def bucket(day: exp.Expr, grain: Grain, forms: Forms) -> exp.Expr:
    return day if grain is Grain.DAY else forms.fill(getattr(forms, grain.value), x=day)


def _followed_by(text: exp.Expr, suffix: str) -> exp.Expr:
    return exp.DPipe(this=nodes.operand(text), expression=nodes.text(suffix))


def _whole_seconds(milliseconds: exp.Expr) -> exp.Expr:
    exact = exp.Div(this=nodes.cast(milliseconds, exp.DType.DOUBLE), expression=nodes.number(1000))
    return nodes.cast(exp.Floor(this=exact), exp.DType.BIGINT)


def _offsets(zone: ZoneInfo, start: date | None, end: date | None) -> list[tuple[int, int]]:
    """(since, seconds east of UTC) for each stretch of time between two days."""
    known = _YEARS_WITH_KNOWN_OFFSETS
    first = max((start - DAY).year if start else known[0], known[0])
    last = min((end + DAY).year if end else known[-1], known[-1])
    opening = int(datetime(first, 1, 1, tzinfo=UTC).timestamp())
    changes = [change for year in range(first, last + 1) for change in _changes(zone, year)]
    return [(opening, _offset(zone, opening)), *changes]


@cache
def _changes(zone: ZoneInfo, year: int) -> tuple[tuple[int, int], ...]:
    first, last = (int(datetime(edge, 1, 1, tzinfo=UTC).timestamp()) for edge in (year, year + 1))
    changes = []
    for day in range(first, last, _SECONDS_IN_A_DAY):
        if _offset(zone, day) != (after := _offset(zone, day + _SECONDS_IN_A_DAY)):
            minutes = range(day, day + _SECONDS_IN_A_DAY + 1, 60)
            changes.append((next(moment for moment in minutes if _offset(zone, moment) == after), after))
    return tuple(changes)


def _offset(zone: ZoneInfo, moment: int) -> int:
    offset = datetime.fromtimestamp(moment, zone).utcoffset()
    return int(offset.total_seconds()) if offset else 0
