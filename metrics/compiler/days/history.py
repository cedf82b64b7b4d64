"""Facts about a whole dataset's dates, which neither a request's filters nor the asker's access may change."""

from datetime import date
from typing import Any

from sqlglot import exp

from metrics.compiler import nodes
from metrics.compiler.context import Context
from metrics.compiler.days.windows import Window
from metrics.compiler.model import SemanticModel
from metrics.compiler.sql.scans import Scan, Statement
from metrics.periods.calendar import Grain


class History:
    """Looks each fact up at most once, and only when asked. It serves one request."""

    def __init__(self, model: SemanticModel, context: Context) -> None:
        self._model, self._context = model, context
        self._edges: dict[tuple[str, str, type[exp.Func]], date | None] = {}

    def first_day(self, dataset: str, time: str) -> date | None:
        return self._edge(self.holder(dataset, time), time, exp.Min)

    def last_day(self, dataset: str, time: str) -> date | None:
        day = self._edge(self.holder(dataset, time), time, exp.Max)
        return Grain.MONTH.last_day(day) if day and self._model.clock(dataset, time).is_monthly else day

    def knows_last_day(self, dataset: str, time: str) -> bool:
        return (self.holder(dataset, time), time, exp.Max) in self._edges

    def holder(self, dataset: str, time: str) -> str:
        """The dataset that has the dates: order lines end where their orders do."""
        return self._model.whereabouts(dataset, time).dataset

    def closing_days(self, dataset: str, time: str, window: Window, grain: Grain | None) -> tuple[date, ...]:
        """The last day that the dataset holds in the window, or in each of its buckets."""
        statement = Statement(self._model, self._context.today)
        scan = Scan(statement, dataset, over=time)
        clock = self._model.clock(dataset, time)
        outputs = [window.bucket(scan.day(clock, window.start, window.end), grain, clock.forms)] if grain else []
        last = clock.day(exp.Max(this=scan.use(clock.sql)), window.start, window.end)
        where = scan.between(time, window.start, window.end)
        query = scan.select([*outputs, nodes.named(last, "last_day")], where, groups=len(outputs))
        return tuple(sorted(filter(None, (as_date(row[-1]) for row in self._context.look_up(statement.finish(query))))))

    def _edge(self, dataset: str, time: str, extreme: type[exp.Func]) -> date | None:
        if (dataset, time, extreme) not in self._edges:
            statement = Statement(self._model, self._context.today)
            clock = self._model.clock(dataset, time)
            scan = Scan(statement, dataset, over=time)
            query = scan.select([nodes.named(clock.day(extreme(this=scan.use(clock.sql))), "day")])
            self._edges[dataset, time, extreme] = as_date(self._context.look_up(statement.finish(query))[0][0])
        return self._edges[dataset, time, extreme]


def as_date(cell: Any) -> date | None:
    """SQLite gives dates as text."""
    return None if cell is None else date.fromisoformat(str(cell)[:10])
