"""The part of a question that the reader understood, joined to what the conversation has in force."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.dispatching.recognition import Recognition
from agents.exploring.state import Task
from agents.planning.settling import settled
from metadata.language import gettext as _
from metrics.compiler.days.windows import Offset
from metrics.periods.calendar import EARLIEST, Grain, Period
from metrics.periods.spans import PeriodSpan
from metrics.query import Comparison, Filter, Measure, MetricQuery
from metrics.reading.atoms import key_of
from metrics.reading.context import ReadingContext
from metrics.reading.outcomes import Alternative


@dataclass(frozen=True, slots=True)
class Settled:
    request: MetricQuery  # with a filter for each value, and the first of the periods
    periods: tuple[Period, ...]
    nouns: frozenset[str]  # metrics whose name, as it was used, may only mean the rows that they count
    has_unread: bool


def settle(task: Task, reading: ReadingContext) -> Settled:
    said, last = settled(task.recognition, reading), task.earlier.in_force if task.earlier else MetricQuery()
    named = {each.words: each.meanings[0] for each in said.measures}
    measures = tuple(dict.fromkeys([*(last.measures if said.cued("also") or not named else ()), *named.values()]))
    groups = [group for group in said.groups if group.how == "each" or (group.how == "which" and not group.head)]
    splits = [_nearest(g.dimensions, g.dimensions[0], measures, reading) for g in groups if not g.grain]
    keeps_splits = not (groups and said.cued("instead")) and not said.cued("remove", "total")
    periods = _periods([each.reading for each in said.periods]) if said.periods else tuple(filter(None, [last.period]))
    request = MetricQuery(
        measures=measures,
        period=periods[0] if periods else None,
        grain=next((group.grain for group in groups if group.grain), last.grain if keeps_splits else None),
        group_by=tuple(dict.fromkeys([*(last.group_by if keeps_splits else ()), *splits])),
        filters=_filters(said, last, measures, reading),
        comparison=_comparison(said) if periods else None,
        calibers=task.chosen | last.calibers,
    )
    nouns = frozenset(measure.metric for words, measure in named.items() if _may_be_a_noun(words, said, reading))
    return Settled(request, periods, nouns, bool(said.unread))


def _may_be_a_noun(words: str, said: Recognition, reading: ReadingContext) -> bool:
    is_counted = any(f"{cue.words} {words}" in said.text for cue in said.cued("many", "how_many", "total", "extreme"))
    return "noun" in reading.lexicon.senses(key_of(words)) and not is_counted


def _filters(
    said: Recognition, last: MetricQuery, measures: Sequence[Measure], reading: ReadingContext
) -> tuple[Filter, ...]:
    new = []
    for value in said.values:
        by_dimension = {min(reading.about(meaning)): meaning for meaning in value.meanings}
        meaning = by_dimension[_nearest(list(by_dimension), value.words, measures, reading)]
        new.append(meaning.but(op="not_in") if value.excluded else meaning)
    replaced = {
        name for each in new if each.op == "in" and not said.cued("also", "versus") for name in reading.about(each)
    }
    replaced |= {name for each in said.dimensions if said.cued("remove") for name in each.meanings}
    earlier = (*last.filters, *(segment.filter for segment in last.segments))
    return tuple(dict.fromkeys([*(each for each in earlier if not reading.about(each) & replaced), *new]))


def _nearest(dimensions: Sequence[str], words: str, measures: Sequence[Measure], reading: ReadingContext) -> str:
    nearest = reading.reach.nearest(dimensions, [(measure.metric, measure.caliber) for measure in measures])
    prompt = _("“{words}” can be read in more than one way. Which do you mean?").format(words=words)
    return reading.decide(f"name:{words}", prompt, [Alternative.of(reading.definitions.dimension[n]) for n in nearest])


def _periods(spans: Sequence[PeriodSpan]) -> tuple[Period, ...]:
    base = next((span.period for span in spans if span.period and not span.relative), None)
    periods = []
    for span in spans:
        if span.relative and base and (unit := span.relative.unit or base.unit):
            offset = Offset.of(span.relative.count * (1 if span.relative.unit else base.units), unit)
            periods.append(Period(start=offset.back(base.start), end=offset.back(base.end, to_month_end=True)))
        elif span.period:
            periods.append(Period(start=EARLIEST, end=span.period.end) if span.open_start else span.period)
    return tuple(dict.fromkeys(periods))


def _comparison(said: Recognition) -> Comparison | None:
    match next((cue.kinds["compare"] for cue in said.cued("compare")), None):
        case None:
            return None
        case "year":
            return Comparison(against="year")
        case unit:
            return Comparison(against="previous", unit=None if unit == "previous" else Grain(unit))
