"""Tools that run free SQL, through the same guard and access rules as any other."""

from typing import Annotated

from pydantic import Field

from agents.tools.arguments import InSource
from agents.tools.registry import Scope, ToolContext, tool
from agents.tools.schemas import open_source
from metadata.executor import DEFAULT_ROWS, MOST_ROWS, Estimate, Result, dry_run, run_sql

Sql = Annotated[str, Field(description="One SELECT, in the `dialect` that get_table_schema gives.")]
Limit = Annotated[int, Field(ge=1, le=MOST_ROWS, description="The most rows to give.")]


@tool(Scope.QUERY)
def dry_run_query(context: ToolContext, source: InSource, sql: Sql) -> Estimate:
    """Check one SELECT and estimate the rows that it would read, without running it."""
    return dry_run(open_source(context, source), sql, context.user, purpose="tool")


@tool(Scope.QUERY)
def execute_query(context: ToolContext, source: InSource, sql: Sql, limit: Limit = DEFAULT_ROWS) -> Result:
    """Run one SELECT as the user, and give at most `limit` rows. `truncated` says that there were more.

    No caliber is applied, so for a governed metric use query_metrics instead.
    """
    return run_sql(open_source(context, source), sql, context.user, purpose="tool", limit=limit, cancel=context.cancel)
