"""The days that each total is read from, as conditions that the model can copy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from agents.exploring.expectations import Demand, Member, Total
from agents.exploring.layout import Layout
from agents.exploring.reading.flow import stored
from agents.exploring.settling import Settled
from metadata.catalog import Column, Kind, Table
from metrics.compiler import nodes
from metrics.compiler.calculations import Leaf
from metrics.compiler.context import Context
from metrics.compiler.days.comparisons import earlier_window
from metrics.compiler.days.history import History
from metrics.compiler.days.timing import Timer
from metrics.compiler.days.windows import Window
from metrics.compiler.expressions.clocks import Clock
from metrics.compiler.expressions.fragments import Fragment
from metrics.periods.calendar import EARLIEST, Period


@dataclass(frozen=True, slots=True)
class Dated:
    demands: tuple[Demand, ...]
    periods: tuple[Period, ...]
    notes: tuple[str, ...]


def date_totals(settled: Settled, totals: Mapping[Leaf, Sequence[Total]], layout: Layout, context: Context) -> Dated:
    request, history = settled.request, History(layout.model, context)
    windows = [Window(period.start, period.end) for period in settled.periods]
    if request.comparison and request.period:
        windows.append(earlier_window(request.comparison, request.period, request.period.end, request.grain))
    demands = [Demand(tuple(Member(_words(window), (), window) for window in windows))] if windows else []
    shown = [window.span for window in windows]
    notes: list[str] = []
    for leaf, own in totals.items():
        if leaf.clock is None and windows and settled.has_unread:
            # "Members who bought last month": the days belong to whatever the unread words turn out to mean.
            demands += (Demand(demands[0].members, total) for total in own)
            continue
        asked = [request, *(request.but(period=p, comparison=None) for p in settled.periods[1:])]
        timings = [Timer(leaf, each, history, context.today).timing() for each in asked]
        notes += (note for timing in timings for note in timing.notes)
        if leaf is next(iter(totals)):
            shown = [days for timing in timings for days in (timing.shown, timing.shown_previous) if days]
        read = (window for timing in timings for window in (timing.current, timing.previous) if window)
        members = tuple(
            Member(_words(window), (layout.over_tables(_within(leaf.clock, window), leaf.dataset),), window)
            for window in read
            if leaf.clock and (window.end or window.closing_days)
        )
        demands += (Demand(members, total) for total in own if members)
    return Dated(
        tuple(demands), tuple(Period(start=start, end=end) for start, end in shown), tuple(dict.fromkeys(notes))
    )


def ways_to_hold(window: Window, table: Table, column: Column, layout: Layout) -> Iterator[exp.Expr]:
    """The conditions that would hold this column to these days, if it can tell the time at all."""
    model = layout.model
    declared = [
        model.clock(dimension.dataset, dimension.name)
        for dataset in layout.datasets[table.full_name]
        for dimension in model.definitions.dimensions
        if dimension.type == "time" and dimension.dataset == dataset.name and table.column(dimension.sql) is column
    ]
    own = Fragment(nodes.column(None, column.name), (), column.kind)
    if declared or column.kind.is_time:
        clocks = declared[:1] or [model.clock_of(own, None)]
    else:
        clocks = [model.clock_of(own, None), model.clock_of(own, "yyyyMMdd")] if column.kind is Kind.TEXT else []
    for clock in clocks:
        condition = layout.reread(_within(clock, window))
        yield nodes.clone(condition, lambda node: stored(table, column) if isinstance(node, exp.Column) else None)
    if not declared and not column.kind.is_time and (years := _whole_years(window)):
        yield nodes.among(stored(table, column), [nodes.number(year) for year in years])


def _within(clock: Clock, window: Window) -> exp.Expr:
    if window.closing_days:
        return clock.on(window.closing_days)
    return nodes.all_of(clock.between(None if window.start == EARLIEST else window.start, window.end))


def _whole_years(window: Window) -> range:
    start, end = window.start, window.end
    is_whole = start and end and start == date(start.year, 1, 1) and end == date(end.year, 12, 31)
    return range(start.year, end.year + 1) if is_whole and start and end else range(0)


def _words(window: Window) -> str:
    return f"{'' if window.start in (None, EARLIEST) else window.start} ~ {window.end or ''}".strip()
