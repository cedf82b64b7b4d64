"""A column together with a sample of its values: what it is called, and whether it tells the time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from sqlglot import exp
from sqlglot.dialects import Dialect

from metadata.catalog import Column, Engine, Kind
from metrics.definitions import StoredAs
from metrics.drafting import comments
from metrics.drafting.words import Hint, words_of

_YEAR, _MONTH, _DAY = r"(?:19|2\d|99)\d\d", "(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
# With a zone after it, the first ten characters need not be the source's day.
_ISO = re.compile(rf"{_YEAR}-{_MONTH}-{_DAY}(?:[ T]\d\d:\d\d[\d:.]*)?")
_ENCODINGS: dict[StoredAs, re.Pattern[str]] = {
    "yyyyMMdd": re.compile(_YEAR + _MONTH + _DAY),
    "yyyy-MM": re.compile(f"{_YEAR}-{_MONTH}"),
    "yyyyMM": re.compile(_YEAR + _MONTH),
    "epoch_s": re.compile(r"[6-9]\d{8}|1\d{9}"),
    "epoch_ms": re.compile(r"[6-9]\d{11}|1\d{12}"),
}
_FIGURES = (Hint.AMOUNT, Hint.QUANTITY, Hint.CHARGE, Hint.BALANCE, Hint.RATE, Hint.SPAN, Hint.PEOPLE)
FEW_CODES = 12


@dataclass(frozen=True, eq=False)
class Field:
    column: Column
    values: Sequence[object]
    engine: Engine

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def words(self) -> str:
        return words_of(self.name)

    @cached_property
    def names(self) -> list[str]:
        """From its comment, and then from its own name."""
        said = [*comments.labels(self.column.comment), self.words]
        return list(dict.fromkeys(map(comments.without_unit, said)))

    def suggests(self, hint: Hint) -> bool:
        return any(map(hint.fits, (self.words, *self.names)))

    @cached_property
    def reference(self) -> exp.Column:
        """Quoted only where it has to be, since owners read and edit the SQL."""
        keywords = Dialect.get_or_raise(self.engine.dialect).tokenizer_class.KEYWORDS
        is_plain = re.fullmatch(r"[a-z_一-鿿][a-z\d_一-鿿]*", self.name) and self.name.upper() not in keywords
        return exp.column(self.name, quoted=not is_plain)

    @property
    def sql(self) -> str:
        return self.reference.sql(self.engine.dialect)

    @cached_property
    def present(self) -> set[object]:
        return {value for value in self.values if value is not None}

    @cached_property
    def numbers(self) -> list[float]:
        return [float(value) for value in self.present if isinstance(value, int | float | Decimal)]

    @cached_property
    def stored_as(self) -> StoredAs | None:
        if self.column.kind not in (Kind.INTEGER, Kind.TEXT):
            return None
        found = next((form for form, pattern in _ENCODINGS.items() if self._all_match(pattern)), None)
        # Serial numbers and amounts can look like any of these, though hardly all like days.
        could_be_unnamed = found in ("yyyyMMdd", "yyyy-MM") and not any(map(self.suggests, (Hint.ID, Hint.AMOUNT)))
        return found if could_be_unnamed or self.suggests(Hint.TIME) else None

    @cached_property
    def is_time(self) -> bool:
        if self.column.kind is Kind.TEXT and self._all_match(_ISO):
            return True
        # SQLite lets a DATE column hold any spelling.
        is_sound = all(_ISO.match(value) for value in self.present if isinstance(value, str)) and not self.numbers
        return (self.column.kind.is_time and is_sound) or bool(self.stored_as)

    @cached_property
    def is_monthly(self) -> bool:
        if self.stored_as in ("yyyyMM", "yyyy-MM"):
            return True
        are_firsts = all(str(value).replace("-", "")[6:8] == "01" for value in self.present)
        return self.is_time and are_firsts and (self.suggests(Hint.MONTH) or len(self.present) >= 6)

    @cached_property
    def is_id(self) -> bool:
        # An `order_num` may be the order's number or a number of orders. Its comment can say which.
        is_tally = self.words.endswith("number") and self.names[0].endswith(("数", "数量", "quantity", "count"))
        return self.suggests(Hint.ID) and not (self.is_time or is_tally or self.words.startswith("number of"))

    @cached_property
    def value_names(self) -> dict[str, str]:
        """From the comment, unless none of its codes is in the data."""
        names = comments.value_names(self.column.comment)
        return names if not self.present or names.keys() & set(map(str, self.present)) else {}

    @cached_property
    def is_category(self) -> bool:
        kind = self.column.kind
        if self.is_time or kind is not Kind.INTEGER:
            return not self.is_time and kind in (Kind.TEXT, Kind.BOOLEAN)
        if self.value_names or (self.suggests(Hint.SURELY_CLASS) and not self.words.startswith("number of")):
            return True
        if any(map(self.suggests, _FIGURES)):
            return False
        has_few = len(self.present) <= FEW_CODES and len(self.values) > 2 * len(self.present)
        return self.suggests(Hint.CLASS) or (has_few and not self.words.endswith("s"))

    def _all_match(self, pattern: re.Pattern[str]) -> bool:
        return bool(self.present) and all(pattern.fullmatch(str(value)) for value in self.present)
