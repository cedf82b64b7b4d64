"""The demo's ETL, scheduler and reports, told to AskData the way a real company's would be."""

import random
from datetime import date, datetime, time, timedelta

from askdata.demo.dictionary import FOLDER, DemoTable, dictionary
from metadata.executor import SYSTEM, run_sql
from metadata.lineage.files import scripts_in
from metadata.lineage.loading import load_scripts
from metadata.lineage.recording import MetricEntry, ReportEntry, RunEntry, TaskEntry, record_reports, record_tasks
from metadata.models import LineageEdge, PublishedValue, Source, TaskStatus

NIGHTS = 35
STARTS = {"ODS": time(0, 30), "DIM": time(1, 30), "DWD": time(2), "DWS": time(3), "ADS": time(4)}
DUE_BY = time(6)
DAILY, MONTHLY, FUNNEL = "经营日报 Daily report", "大区目标月报 Regional targets", "注册漏斗 Sign-up funnel"
DAILY_FIGURES = [("gmv", "company"), ("sales", "paid"), ("refunds", "paid_out")]
LATEST_FIGURES = "SELECT stat_date, gmv, sales_amount, refund_amount FROM ads_daily_report ORDER BY stat_date DESC"
REPORTS = [
    ReportEntry(
        name=DAILY,
        description="每天早上发给管理层。 Sent to management each morning.",
        owner="finance",
        columns=[f"ads_daily_report.{name}" for name in ("stat_date", "gmv", "sales_amount", "refund_amount")],
        metrics=[MetricEntry(metric=metric, caliber=caliber) for metric, caliber in DAILY_FIGURES],
    ),
    ReportEntry(
        name=MONTHLY,
        description="各大区的月度目标完成情况。 Each region's sales against its monthly target.",
        owner="finance",
        columns=["ads_region_monthly.*", "dim_region.region_name"],
        metrics=[
            MetricEntry(metric="sales", caliber="paid", calculation="ROUND(sales_amount / 10000, 1)"),
            MetricEntry(metric="target_attainment", caliber="standard", calculation="ROUND(attainment * 100, 1)"),
        ],
    ),
    ReportEntry(
        name=FUNNEL,
        description="各渠道从访问到注册。 From visit to sign-up, by channel.",
        owner="marketing",
        columns=["dws_traffic_daily.*"],
    ),
]


def describe_pipeline(source: Source) -> None:
    load_scripts(source, scripts_in(FOLDER / "etl"))
    reads = set(LineageEdge.objects.filter(script__source=source).values_list("from_table", "to_table"))
    tasks = [
        TaskEntry(
            name=_task_name(table.name),
            description=table.comment,
            owner=table.owner,
            schedule=f"{STARTS[table.layer].minute} {STARTS[table.layer].hour} * * *",
            due_by=DUE_BY,
            tables=[table.name],
            depends_on=[_task_name(read) for read, written in reads if written == table.name],
        )
        for table in dictionary().tables
    ]
    record_tasks(source, tasks)
    record_reports(source, REPORTS)


def record_nights(source: Source) -> None:
    """The runs and the published figures through yesterday. A task or report that an owner deleted stays deleted."""
    yesterday = source.today() - timedelta(days=1)
    known = set(source.tasks.exclude(runs__data_date=yesterday).values_list("name", flat=True))
    days = [yesterday - timedelta(days=back) for back in range(NIGHTS)]
    due = [table for table in dictionary().tables if _task_name(table.name) in known]
    if due:
        record_tasks(source, [TaskEntry(name=_task_name(t.name), runs=[_run(t, day) for day in days]) for t in due])
    report = source.reports.filter(name=DAILY).first()
    if report and not PublishedValue.objects.filter(shown__report=report, day=yesterday).exists():
        # The warehouse is generated anew each day, so what was published before would no longer match it.
        rows = run_sql(source, LATEST_FIGURES, SYSTEM, purpose="demo report", limit=NIGHTS).rows
        PublishedValue.objects.filter(shown__report=report).delete()
        figures = [
            MetricEntry(metric=metric, caliber=caliber, values={row[0]: row[at] for row in rows})
            for at, (metric, caliber) in enumerate(DAILY_FIGURES, start=1)
        ]
        record_reports(source, [ReportEntry(name=DAILY, metrics=figures)])


def _task_name(table: str) -> str:
    return f"load_{table}"


def _run(table: DemoTable, day: date) -> RunEntry:
    started = datetime.combine(day + timedelta(days=1), STARTS[table.layer])
    took = timedelta(seconds=random.Random(f"{table.name} {day}").randint(120, 1500))
    return RunEntry(status=TaskStatus.SUCCEEDED, started_at=started, finished_at=started + took, data_date=day)
