"""Whole requests as tools, for callers outside AskData: a question, a typed request, or one of the shipped skills."""

from typing import Annotated

from pydantic import Field

from agents import asking
from agents.answers import Answer
from agents.explaining.running import Subject
from agents.tools.arguments import (
    AnySource,
    AsOf,
    CaliberName,
    ColumnName,
    Down,
    InSource,
    MetricName,
    TableName,
    Topic,
    Up,
)
from agents.tools.registry import Scope, ToolContext, tool
from metadata.language import Language, speaking
from metrics.query import MetricQuery

Question = Annotated[str, Field(description="One question, in Chinese or English.")]
FollowUp = Annotated[str | None, Field(max_length=100, description="From an earlier answer of yours, to follow it up.")]
InLanguage = Annotated[Language, Field(description="The language of the reply's text.")]
Request = Annotated[
    MetricQuery,
    Field(
        description='For example {"measures": [{"metric": "M"}], "group_by": ["D"], "grain": "month", '
        '"period": {"start": "2026-01-01", "end": "2026-03-31"}, "filters": [{"dimension": "E", "values": ["x"]}]}. '
        "Both ends of a period are included, and no period means all time."
    ),
]


@tool(Scope.QUERY, is_request=True)
def ask(
    context: ToolContext,
    question: Question,
    source: AnySource = None,
    conversation: FollowUp = None,
    today: AsOf = None,
) -> Answer:
    """Answer a question about company data, definitions or policy, as the chat does. Try this first.

    Check `status`: only `answered` has rows. For `needs_clarification`, send one option's `say` with the same
    `conversation`. `trust` says who wrote the SQL: governed and verified are approved, and exploratory is a model's.
    """
    return asking.ask(
        context.user, question, source=source, conversation=conversation or None, today=today, cancel=context.cancel
    )


@tool(Scope.QUERY, is_request=True)
def query_metrics(
    context: ToolContext, request: Request, source: AnySource = None, today: AsOf = None, language: InLanguage = "en"
) -> Answer:
    """Compute governed metrics from a typed request. Prefer it to SQL of your own: it applies the approved calibers.

    Take the names of metrics from list_metrics, and those of dimensions from get_metric_definition. A filter may
    give a stored value or its label, and an unknown one is refused. To list a dimension's values, send
    {"shape": "values", "group_by": ["D"]}.
    """
    with speaking(language):
        return asking.answer_request(context.user, request, source=source, today=today, cancel=context.cancel)


@tool(Scope.METADATA, is_request=True)
def explain_caliber(
    context: ToolContext,
    source: InSource,
    metric: MetricName,
    caliber: CaliberName = "",
    topic: Topic = "",
    today: AsOf = None,
    language: InLanguage = "en",
) -> Answer:
    """A report on a metric: how it is defined and built, how fresh it is, and its risks. It is in `explanation`.

    With the query scope, it also recomputes the last days and compares them with what reports published.
    """
    subject = Subject(source=source, metric=metric, caliber=caliber, topic=topic)
    with speaking(language):
        return asking.answer_with_skill(context.user, "explain_caliber", subject, today=today, cancel=context.cancel)


@tool(Scope.METADATA, is_request=True)
def trace_lineage(
    context: ToolContext,
    source: InSource,
    table: TableName = "",
    column: ColumnName = "",
    metric: MetricName = "",
    caliber: CaliberName = "",
    up: Up = 1,
    down: Down = 1,
    language: InLanguage = "en",
) -> Answer:
    """A report on where a table, column or metric comes from and goes, with owners, tasks and reports.

    Give either `table` or `metric`. The report is in `explanation`.
    """
    subject = Subject(source=source, table=table, column=column, metric=metric, caliber=caliber, up=up, down=down)
    with speaking(language):
        return asking.answer_with_skill(context.user, "trace_lineage", subject, cancel=context.cancel)


@tool(Scope.METADATA, is_request=True)
def change_impact(
    context: ToolContext,
    source: InSource,
    table: TableName = "",
    column: ColumnName = "",
    metric: MetricName = "",
    caliber: CaliberName = "",
    language: InLanguage = "en",
) -> Answer:
    """A report on what a change to a table, column or caliber would touch, and whom to tell. It changes nothing.

    Give either `table` or `metric`. The report is in `explanation`.
    """
    subject = Subject(source=source, table=table, column=column, metric=metric, caliber=caliber)
    with speaking(language):
        return asking.answer_with_skill(context.user, "change_impact", subject, cancel=context.cancel)
