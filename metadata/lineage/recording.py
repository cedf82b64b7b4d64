"""Takes in what a scheduler and a BI tool say of their tasks and reports. Each call is all or nothing."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Annotated

from django.db import transaction
from django.utils import timezone
from pydantic import Field

from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.lineage.edges import EVERY, ROWS
from metadata.lineage.naming import find_table, lineage_name
from metadata.models import PublishedValue, ReportColumn, Source, TaskOutput, TaskRun, TaskStatus
from metadata.problems import Code, did_you_mean, refuse
from metadata.snapshots import catalog_of

Name = Annotated[str, Field(min_length=1, max_length=300)]
Short = Annotated[str, Field(max_length=200)]
Text = Annotated[str, Field(max_length=10_000)]
Figure = Annotated[Decimal, Field(max_digits=60)]


class RunEntry(Frozen):
    status: TaskStatus
    started_at: datetime = Field(description="Without a zone, it is in the source's. It tells the runs apart.")
    finished_at: datetime | None = None
    data_date: date | None = Field(None, description="The day whose data the run loaded.")
    rows: int | None = Field(None, ge=0, lt=2**63)
    message: Text = ""


class TaskEntry(Frozen):
    """What is left out stays as it is. Runs are added to those that are known."""

    name: Name
    description: Text = ""
    owner: Short = ""
    schedule: Short = ""
    due_by: time | None = None
    tables: list[Name] = Field([], max_length=1000, description="The tables that it fills.")
    depends_on: list[Name] = Field([], max_length=1000)
    runs: list[RunEntry] = Field([], max_length=1000)


class MetricEntry(Frozen):
    metric: Short = Field(min_length=1)
    caliber: Short = ""
    calculation: Text = Field("", description="What the report does to the figure, such as rounding it.")
    values: dict[date, Figure] = Field({}, max_length=4000)


class ReportEntry(Frozen):
    """What is left out stays as it is. Metrics and their values are added to those that are known."""

    name: Name
    description: Text = ""
    owner: Short = ""
    url: str = Field("", max_length=1000, pattern=r"^(https?://\S+)?$")
    columns: list[Name] = Field([], max_length=5000, description="Each is table.column, or table.* for all.")
    metrics: list[MetricEntry] = Field([], max_length=500)


@transaction.atomic
def record_tasks(source: Source, entries: Sequence[TaskEntry]) -> None:
    catalog = catalog_of(source)
    _require_distinct([entry.name for entry in entries])
    for entry in entries:
        given = entry.model_dump(exclude_unset=True, include={"description", "owner", "schedule", "due_by"})
        if entry.due_by and entry.due_by.tzinfo:
            raise refuse(Code.INVALID, _("Give due_by with no zone: it is in the source's."))
        task, _created = source.tasks.update_or_create(name=entry.name, defaults=given)
        if "tables" in entry.model_fields_set:
            task.outputs.all().delete()
            names = {lineage_name(catalog, table) for table in entry.tables}
            TaskOutput.objects.bulk_create(TaskOutput(task=task, table=name) for name in names)
        tables = [output.table for output in task.outputs.all()] if entry.runs else []
        made = (TaskRun(task=task, tables=tables, **_zoned(each, source)) for each in entry.runs)
        runs = {run.started_at: run for run in made}
        changing = ["status", "finished_at", "data_date", "rows", "message", "tables"]
        TaskRun.objects.bulk_create(
            runs.values(), update_conflicts=True, unique_fields=["task", "started_at"], update_fields=changing
        )
    linked = [entry for entry in entries if "depends_on" in entry.model_fields_set]
    tasks = {task.name: task for task in source.tasks.all()} if linked else {}
    for entry in linked:
        for name in (name for name in entry.depends_on if name not in tasks):
            message = _("There is no task named {name}.").format(name=name)
            raise refuse(Code.NOT_FOUND, message, did_you_mean(name, tasks))
        tasks[entry.name].depends_on.set([tasks[name] for name in entry.depends_on])


@transaction.atomic
def record_reports(source: Source, entries: Sequence[ReportEntry]) -> None:
    _require_distinct([entry.name for entry in entries])
    for entry in entries:
        given = entry.model_dump(exclude_unset=True, include={"description", "owner", "url"})
        report, _created = source.reports.update_or_create(name=entry.name, defaults=given)
        if "columns" in entry.model_fields_set:
            report.columns.all().delete()
            places = {_place(source, name) for name in entry.columns}
            ReportColumn.objects.bulk_create(ReportColumn(report=report, table=t, column=c) for t, c in places)
        for use in entry.metrics:
            given = use.model_dump(exclude_unset=True, include={"calculation"})
            shown, _created = report.metrics.update_or_create(metric=use.metric, caliber=use.caliber, defaults=given)
            values = (PublishedValue(shown=shown, day=day, value=f"{value:f}") for day, value in use.values.items())
            PublishedValue.objects.bulk_create(
                values, update_conflicts=True, unique_fields=["shown", "day"], update_fields=["value"]
            )


def _require_distinct(names: list[str]) -> None:
    for name in (name for name, count in Counter(names).items() if count > 1):
        raise refuse(Code.INVALID, _("{name} is given twice.").format(name=name))


def _zoned(run: RunEntry, source: Source) -> dict[str, object]:
    def aware(moment: datetime) -> datetime:
        if not 1900 <= moment.year < 3000:
            raise refuse(Code.INVALID, _("{time} is not a likely time for a run.").format(time=moment))
        return moment if timezone.is_aware(moment) else moment.replace(tzinfo=source.zone)

    started, finished = aware(run.started_at), run.finished_at and aware(run.finished_at)
    if finished and finished < started:
        raise refuse(Code.INVALID, _("The run of {time} finishes before it starts.").format(time=run.started_at))
    return run.model_dump() | {"started_at": started, "finished_at": finished}


def _place(source: Source, written: str) -> tuple[str, str]:
    catalog, (table, _dot, column) = catalog_of(source), written.rpartition(".")
    if not (table and column):
        raise refuse(Code.INVALID, _("Write {name} as table.column.").format(name=written))
    known = find_table(catalog, table)
    if known and column != EVERY and not known.column(column):
        raise refuse(Code.NOT_FOUND, _("There is no column {column}.").format(column=written))
    return lineage_name(catalog, table), ROWS if column == EVERY else column.lower()
