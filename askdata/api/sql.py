"""Free SQL, through the same guard and access rules as every other query."""

from typing import Any

from django.contrib.auth.models import User
from pydantic import Field

from agents.tools import Scope
from askdata.api.endpoints import SourceName, endpoint
from metadata.cells import to_json
from metadata.executor import DEFAULT_ROWS, MOST_ROWS, Estimate, Result, dry_run, run_sql
from metadata.frozen import Frozen
from metadata.rate import spend
from metadata.sources import get_source


class SqlCall(Frozen):
    source: SourceName
    sql: str
    dry_run: bool = Field(False, description="Check the statement and estimate its cost, but do not run it.")
    limit: int = Field(DEFAULT_ROWS, ge=1, le=MOST_ROWS)
    request_id: str | None = Field(None, max_length=100, description="Sent again, it gives the earlier result.")


class SqlColumn(Frozen):
    name: str
    label: str
    type: str


class SqlResult(Frozen):
    columns: list[SqlColumn] = []
    rows: list[list[Any]] = []
    truncated: bool = False
    sql: str
    notes: tuple[str, ...] = ()
    estimated_rows: int | None = Field(None, description="For a dry run: how many rows the engine expects to read.")


@endpoint("POST", Scope.QUERY)
def sql(user: User, given: SqlCall) -> SqlResult:
    """Run one read-only statement, in the source's own dialect."""
    spend(user)
    source = get_source(given.source)
    if given.dry_run:
        return sql_result(dry_run(source, given.sql, user, purpose="api"))
    return sql_result(run_sql(source, given.sql, user, purpose="api", limit=given.limit, request_id=given.request_id))


def sql_result(result: Result | Estimate) -> SqlResult:
    if isinstance(result, Estimate):
        return SqlResult(sql=result.sql, notes=result.notes, estimated_rows=result.scanned_rows)
    return SqlResult(
        columns=[SqlColumn(name=column.name, label=column.name, type=column.kind) for column in result.columns],
        rows=[[to_json(cell) for cell in row] for row in result.rows],
        truncated=result.truncated,
        sql=result.sql,
        notes=result.notes,
    )
