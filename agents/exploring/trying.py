"""One reply through the fixed steps: check, dry-run, run, sanity-check."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from sqlglot import exp

from agents.exploring.bench import Bench
from agents.exploring.checks import Draft, Probe, review
from agents.exploring.checks.draft import fault
from agents.exploring.checks.existence import tables_with_chosen_days
from agents.exploring.checks.words import of_the_question
from agents.exploring.existing import on_existing_rows, resolved
from agents.exploring.reading.flow import Flow
from agents.exploring.state import Reply
from agents.tools.queries import dry_run_query, execute_query
from agents.tracing import span
from metadata.catalog import Engine
from metadata.executor import Result, run_query
from metadata.guard import check
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, Problem, Refusal, refuse
from metadata.verbatim import parse
from metrics.health import failed_keys

_MOST_PROBES = 20
_TOO_SLOW = (Code.TIMEOUT, Code.TOO_EXPENSIVE)
_PLANS_BY_READING = (Engine.MYSQL, Engine.CLICKHOUSE)  # their EXPLAIN works out scalar subqueries


@dataclass(frozen=True, slots=True)
class Checked:
    draft: Draft
    sql: str  # as it is to run
    probes: Sequence[Probe]
    complete: Callable[[exp.Expr], exp.Expr]  # adds what code added to the model's SQL, to any query on its tables


def check_reply(bench: Bench, reply: Reply, draft_sql: str) -> Checked:
    """All that can be told without the source. A Refusal lists everything that is wrong."""
    layout, policy = bench.layout, bench.policy
    with span("check") as step:
        step.keep(sql=draft_sql)
        try:
            tables = check(draft_sql, layout.catalog, policy, limit=None).tables
        except Refusal as refusal:
            step.keep(problems=refusal.problems)
            dry_run_query(bench.tools, bench.view.name, draft_sql)  # refuses too, and puts that on the audit log
            raise
        failed = failed_keys(bench.view.source)
        for name in (dataset.name for table in tables for dataset in layout.datasets[table] if dataset.name in failed):
            raise Refusal(replace(failed[name], code=Code.BROKEN_DEFINITION))
        tree, dialect = parse(draft_sql, layout.catalog.engine), layout.catalog.engine.dialect
        named = resolved(tree, layout, policy).tree.sql(dialect)
        readings = of_the_question(reply.readings, bench.task.recognition.text)
        draft = Draft(Flow(named, layout.catalog), layout, bench.expected_of(readings), readings)
        problems, probes = review(draft)
        step.keep(problems=problems)
        if problems:
            raise Refusal(*problems)
        every_day = tables_with_chosen_days(draft)
        complete = partial(on_existing_rows, layout=layout, policy=policy, today=bench.view.today, every_day=every_day)
        completed = complete(tree)
        return Checked(draft, draft_sql if completed is tree else completed.sql(dialect), probes, complete)


def run_checked(bench: Bench, checked: Checked) -> Result:
    """The data is probed before the run, since a join that multiplies rows is also the likeliest to be slow."""
    view = bench.view
    with _keeping_cells(view.source, reads_cells=bench.layout.catalog.engine in _PLANS_BY_READING):
        dry_run_query(bench.tools, view.name, checked.sql)
    with span("probe") as step:
        with _keeping_cells(view.source):
            problems = list(_confirmed(bench, checked))
        step.keep(problems=problems)
        if problems:
            raise Refusal(*problems)
    try:
        with _keeping_cells(view.source):
            return execute_query(bench.tools, view.name, checked.sql)
    except Refusal as refusal:
        problem = refusal.problem
        if problem.code is Code.TIMEOUT:
            advice = _("Ask for a shorter period, add a filter, or ask for fewer breakdowns.")
            raise refuse(problem.code, problem.message, advice) from None
        raise


def doubt_about(result: Result) -> Problem | None:
    with span("sanity-check") as step:
        step.set(rows=len(result.rows))
        if result.lacks_attribute or (result.rows and (len(result.rows) > 1 or any(result.rows[0]))):
            return None
        fix = "Look again at the joins and values. If they are right, give the same SQL: no rows is an answer."
        return fault("empty", _("The query found no rows."), fix)


@contextmanager
def _keeping_cells(source: Source, *, reads_cells: bool = True) -> Iterator[None]:
    """An error goes back to the model, and the database's own words, in its advice, can quote a cell."""
    try:
        yield
    except Refusal as refusal:
        problem = refusal.problem
        if reads_cells and problem.code in (Code.QUERY_FAILED, Code.NOT_FOUND) and not source.model_sees_values:
            raise refuse(problem.code, problem.message) from None
        raise


def _confirmed(bench: Bench, checked: Checked) -> Iterator[Problem]:
    view, engine = bench.view, bench.layout.catalog.engine
    for number, probe in enumerate(checked.probes):
        is_confirmed = probe.needs_proof
        if number < _MOST_PROBES:
            written = probe.query.limit(1).sql(engine.dialect)
            try:
                sql = checked.complete(parse(written, engine)).sql(engine.dialect)
                found = run_query(
                    view.source, sql, view.user, purpose="check", limit=1, time_limit="lookup", cancel=bench.desk.cancel
                )
                is_confirmed = bool(found.rows) != probe.wants_a_row and not found.lacks_attribute
            except Refusal as refusal:
                if refusal.problem.code not in _TOO_SLOW:
                    raise
        if is_confirmed:
            yield probe.problem
