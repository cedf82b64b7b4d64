"""Whether the rows behind a figure arrived: by the scheduler's record, and by the days that have no rows."""

from collections.abc import Collection, Iterator
from datetime import date, datetime, time

from agents.explaining.form import Statement, owner_name, warning
from agents.tools.schedule import MOST_TASKS, RunInfo, describe_runs
from metadata.language import gettext as _
from metadata.language import listed
from metadata.lineage.sight import Sight
from metadata.lineage.tracing import MOST_LEVELS
from metadata.models import Task, TaskStatus
from metrics.attribution.probing import Probe
from metrics.periods.calendar import DAY, Grain, Period
from metrics.query import MetricQuery

_MOST_NAMED = 5
_MOST_DAYS = 400


def tasks_behind(sight: Sight, tables: Collection[str]) -> list[Task]:
    """Those that fill the tables, then all that they wait for."""
    tasks = sight.source.tasks.prefetch_related("outputs").distinct()
    found = newest = list(tasks.filter(outputs__table__in=tables)[:MOST_TASKS])
    for _level in range(MOST_LEVELS):
        above = tasks.filter(dependants__in=newest).exclude(pk__in=[task.pk for task in found])
        if not (newest := list(above[: MOST_TASKS - len(found)])):
            break
        found = [*found, *newest]
    return found


def about_task(sight: Sight, task: Task) -> Statement:
    values = {"task": task.name, "owner": owner_name(task.owner), "schedule": task.schedule or "–"}
    if (run := next(iter(describe_runs(sight, task, task.runs.all()[:1])), None)) is None:
        return warning(_("The task {task} ({schedule}, owner: {owner}) has no recorded run.").format(**values))
    wording = {
        TaskStatus.SUCCEEDED: _("The task {task} ({schedule}, owner: {owner}) last succeeded at {time}."),
        TaskStatus.RUNNING: _("The task {task} ({schedule}, owner: {owner}) has been running since {time}."),
    }.get(run.status, _("The task {task} ({schedule}, owner: {owner}) failed or was skipped at {time}."))
    if run.is_late and run.status is TaskStatus.SUCCEEDED:
        wording = _("The task {task} ({schedule}, owner: {owner}) last succeeded at {time}, later than it was due.")
    text = wording.format(time=f"{run.finished_at or run.started_at:%Y-%m-%d %H:%M}", **values)
    return Statement(text=text, is_warning=run.status is not TaskStatus.SUCCEEDED)


def troubled_loads(sight: Sight, tasks: Collection[Task], periods: Collection[Period]) -> Iterator[Statement]:
    """A run that failed counts only if no later one made up for it. A late one that is over has done no harm."""
    since = datetime.combine(min(period.start for period in periods), time.min, sight.source.zone)
    unwell = Task.objects.filter(
        pk__in=[task.pk for task in tasks],
        runs__started_at__gte=since,
        runs__status__in=[status for status in TaskStatus if status is not TaskStatus.SUCCEEDED],
    )
    for task in unwell.distinct()[: _MOST_NAMED * 4]:
        runs = describe_runs(sight, task, task.runs.filter(started_at__gte=since)[: 10 * _MOST_DAYS])
        bad = [run for run in _last_for_each_day(runs) if run.status is not TaskStatus.SUCCEEDED]
        bad = [run for run in bad if any(period.start <= _day(run) <= period.end for period in periods)]
        owner = owner_name(task.owner)
        if days := [_day(run) for run in bad if run.status is TaskStatus.RUNNING]:
            message = _("The task {task} (owner: {owner}) has not finished loading {days}.")
            yield warning(message.format(task=task.name, owner=owner, days=_some(days)))
        if days := [_day(run) for run in bad if run.status is not TaskStatus.RUNNING]:
            message = _("The task {task} (owner: {owner}) failed or was skipped for {days}, and no rerun succeeded.")
            yield warning(message.format(task=task.name, owner=owner, days=_some(days)))


def empty_days(request: MetricQuery, period: Period, earlier: Period, probe: Probe) -> Iterator[Statement]:
    """Closed Sundays raise no alarm, and nor do figures so thin that the earlier period lacked as many odd days."""

    def without_rows(days: Period) -> tuple[list[date], str]:
        figures = probe.run(request, period=days, comparison=None, grain=Grain.DAY)
        present = {row[0] for row in figures.rows if row[1]}
        return [day for day in _days_of(days) if day not in present], figures.sql

    if max(period.days, earlier.days) > _MOST_DAYS:
        return
    missing, query = without_rows(period)
    if missing:
        usual, earlier_query = without_rows(earlier)
        odd = [day for day in missing if day.weekday() not in {other.weekday() for other in usual}]
        open_on = {day.weekday() for day in _days_of(earlier) if day not in usual}
        if len(odd) > sum(day.weekday() in open_on for day in usual):
            message = _("There is nothing for {days}, unlike such days in the earlier period. A load may be missing.")
            yield warning(message.format(days=_some(odd)), queries=(query, earlier_query))


def _days_of(period: Period) -> list[date]:
    return [period.start + at * DAY for at in range(period.days)]


def _day(run: RunInfo) -> date:
    """A run that names no day is taken to load the day before it."""
    return run.data_date or run.started_at.date() - DAY


def _last_for_each_day(newest_first: list[RunInfo]) -> list[RunInfo]:
    """A task that names no days loads everything each time, so only its latest run matters."""
    last = {run.data_date: run for run in reversed(newest_first)}
    return list(last.values())


def _some(days: list[date]) -> str:
    named = listed(map(str, sorted(days)[:_MOST_NAMED]))
    return named if len(days) <= _MOST_NAMED else _("{some} ({count} in all)").format(some=named, count=len(days))
