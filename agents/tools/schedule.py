"""Tools about the scheduler's tasks. Each takes a task's name, or that of a table which it fills."""

from datetime import date, datetime, time
from functools import cache
from typing import Annotated

from django.db.models import QuerySet
from pydantic import Field

from agents.tools.arguments import Down, InSource, TableName, TaskName, Up
from agents.tools.lineage import sight_of
from agents.tools.registry import Scope, ToolContext, tool
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.lineage.naming import lineage_name
from metadata.lineage.sight import Sight, TableCard
from metadata.models import Task, TaskRun, TaskStatus
from metadata.problems import Code, refuse

MOST_TASKS = 200


class RunInfo(Frozen):
    task: str
    status: TaskStatus
    started_at: datetime
    finished_at: datetime | None
    data_date: date | None
    is_late: bool  # it finished after the task was due
    rows: int | None  # these two are only for those who see the whole of its tables
    message: str


class TaskInfo(Frozen):
    name: str
    description: str
    owner: str
    schedule: str
    due_by: time | None
    tables: tuple[TableCard, ...]
    last_run: RunInfo | None
    last_success: RunInfo | None


class Dependency(Frozen):
    level: int
    task: str
    owner: str
    last_status: TaskStatus | None


class Dependencies(Frozen):
    upstream: tuple[Dependency, ...]
    downstream: tuple[Dependency, ...]
    is_cut: bool


@tool(Scope.METADATA)
def get_task_info(context: ToolContext, source: InSource, task: TaskName = "", table: TableName = "") -> list[TaskInfo]:
    """A task, or those that fill a table: schedule, owner, tables and latest runs."""
    sight = sight_of(context, source)
    return [
        TaskInfo(
            name=found.name,
            description=found.description,
            owner=found.owner,
            schedule=found.schedule,
            due_by=found.due_by,
            tables=tuple(sight.cards(output.table for output in found.outputs.all())),
            last_run=next(iter(describe_runs(sight, found, found.runs.all()[:1])), None),
            last_success=next(
                iter(describe_runs(sight, found, found.runs.filter(status=TaskStatus.SUCCEEDED)[:1])), None
            ),
        )
        for found in _find(sight, task, table)
    ]


@tool(Scope.METADATA)
def get_task_run_history(
    context: ToolContext,
    source: InSource,
    task: TaskName = "",
    table: TableName = "",
    limit: Annotated[int, Field(ge=1, le=400, description="How many runs to give.")] = 14,
) -> list[RunInfo]:
    """The latest runs of a task, or of those that fill a table, newest first."""
    sight = sight_of(context, source)
    runs = [run for found in _find(sight, task, table) for run in describe_runs(sight, found, found.runs.all()[:limit])]
    return sorted(runs, key=lambda run: run.started_at, reverse=True)[:limit]


@tool(Scope.METADATA)
def get_task_dependencies(
    context: ToolContext, source: InSource, task: TaskName = "", table: TableName = "", up: Up = 1, down: Down = 1
) -> Dependencies:
    """The tasks that a task waits for and those that wait for it, with how each last ended."""
    tasks = _find(sight_of(context, source), task, table)
    above, below = _related(tasks, "dependants", up), _related(tasks, "depends_on", down)
    is_cut = max(len(above), len(below)) > MOST_TASKS
    return Dependencies(upstream=tuple(above[:MOST_TASKS]), downstream=tuple(below[:MOST_TASKS]), is_cut=is_cut)


def describe_runs(sight: Sight, task: Task, runs: QuerySet[TaskRun]) -> list[RunInfo]:
    """A count of rows is a figure, and an engine's message can quote data or SQL."""
    shows = cache(lambda *tables: sight.shows_figures_from((table, "") for table in tables))
    outputs, zone = [output.table for output in task.outputs.all()], sight.source.zone
    described = []
    for run in runs:
        is_open = shows(*outputs) and shows(*run.tables)
        started, finished = run.started_at.astimezone(zone), run.finished_at and run.finished_at.astimezone(zone)
        due = task.due_by and datetime.combine(started.date(), task.due_by, zone)
        described.append(
            RunInfo(
                task=task.name,
                status=TaskStatus(run.status),
                started_at=started,
                finished_at=finished,
                data_date=run.data_date,
                is_late=bool(due and finished and finished > due),
                rows=run.rows if is_open else None,
                message=run.message if is_open else "",
            )
        )
    return described


def _find(sight: Sight, task: str, table: str) -> list[Task]:
    if bool(task) == bool(table) or not f"{task}{table}".isprintable():
        raise refuse(Code.INVALID, _("Name either a task or a table."))
    tasks = sight.source.tasks.prefetch_related("outputs")
    tasks = tasks.filter(name=task) if task else tasks.filter(outputs__table=lineage_name(sight.catalog, table))
    if found := list(tasks.distinct()[:MOST_TASKS]):
        return found
    message = _("There is no task named {name}.") if task else _("No task is known to fill {name}.")
    raise refuse(Code.NOT_FOUND, message.format(name=task or table))


def _related(tasks: list[Task], relation: str, levels: int) -> list[Dependency]:
    seen, found = {task.pk for task in tasks}, list[Dependency]()
    for level in range(1, levels + 1):
        related = Task.objects.filter(**{f"{relation}__in": tasks}).exclude(pk__in=seen).distinct()
        tasks = list(related[: MOST_TASKS + 1 - len(found)])
        seen.update(task.pk for task in tasks)
        for task in tasks:
            status = task.runs.values_list("status", flat=True).first()
            found.append(Dependency(level=level, task=task.name, owner=task.owner, last_status=status))
    return found
