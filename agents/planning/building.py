"""From a model's plan to the typed request: names are resolved, and dates and calibers come from the reader."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from agents.dispatching.recognition import Recognition
from agents.planning.form import TERM, Plan, Where, unfaithful
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.definitions import Dimension, Value
from metrics.periods.arithmetic import holds
from metrics.periods.calendar import Grain, Period
from metrics.periods.phrases.base import ambiguous
from metrics.periods.reading import PeriodSpan, find_periods
from metrics.query import TIME, Comparison, Filter, Measure, MetricQuery, Ranking, Share, Threshold
from metrics.reading.atoms import key_of
from metrics.reading.composing.amending import lies_in
from metrics.reading.composing.comparisons import one_back
from metrics.reading.context import ReadingContext
from metrics.reading.cover import period_context
from metrics.reading.lexicon import unknown_value
from metrics.text import normalise

LookUp = Callable[[str, Value], list[Value]]  # the stored values of a dimension that a candidate stands for
_GRAINS = {grain.value: grain for grain in Grain}


@dataclass(frozen=True)
class Builder:
    recognition: Recognition
    context: ReadingContext
    look_up: LookUp

    def build(self, plan: Plan, last: MetricQuery) -> MetricQuery:
        """A follow-up's plan holds only what changes, so the model cannot forget what `last` had."""
        measures = tuple(self._measure(name, plan.daily_average) for name in dict.fromkeys(plan.metrics))
        adds = bool(self.recognition.cued("also"))
        measures = tuple(dict.fromkeys((*last.measures, *measures))) if adds else measures or last.measures
        if not measures:
            raise unfaithful("`metrics` is empty.")
        groups = [self._named("dimension", name) for name in plan.by if name not in _GRAINS]
        kept = last if not (plan.by and self.recognition.cued("instead", "instead_of")) else MetricQuery()
        on_metrics = [where for where in plan.where if where.on in (measure.metric for measure in measures)]
        filters = [self._filter(where) for where in plan.where if where not in on_metrics]
        grain = next((_GRAINS[name] for name in plan.by if name in _GRAINS), kept.grain)
        changes = {
            "measures": measures,
            "grain": grain,
            "group_by": tuple(dict.fromkeys((*kept.group_by, *groups))),
            "filters": (*self._still_in_force(last, filters), *filters),
            "thresholds": tuple(_threshold(where, measures) for where in on_metrics) or last.thresholds,
            "ranking": _ranking(plan) or last.ranking,
            "comparison": self._comparison(plan.compare) if plan.compare else last.comparison,
        }
        request = last.model_copy(update=changes | self._days(plan, measures, grain, last.period))
        return self._with_share(request, plan.share) if plan.share else request

    def _named(self, kind: str, name: str) -> str:
        found = {getattr(each, "metric", each) for each in self._senses(name).get(kind, ())}
        if name not in found and len(found) != 1:
            raise unfaithful(f"No {kind} is named {name!r}.")
        return name if name in found else str(found.pop())

    def _senses(self, words: Value) -> dict[str, tuple[object, ...]]:
        return self.context.lexicon.senses(key) if (key := key_of(str(words))) else {}

    def _measure(self, name: str, daily_average: bool) -> Measure:
        metric = self._named("measure", name)
        named = {m.caliber for said in self.recognition.measures for m in said.meanings if m.metric == metric}
        if len(named) > 1:
            raise unfaithful(f"The question names several calibers of {metric}.")
        return Measure(metric=metric, caliber=next(iter(named), None), daily_average=daily_average)

    def _filter(self, where: Where) -> Filter:
        if where.on == TERM:
            terms = tuple(self._named("term", str(name)) for name in where.values)
            if not all(self.context.definitions.term[name].where for name in terms):
                raise unfaithful("That term cannot be used as a filter.")
            return Filter(op=where.op, terms=terms)
        dimension = self.context.definitions.dimension[self._named("dimension", where.on)]
        if dimension.type == "time" or (dimension.type == "category" and where.op not in ("in", "not_in")):
            stated = Filter(dimension=dimension.name, op=where.op, values=where.values)
            if not any(stated in said.meanings for said in self.recognition.values):
                raise unfaithful(f"{dimension.name} cannot be filtered in this way. Dates go in `period`.")
            return stated
        values = (found for value in where.values for found in self._stored(dimension, value))
        return Filter(dimension=dimension.name, op=where.op, values=tuple(dict.fromkeys(values)))

    def _stored(self, dimension: Dimension, value: Value) -> list[Value]:
        if dimension.type == "number":
            return [value]
        stored = self.context.lexicon.stored_under(dimension.name, value, self.context.may_see)
        if found := stored or self.look_up(dimension.name, value):
            return found
        raise unknown_value(dimension, value)

    def _still_in_force(self, last: MetricQuery, new: list[Filter]) -> Iterator[Filter]:
        """An exclusion narrows what was there. Any other filter replaces those on its dimension."""
        replaced = {name for each in new if each.op != "not_in" for name in self.context.about(each)}
        for condition in last.filters:
            if replaced.isdisjoint(self.context.about(condition)):
                yield condition
            elif self.recognition.cued("among"):
                rivals = [each for each in new if self.context.about(each) & self.context.about(condition)]
                inside = {lies_in(each, condition, self.context.definitions) for each in rivals}
                if False in inside:
                    raise unfaithful("That value is no part of the earlier figure.")
                if None in inside:
                    yield condition
            elif self.recognition.cued("also", "versus"):
                raise unfaithful("A value cannot be added to an earlier filter in this form.")

    def _span(self, words: str) -> PeriodSpan:
        for said in self.recognition.periods:
            if key_of(said.words) == key_of(words):
                return said.reading
        last = self.context.last
        calendar = period_context(self.context.definitions, self.context.today, last.period if last else None)
        text = normalise(words)
        spans = find_periods(text, calendar)
        if len(spans) != 1 or spans[0].problem or key_of(text[spans[0].start : spans[0].end]) != key_of(text):
            raise unfaithful(f"{words!r} is not one plain period.")
        return spans[0]

    def _days(
        self, plan: Plan, measures: tuple[Measure, ...], grain: Grain | None, previous: Period | None
    ) -> dict[str, object]:
        own = [said.words for said in self.recognition.periods if key_of(said.words) != key_of(plan.compare or "")]
        if not (words := plan.period or (own[0] if len(own) == 1 else None)):
            return {}
        span = self._span(words)
        calibers = [found for each in measures for found in self.context.reach.aggregates(each.metric, each.caliber)]
        period = span.days
        if previous and (kept := span.ending(previous)) and (grain or not all(each.over_time for each in calibers)):
            if kept.end >= previous.whole_end or self.recognition.cued("cumulative"):
                raise ambiguous(words, kept, span.days or kept)
            period = kept
        if previous and period and self.recognition.cued("among") and not holds(previous, period):
            raise unfaithful(f"{words!r} is no part of the earlier period.")
        if span.is_point and not span.open_start and any(each.time and not each.over_time for each in calibers):
            raise unfaithful(f"{words!r} is a moment, and this metric is counted over a period.")
        if period and period.start > self.context.today and not all(each.whole_period for each in calibers):
            raise refuse(Code.UNANSWERABLE, _("That period has not begun, and I make no forecasts."))
        return {"period": period, "all_time": span.all_time}

    def _comparison(self, words: str) -> Comparison:
        if words in ("previous", "year"):
            units = [_GRAINS.get(cue.kinds["compare"]) for cue in self.recognition.cued("compare")]
            return one_back(Grain.YEAR if words == "year" else next(iter(units), None))
        span = self._span(words)
        if span.relative and span.relative.count == 1:
            return one_back(span.relative.unit)
        if span.relative or span.period is None:
            raise unfaithful(f"Nothing can be compared with {words!r}.")
        return Comparison(against="period", period=span.period)

    def _with_share(self, request: MetricQuery, of: str) -> MetricQuery:
        name = None if of == TERM else self._named("dimension", of)
        if request.group_by == (name,) and not request.grain:
            return request.but(share=Share())
        part = tuple(each for each in request.filters if each.dimension == name)
        if not part or name in request.group_by:
            raise unfaithful("`share` must name the only breakdown, or the dimension of a filter.")
        rest = tuple(each for each in request.filters if each not in part)
        within = (*request.group_by, *[TIME] * bool(request.grain))
        return request.but(filters=rest, share=Share(part=part, within=within))


def _ranking(plan: Plan) -> Ranking | None:
    if plan.limit is not None and (plan.limit < 1 or not plan.order):
        raise unfaithful("`limit` must be positive, and needs `order`.")
    return Ranking(descending=plan.order == "desc", limit=plan.limit) if plan.order else None


def _threshold(where: Where, measures: tuple[Measure, ...]) -> Threshold:
    position = [measure.metric for measure in measures].index(where.on)
    match where.op, where.values:
        case (("gt" | "gte" | "lt" | "lte") as op, (int() | float() as value,)):
            return Threshold(measure=position, op=op, value=value)
    raise unfaithful("A condition on a metric takes gt, gte, lt or lte, and one number.")
