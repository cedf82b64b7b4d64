"""What the page may ask to change. Each edit is applied to the stored request, never to one that the page sends."""

from datetime import date
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from agents.amending.drilling import narrowed
from agents.amending.parts import breakdowns, changed, item, lifting, replacing, without
from agents.amending.shown import Shown, no_such_part
from agents.answers import TurnId
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.compiler.days.defaults import read_default_period
from metrics.definitions import Value
from metrics.periods.calendar import EARLIEST, Grain, Period
from metrics.query import Comparison, Filter, MetricQuery, Ranking
from metrics.querying import model_of
from metrics.wording import ConstraintKind


def common_periods() -> dict[str, str]:
    """Their labels, by the phrase that the period grammar reads."""
    return {
        "yesterday": _("Yesterday"),
        "last 7 days": _("Last 7 days"),
        "last 30 days": _("Last 30 days"),
        "last week": _("Last week"),
        "this month": _("This month"),
        "last month": _("Last month"),
        "this quarter": _("This quarter"),
        "last quarter": _("Last quarter"),
        "this year": _("This year"),
        "last year": _("Last year"),
    }


class Remove(Frozen):
    do: Literal["remove"] = "remove"
    kind: ConstraintKind
    at: int = 0  # among the chips of its kind

    def apply(self, shown: Shown) -> MetricQuery:
        return without(shown.request, self.kind, self.at)


class UseCaliber(Frozen):
    do: Literal["caliber"] = "caliber"
    at: int  # the measure, which is `metric` or has it in its formula
    metric: str
    caliber: str

    def apply(self, shown: Shown) -> MetricQuery:
        request, measure = shown.request, item(shown.request.measures, self.at)
        if all(each.caliber.name != self.caliber for each in shown.calibers.get(self.metric, ())):
            raise no_such_part()
        if measure.metric == self.metric:
            measure = measure.but(caliber=self.caliber)
        measures = replacing(request.measures, self.at, measure)
        return changed(request, measures=measures, calibers=request.calibers | self.lasting(request))

    def lasting(self, request: MetricQuery) -> dict[str, str]:
        """It holds for later questions too, unless the metric's calibers are being set side by side."""
        is_alone = sum(measure.metric == self.metric for measure in request.measures) < 2
        return {self.metric: self.caliber} if is_alone else {}


class UsePeriod(Frozen):
    do: Literal["period"] = "period"
    words: str

    def apply(self, shown: Shown) -> MetricQuery:
        if self.words not in common_periods():
            raise no_such_part()
        view = shown.view
        return _during(shown, read_default_period(self.words, model_of(view.definitions, view.source), view.today))


class UseDays(Frozen):
    do: Literal["days"] = "days"
    start: date = Field(ge=EARLIEST)
    end: date = Field(le=date(2999, 12, 31))

    def apply(self, shown: Shown) -> MetricQuery:
        if self.end < self.start:
            raise refuse(Code.INVALID, _("The last day is before the first."))
        return _during(shown, Period(start=self.start, end=self.end))


class UseValues(Frozen):
    model_config = ConfigDict(allow_inf_nan=False)

    do: Literal["values"] = "values"
    at: int | None = None  # the filter to replace
    dimension: str
    values: tuple[Value | None, ...] = Field((), max_length=1000)
    excludes: bool = False

    def apply(self, shown: Shown) -> MetricQuery:
        test = Filter(
            dimension=self.dimension,
            op="not_in" if self.excludes else "in",
            values=tuple(value for value in self.values if value is not None),
            blank=None in self.values,
        )
        return changed(shown.request, filters=replacing(shown.request.filters, self.at, *[test] * bool(self.values)))


class Split(Frozen):
    do: Literal["split"] = "split"
    at: int | None = None  # the breakdown to replace
    dimension: str | None = None
    grain: Grain | None = None

    def apply(self, shown: Shown) -> MetricQuery:
        return self.of(shown.request)

    def of(self, request: MetricQuery) -> MetricQuery:
        fields = {} if self.at is None else lifting(request, self.at)
        if self.dimension:
            fields["group_by"] = (*fields.get("group_by", request.group_by), self.dimension)
        if self.grain:
            fields["grain"] = self.grain
        return changed(request, **fields)


class Rank(Frozen):
    do: Literal["rank"] = "rank"
    limit: int | None = Field(None, ge=1, le=500)
    descending: bool = True

    def apply(self, shown: Shown) -> MetricQuery:
        if not breakdowns(shown.request):
            raise no_such_part()
        ranking = shown.request.ranking or Ranking()
        return changed(shown.request, ranking=ranking.model_copy(update=self.model_dump(exclude={"do"})))


class Compare(Frozen):
    do: Literal["compare"] = "compare"
    against: Literal["previous", "year"]

    def apply(self, shown: Shown) -> MetricQuery:
        return changed(shown.request, comparison=Comparison(against=self.against))


class Drill(Frozen):
    do: Literal["drill"] = "drill"
    row: int
    split: Split = Split()

    def apply(self, shown: Shown) -> MetricQuery:
        return self.split.of(narrowed(shown, self.row))


Edit = Remove | UseCaliber | UsePeriod | UseDays | UseValues | Split | Rank | Compare | Drill


class Amendment(Frozen):
    """The one field that the page sends."""

    turn: TurnId
    edit: Annotated[Edit, Field(discriminator="do")]


def _during(shown: Shown, period: Period) -> MetricQuery:
    """A comparison with the previous period follows the new one: a step of one month would not suit a year."""
    comparison = shown.request.comparison
    if comparison and comparison.unit and not shown.request.grain:
        comparison = Comparison(against="previous")
    return changed(shown.request, period=period, all_time=False, comparison=comparison)
