"""Answers a typed request from one source: compiles it, runs it as the asker, and says where the numbers came from."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache
from time import monotonic

from django.contrib.auth.models import User
from sqlglot import exp

from metadata.access.grants import policy_for
from metadata.access.policy import Policy
from metadata.access.withholding import require_rows
from metadata.catalog import Catalog
from metadata.connectors import Cancel, Row
from metadata.executor import MOST_ROWS, SYSTEM, run_query, stream
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, Refusal, refuse
from metadata.snapshots import catalog_of
from metrics.calibers import Asker
from metrics.compiler.admitting.admission import admit
from metrics.compiler.admitting.visibility import Visibility
from metrics.compiler.calculations import Calculations
from metrics.compiler.compiling import Compiled, compile_request
from metrics.compiler.context import Context, Rows
from metrics.compiler.days.history import History
from metrics.compiler.directory import ListedMetric, metrics_for
from metrics.compiler.model import SemanticModel
from metrics.definitions import Definitions
from metrics.existence import zoned
from metrics.figures import Figures
from metrics.health import failed_keys
from metrics.query import MetricQuery

SECONDS_TO_TRUST_A_LAST_DAY = 300
MOST_LAPSED = 10


def run_request(
    request: MetricQuery,
    definitions: Definitions,
    source: Source,
    user: User,
    *,
    asker: Asker,
    today: date,
    limit: int = 500,
    cancel: Cancel | None = None,
) -> Figures:
    source = source.as_published_in(definitions.time_zone)  # these may be drafts
    prepared = _prepared(_Same(definitions), catalog_of(source), source.time_zone)
    context = context_for(source, user, asker, today, cancel)
    compiled = compile_request(request, prepared.model, context)
    _require_sound(compiled, source, user, cancel)
    result = run_query(source, compiled.query, user, purpose="question", limit=limit, cancel=cancel)
    lapsed: Rows = ()
    if compiled.lapsed:
        lapsed = run_query(source, compiled.lapsed, user, purpose="check", limit=MOST_LAPSED, cancel=cancel).rows
    through = prepared.data_through(compiled, context)
    return Figures(
        compiled.columns,
        () if result.shows_nothing else compiled.rows(result.rows),
        result.truncated,
        result.sql,
        compiled.choices,
        compiled.period,
        compiled.previous_period,
        through,
        compiled.is_tied_at_cut(result.rows),
        (*compiled.notes, *result.notes),
        result.snapshot_version,
        compiled.rows(lapsed),
        through or prepared.latest_day(compiled, today, result.limited_by_access),
    )


@contextmanager
def stream_request(
    request: MetricQuery, definitions: Definitions, source: Source, user: User, *, asker: Asker, today: date, limit: int
) -> Iterator[tuple[Figures, Iterator[Row]]]:
    """Figures that have no rows, and beside them every row. Reading past `limit` raises."""
    compiled = compile_request(request, model_of(definitions, source), context_for(source, user, asker, today, None))
    _require_sound(compiled, source, user, None)
    with stream(source, compiled.query, user, purpose="export", limit=limit) as opened:
        days, notes = (compiled.period, compiled.previous_period), (*compiled.notes, *opened.notes)
        figures = Figures(compiled.columns, (), False, opened.sql, compiled.choices, *days, notes=notes)
        yield figures, compiled.each_row(opened.rows)


def _require_sound(compiled: Compiled, source: Source, user: User, cancel: Cancel | None) -> None:
    failures = failed_keys(source)
    for dataset in sorted(compiled.datasets.intersection(failures)):
        raise Refusal(failures[dataset])
    for probe in compiled.probes:
        if run_query(source, probe.query, user, purpose="check", limit=1, cancel=cancel).rows:
            raise Refusal(probe.problem)


def admit_request(
    request: MetricQuery, definitions: Definitions, source: Source, policy: Policy, *, asker: Asker, today: date
) -> None:
    """Refuse a request for its calibers, its reach or the asker's access, with no query."""
    model = model_of(definitions, source)
    admit(request, Calculations(request, model, asker, today).leaves, model, Visibility(model, policy))


def context_for(source: Source, user: User, asker: Asker, today: date, cancel: Cancel | None) -> Context:
    def look_up(query: exp.Select) -> Rows:
        require_rows()  # the query is AskData's own, but its dates reach the asker
        result = run_query(source, query, SYSTEM, purpose="dates", limit=MOST_ROWS, cancel=cancel)
        if result.truncated:
            raise refuse(Code.TOO_LARGE, _("The period is too long."))
        return result.rows

    return Context(today, look_up, asker, policy_for(user, source))


def model_of(definitions: Definitions, source: Source) -> SemanticModel:
    return _prepared(_Same(definitions), catalog_of(source), source.time_zone).model


def list_metrics(definitions: Definitions, source: Source, user: User, today: date) -> list[ListedMetric]:
    """The metrics that the user can ask for, with their calibers in force and the dimensions that each reaches."""
    return metrics_for(model_of(definitions, source), policy_for(user, source), today)


@dataclass(frozen=True, slots=True)
class _Prepared:
    """What is kept between requests for one release of the definitions and one snapshot."""

    model: SemanticModel
    last_days: dict[tuple[str, str], tuple[float, date | None]] = field(default_factory=dict)

    def data_through(self, compiled: Compiled, context: Context) -> date | None:
        """Only ever a remark beside the numbers, so a recent value will do, and none is no reason to fail."""
        if compiled.period is None:
            return compiled.data_through
        history = History(self.model, context)
        for clock in compiled.clocks:
            if clock not in self.last_days or self.last_days[clock][0] < monotonic():
                try:
                    last = history.last_day(*clock)
                except Refusal as refusal:
                    refusal.raise_if_cancelled()
                    last = None
                # Only now, or a question that came meanwhile would lose its warning that the data stops early.
                self.last_days[clock] = monotonic() + SECONDS_TO_TRUST_A_LAST_DAY, last
        ends = filter(None, (self.last_days[clock][1] for clock in compiled.clocks))
        early = [day for day in ends if day < compiled.period.end]
        return min(filter(None, (*early, compiled.data_through)), default=None)

    def latest_day(self, compiled: Compiled, today: date, is_limited: bool) -> date | None:
        """The last loaded day, from what `data_through` has looked up.

        It comes from all rows, so an asker who sees only some learns no more than that the period is covered.
        """
        if compiled.period is None:
            return None
        ends = [day for clock in compiled.clocks if (day := self.last_days[clock][1])]
        if not ends or len(ends) < len(compiled.clocks):
            return None
        datasets = self.model.definitions.datasets
        lag = max((each.lag_days or 0 for each in datasets if each.name in compiled.datasets), default=0)
        return min(*ends, today - timedelta(lag), compiled.period.end if is_limited else today)


@dataclass(frozen=True, slots=True, eq=False)
class _Same:
    """Definitions as a cache key. A release is one object, and comparing its content would cost more than a request."""

    definitions: Definitions

    def __hash__(self) -> int:
        return id(self.definitions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.definitions is self.definitions


@lru_cache(maxsize=64)
def _prepared(same: _Same, catalog: Catalog, source_zone: str) -> _Prepared:
    return _Prepared(SemanticModel(zoned(same.definitions, source_zone), catalog))
