"""Tools that run free SQL, through the same guard and access rules as any other."""

from agents.tools.registry import Scope, ToolContext, tool
from agents.tools.schemas import open_source
from metadata.executor import DEFAULT_ROWS, Estimate, Result, dry_run, run_sql


@tool(Scope.QUERY)
def dry_run_query(context: ToolContext, source: str, sql: str) -> Estimate:
    """Check one SELECT and estimate the rows that it would read, without running it."""
    return dry_run(open_source(context, source), sql, context.user, purpose="tool")


@tool(Scope.QUERY)
def execute_query(context: ToolContext, source: str, sql: str, limit: int = DEFAULT_ROWS) -> Result:
    """Run one SELECT as the user, and give at most `limit` rows."""
    return run_sql(open_source(context, source), sql, context.user, purpose="tool", limit=limit, cancel=context.cancel)
