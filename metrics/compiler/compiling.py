"""The compiler's steps, in order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from sqlglot import exp

from metadata.catalog import Kind
from metadata.language import gettext as _
from metadata.language import listed
from metadata.problems import Code, Problem, refuse
from metrics.compiler.admitting.admission import admit
from metrics.compiler.admitting.validation import validate
from metrics.compiler.admitting.visibility import Visibility
from metrics.compiler.calculations import Calculations, Leaf
from metrics.compiler.context import Context, Rows
from metrics.compiler.days.defaults import with_default_period
from metrics.compiler.days.history import History, as_date
from metrics.compiler.days.timing import Timer, Timing
from metrics.compiler.model import SemanticModel
from metrics.compiler.plan import Plan
from metrics.compiler.planning import plan_figures
from metrics.compiler.sql.facts import FactQuery
from metrics.compiler.sql.listings import list_details, list_values
from metrics.compiler.sql.results import select_figures, select_lapsed
from metrics.compiler.sql.scans import Statement
from metrics.figures import Choice, Output
from metrics.periods.calendar import Period
from metrics.query import MetricQuery


@dataclass(frozen=True, slots=True)
class Probe:
    """A query to run first, as the asker. If it finds a row, the request is refused."""

    query: exp.Select
    problem: Problem


@dataclass(frozen=True, slots=True)
class Compiled:
    request: MetricQuery  # with any default period filled in
    query: exp.Select
    columns: tuple[Output, ...]
    probes: tuple[Probe, ...]
    lapsed: exp.Select | None  # lists the groups that a search for falls leaves out
    datasets: frozenset[str]
    choices: tuple[Choice, ...]
    period: Period | None
    previous_period: Period | None
    data_through: date | None
    clocks: frozenset[tuple[str, str]]  # (dataset, time dimension) for each whose last day was not looked up
    notes: tuple[str, ...]

    def rows(self, found: Rows) -> tuple[tuple[Any, ...], ...]:
        return tuple(self.each_row(found))

    def each_row(self, found: Iterable[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
        """The engine's rows, with the same Python types on every engine and without the ranking's own column."""
        kinds = [column.kind for column in self.columns]
        return (tuple(map(_typed, row, kinds)) for row in found)

    def is_tied_at_cut(self, found: Rows) -> bool:
        limit = self.request.ranking and self.request.ranking.limit
        return bool(limit and any(row[-1] > limit for row in found))


def compile_request(request: MetricQuery, model: SemanticModel, context: Context) -> Compiled:
    validate(request)
    calculations = Calculations(request, model, context.asker, context.today)
    request, notes = with_default_period(request, calculations.choices, model, context.today)
    visibility = Visibility(model, context.policy)
    admit(request, calculations.leaves, model, visibility)  # before any look-up tells a date to who may not know it
    calculations.count_shortfalls(visibility.limits_rows)
    history = History(model, context)
    timings = {leaf: Timer(leaf, request, history, context.today).timing() for leaf in calculations.leaves}
    statement, probes, lapsed = Statement(model, context.today), tuple[Probe, ...](), None
    if request.shape == "figures":
        plan = plan_figures(request, calculations, timings, model)
        query, columns, probes = select_figures(plan, statement), plan.outputs, tuple(_probes(plan, statement))
        lapsed = _lapsed(plan, Statement(model, context.today)) if request.comparison else None
    else:
        query, columns = _listing(request, timings, statement, visibility)
    # A target's whole year must not stretch the days that are shown for the sales beside it.
    to_date = {leaf: timing for leaf, timing in timings.items() if not leaf.choice.caliber.whole_period}
    shown = (to_date or timings).values()
    earlier = request.comparison.period if request.comparison else None
    clocks = {(leaf.dataset, time) for leaf in to_date if (time := leaf.choice.caliber.time)}
    return Compiled(
        request,
        statement.finish(query),
        columns,
        probes,
        lapsed,
        frozenset(statement.datasets),
        calculations.choices,
        _spanning((timing.shown for timing in shown), request.period),
        _spanning((timing.shown_previous for timing in shown), earlier),
        min(filter(None, (timing.data_through for timing in shown)), default=None),
        frozenset((history.holder(*clock), clock[1]) for clock in clocks if not history.knows_last_day(*clock)),
        tuple(dict.fromkeys([*notes, *_notes(timings, bool(to_date))])),
    )


def _listing(
    request: MetricQuery, timings: Mapping[Leaf, Timing], statement: Statement, visibility: Visibility
) -> tuple[exp.Select, tuple[Output, ...]]:
    if len({(leaf.dataset, leaf.filter, leaf.clock, timing.current) for leaf, timing in timings.items()}) > 1:
        message = _("This figure is worked out from several sets of rows.")
        suggestion = _("Ask for the rows behind one of: {metrics}.")
        raise refuse(Code.UNANSWERABLE, message, suggestion.format(metrics=listed(leaf.label for leaf in timings)))
    behind = next(((leaf, timing.current) for leaf, timing in timings.items()), None)
    if request.shape == "details" and behind:
        return list_details(request, *behind, statement, visibility)
    return list_values(request, behind, statement, visibility)


def _lapsed(plan: Plan, statement: Statement) -> exp.Select | None:
    query = select_lapsed(plan, statement)
    return statement.finish(query) if query else None


def _probes(plan: Plan, main: Statement) -> Iterator[Probe]:
    """Whether each figure of a caliber that is not additive is one stored row, only the data can tell."""
    for grouping in filter(None, (plan.parts, plan.totals)):
        facts = {cells[0].fact: leaf for (leaf, _side), cells in grouping.cells.items() if cells[0].fact.one_row_each}
        for fact, leaf in facts.items():
            message = _("The stored figures of {metric} cannot be added up, and this answer would add several.")
            problem = Problem(Code.UNANSWERABLE, message.format(metric=leaf.label), _("Ask at a finer level."))
            for segment in grouping.segments or (None,):
                statement = Statement(main.model, main.today)
                query = FactQuery(statement, grouping, fact, segment, plan.request.grain).crowded()
                yield Probe(statement.finish(query), problem)


def _notes(timings: Mapping[Leaf, Timing], has_figures_to_date: bool) -> Iterator[str]:
    differ = len({timing.shown for timing in timings.values()}) > 1
    for leaf, timing in timings.items():
        yield from timing.notes
        if differ and has_figures_to_date and leaf.choice.caliber.whole_period and timing.shown:
            message = _("{metric} is for the whole period, {start} to {end}.")
            yield message.format(metric=leaf.label, start=timing.shown[0], end=timing.shown[1])


def _spanning(spans: Iterable[tuple[date, date] | None], asked: Period | None) -> Period | None:
    known = list(filter(None, spans))
    if not known:
        return None
    start, end = min(span[0] for span in known), max(span[1] for span in known)
    if asked and asked.start == start:
        return asked.model_copy(update={"end": end})
    return Period.model_construct(start=start, end=end)


def _typed(cell: Any, kind: Kind) -> Any:
    if kind is Kind.DATE and cell is not None and type(cell) is not date:
        with suppress(ValueError):
            return as_date(cell)
    if kind is Kind.INTEGER and isinstance(cell, Decimal) and cell == cell.to_integral_value():
        return int(cell)
    return cell
