"""The typed request. Readers of language produce it, and the compiler turns it into SQL."""

from typing import Literal

from pydantic import Field

from metadata.frozen import Frozen
from metrics.definitions import Op, Value
from metrics.periods.calendar import Grain, Period

TIME = "@time"  # stands for the time bucket wherever groups are listed by name


class Measure(Frozen):
    """One figure to compute."""

    metric: str
    caliber: str | None = Field(None, description="Left out, the caliber is chosen by the rules of precedence.")
    daily_average: bool = False


class Filter(Frozen):
    """A condition on rows. With `in` a row passes if it has one of the values or meets one of the terms.

    `not_in` passes all other rows, so those with NULL too unless `blank` is set. The other operators take one value
    and no terms.
    """

    dimension: str | None = None
    op: Op = "in"
    values: tuple[Value, ...] = ()
    terms: tuple[str, ...] = Field((), description="Glossary terms, each by its first name.")
    blank: bool = Field(False, description="With `in` and `not_in`: NULL counts as one of the values.")


class Segment(Frozen):
    """One row of a result, for the facts that pass a filter. Segments may overlap."""

    label: str
    filter: Filter


class Comparison(Frozen):
    against: Literal["previous", "year", "period"]
    unit: Grain | None = Field(None, description="For `previous`: how far back. By default one bucket or period.")
    period: Period | None = Field(None, description="For `period`: the earlier one.")


class Share(Frozen):
    """Each figure as a part of a total that keeps the period and the request's filters."""

    part: tuple[Filter, ...] = Field((), description="Filters on the part alone, which the total drops.")
    within: tuple[str, ...] = Field((), description="Groups that the total keeps: dimensions, or `@time`.")


Aspect = Literal["value", "growth", "change", "share"]


class Threshold(Frozen):
    """A condition on the groups."""

    measure: int = Field(0, ge=0, description="A position in `measures`.")
    on: Aspect = "value"
    op: Literal["gt", "gte", "lt", "lte", "eq"]
    value: int | float


class Ranking(Frozen):
    measure: int = Field(0, ge=0, description="A position in `measures`.")
    on: Aspect = "value"
    descending: bool = True
    limit: int | None = Field(None, ge=1, description="Left out, the groups are only sorted.")
    within: tuple[str, ...] = Field((), description="Rank anew in each of these groups: dimensions, or `@time`.")


class MetricQuery(Frozen):
    shape: Literal["figures", "values", "details"] = Field(
        "figures",
        description="`values` lists the values of the `group_by` dimensions; `details` the rows behind one measure.",
    )
    measures: tuple[Measure, ...] = ()
    period: Period | None = None
    all_time: bool = Field(False, description="With no period: all time, even where the caliber has a default period.")
    grain: Grain | None = None
    group_by: tuple[str, ...] = ()
    segments: tuple[Segment, ...] = ()
    filters: tuple[Filter, ...] = Field((), description="All must hold.")
    thresholds: tuple[Threshold, ...] = ()
    comparison: Comparison | None = None
    share: Share | None = None
    ranking: Ranking | None = None
    calibers: dict[str, str] = Field({}, description="Calibers chosen earlier, by metric. They reach into formulas.")

    @property
    def leaves_groups_out(self) -> bool:
        return bool(self.thresholds or (self.ranking and self.ranking.limit))
