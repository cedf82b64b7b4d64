"""One source's definitions. The same frozen values are a bundle's schema and a release's content."""

import re
from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Literal, TypeVar

from pydantic import BeforeValidator, Field, PlainSerializer

from metadata.frozen import Frozen
from metadata.language import current_language, language_of
from metrics.periods.calendar import Grain

Value = bool | int | float | str
Op = Literal["in", "not_in", "gt", "gte", "lt", "lte", "contains", "not_contains"]
StoredAs = Literal["yyyyMMdd", "yyyyMM", "yyyy-MM", "epoch_s", "epoch_ms"]

K = TypeVar("K")
V = TypeVar("V")
# A mapping that JSON holds as a list of pairs: an object would turn the key 1 into "1", and jsonb would reorder it.
Pairs = Annotated[
    dict[K, V],
    BeforeValidator(lambda given: dict(given) if _is_pairs(given) else given),
    PlainSerializer(lambda mapping: list(mapping.items()), when_used="json"),
]


def _is_pairs(given: object) -> bool:
    return isinstance(given, list) and all(
        isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], Value) for pair in given
    )


LANGUAGE_MARK = re.compile(r"^(zh|en)[:：] *", re.MULTILINE)


def label_among(names: Sequence[str], default: str) -> str:
    """The first name in the current language, or else the first in any."""
    language = current_language()
    return next((name for name in names if language_of(name) == language), names[0] if names else default)


def in_language(text: str) -> str:
    """The current language's part of a text whose parts start lines with `zh:` and `en:`. Other text stays whole."""
    before, *parts = LANGUAGE_MARK.split(text)
    versions = dict(zip(parts[::2], parts[1::2], strict=True))
    if before.strip() or not versions or 2 * len(versions) != len(parts):
        return text
    return versions.get(current_language(), "").strip() or "".join(versions.values()).strip()


class Named(Frozen):
    name: str = Field(min_length=1, max_length=200)
    names: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return label_among(self.names, self.name)


class Join(Frozen):
    """A many-to-one step: `columns` maps this dataset's columns to the key of `to`."""

    to: str
    columns: Pairs[str, str] = Field(min_length=1)
    as_of: str | None = None


class Partition(Frozen):
    """A column to prune on: a row's partition is at most so many days from its day in a time dimension."""

    column: str
    follows: str
    stored_as: StoredAs | None = None
    early_days: int = Field(0, ge=0, le=3660)
    late_days: int = Field(0, ge=0, le=3660)


class Dataset(Frozen):
    """A table in a role, with the rules that say which of its rows exist."""

    name: str = Field(min_length=1, max_length=200)
    table: str
    key: tuple[str, ...] = ()
    joins: tuple[Join, ...] = ()
    filter: str | None = None
    latest_by: str | None = None
    snapshot: str | None = None
    valid: tuple[str, str] | None = None
    lag_days: int | None = Field(None, ge=0, le=3660)
    partition: Partition | None = None


class Dimension(Named):
    dataset: str
    sql: str
    type: Literal["category", "time", "number"] = "category"
    values: Pairs[Value, tuple[str, ...]] = {}
    stored_as: StoredAs | None = None
    grain: Literal["month"] | None = None
    also: Pairs[str, str] = {}

    @property
    def is_monthly(self) -> bool:
        return self.grain == "month" or self.stored_as in ("yyyyMM", "yyyy-MM")


class Level(StrEnum):
    """In order of precedence."""

    COMPANY = "company_standard"
    DEPARTMENT = "department_standard"
    TEMPORARY = "temporary"


class Caliber(Named):
    """One way to compute a metric: an aggregate over a dataset, or a formula over other metrics."""

    level: Level
    definition: str = ""
    owner: str = ""
    department: str | None = None
    expires: date | None = None
    dataset: str | None = None
    aggregate: str | None = None
    filter: str | None = None
    time: str | None = None
    formula: str | None = None
    over_time: Literal["last"] | None = None
    whole_period: bool = False
    additive: bool = True
    to_date: Grain | None = None  # a running total from the start of this unit
    trailing_days: int | None = Field(None, ge=1, le=3660)  # a running total over this many days
    default_period: str | None = None  # a phrase, such as "last 30 days"


class Metric(Named):
    unit: str = ""
    better: Literal["higher", "lower"] | None = None  # what "best" and "worst" mean for it
    calibers: tuple[Caliber, ...] = Field(min_length=1)

    def caliber(self, name: str) -> Caliber | None:
        return next((caliber for caliber in self.calibers if caliber.name == name), None)

    def label_of(self, caliber: Caliber) -> str:
        """A caliber with no name of its own goes by the metric's."""
        return caliber.label if caliber.names else self.label


class Condition(Frozen):
    dimension: str
    op: Op
    values: tuple[Value, ...] = Field(min_length=1)


class Term(Frozen):
    """A glossary entry. With `where`, all of which must hold, it can filter and group."""

    names: tuple[str, ...] = Field(min_length=1)
    definition: str = ""
    where: tuple[Condition, ...] = ()

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def label(self) -> str:
        return label_among(self.names, self.name)


class NamedPeriod(Frozen):
    """A season or campaign that owners date anew each year."""

    names: tuple[str, ...] = Field(min_length=1)
    dates: Pairs[int, tuple[date, date]] = Field(min_length=1)


class Definitions(Frozen):
    source: str
    time_zone: str | None = None
    fiscal_year_start: int | None = Field(None, ge=1, le=12)
    datasets: tuple[Dataset, ...] = ()
    dimensions: tuple[Dimension, ...] = ()
    metrics: tuple[Metric, ...] = ()
    terms: tuple[Term, ...] = ()
    periods: tuple[NamedPeriod, ...] = ()

    def replacing(self, **changes: object) -> "Definitions":
        """Unlike `model_copy`, this does not carry over the look-up tables below."""
        return Definitions.model_validate({name: getattr(self, name) for name in Definitions.model_fields} | changes)

    @cached_property
    def dataset(self) -> dict[str, Dataset]:
        return {dataset.name: dataset for dataset in self.datasets}

    @cached_property
    def dimension(self) -> dict[str, Dimension]:
        return {dimension.name: dimension for dimension in self.dimensions}

    @cached_property
    def metric(self) -> dict[str, Metric]:
        return {metric.name: metric for metric in self.metrics}

    @cached_property
    def term(self) -> dict[str, Term]:
        return {term.name: term for term in self.terms}
