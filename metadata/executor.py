"""The one way to run a query on a source. Each call passes the guard and leaves one audit entry.

A failure is always a Refusal, so an empty result means that there were no rows.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Final, Literal

from django.contrib.auth.models import User
from sqlglot import exp

from metadata.access.grants import policy_for
from metadata.access.policy import Policy
from metadata.access.withholding import require_rows
from metadata.connectors import Cancel, Row
from metadata.language import gettext as _
from metadata.models import AuditEntry, Outcome, Source
from metadata.problems import Code, refuse
from metadata.runs.attempt import Approved, Attempt, is_free
from metadata.runs.repeats import once
from metadata.runs.results import Estimate, Result, Stream
from metadata.snapshots import catalog_of

__all__ = ["SYSTEM", "Approved", "Estimate", "Result", "Stream", "dry_run", "run_query", "run_sql", "stream"]

DEFAULT_ROWS = 500
MOST_ROWS = 1000
STREAM_ROWS = 1_000_000


class System(Enum):
    """AskData at its own work. It passes access rules, never the guard."""

    SYSTEM = "system"


SYSTEM: Final = System.SYSTEM
TimeLimit = Literal["lookup", "metadata", "query"]


def run_query(
    source: Source,
    sql: str | exp.Expr,
    user: User | System,
    *,
    purpose: str,
    limit: int = DEFAULT_ROWS,
    time_limit: TimeLimit = "query",
    request_id: str | None = None,
    cancel: Cancel | None = None,
) -> Result:
    """At most `limit` rows, and whether there were more.

    A tree is one that AskData built, and the guard changes it in place. Text is free SQL: it needs the right to run
    that, and is estimated first.
    """
    with _attempt(source, sql, user, purpose, cancel) as attempt:
        if not 1 <= limit <= MOST_ROWS:
            raise refuse(Code.INVALID, _("The row limit must be from 1 to {most:,}.").format(most=MOST_ROWS))
        asked = f"{limit} {sql}" if request_id else ""
        checked = attempt.check(sql, limit + 1)

        def run() -> Result:
            if isinstance(sql, str):
                attempt.estimate(checked)
            return attempt.fetch(checked, limit, getattr(source, f"{time_limit}_timeout"))

        if not request_id:
            return run()
        attempt.entry.request_id, attempt.entry.outcome = request_id, Outcome.REPEATED
        result = once(source, f"{attempt.entry.user_id} {request_id}", asked, checked.sql, run)
        attempt.entry.row_count = len(result.rows)
        return result


def run_sql(
    source: Source,
    sql: str,
    user: User | System,
    *,
    purpose: str = "sql",
    limit: int = DEFAULT_ROWS,
    request_id: str | None = None,
    cancel: Cancel | None = None,
) -> Result:
    """Run SQL that a person or a model wrote."""
    return run_query(source, sql, user, purpose=purpose, limit=limit, request_id=request_id, cancel=cancel)


def dry_run(
    source: Source, sql: str | exp.Expr, user: User | System, *, purpose: str = "sql", limit: int = DEFAULT_ROWS
) -> Estimate:
    """Check the query and ask the engine what it would cost, without running it."""
    with _attempt(source, sql, user, purpose, None) as attempt:
        checked = attempt.check(sql, limit + 1)
        attempt.entry.outcome = Outcome.ESTIMATED
        return Estimate(checked.sql, attempt.estimate(checked), checked.notes)


@contextmanager
def stream(
    source: Source,
    sql: str | exp.Expr,
    user: User | System,
    *,
    purpose: str,
    limit: int = STREAM_ROWS,
    cancel: Cancel | None = None,
) -> Iterator[Stream]:
    """Every row, a batch in memory at a time. Reading past `limit` raises, so a part is never taken for the whole."""
    with _attempt(source, sql, user, purpose, cancel) as attempt:
        checked = attempt.check(sql, limit + 1)
        if isinstance(sql, str):
            attempt.estimate(checked)
        with attempt.open(checked, source.query_timeout) as opened:
            rows = _counted(opened, limit, attempt.entry)
            yield Stream(opened.columns, rows, checked.sql, checked.limited_by_access, checked.notes)


def _counted(rows: Iterable[Row], limit: int, entry: AuditEntry) -> Iterator[Row]:
    entry.row_count = 0
    for count, row in enumerate(rows, 1):
        if count > limit:
            message = _("The result has more than {limit:,} rows.").format(limit=limit)
            raise refuse(Code.TOO_LARGE, message, _("Narrow the period or add a filter."))
        entry.row_count = count
        yield row


@contextmanager
def _attempt(
    source: Source, sql: str | exp.Expr, user: User | System, purpose: str, cancel: Cancel | None
) -> Iterator[Attempt]:
    # The catalog is read first. Masks are stored with the snapshot that brings their columns, so the policy has them.
    catalog = catalog_of(source)
    entry = AuditEntry(purpose=purpose, sql=sql if isinstance(sql, str) else "")
    if user is SYSTEM:
        policy = Policy.unrestricted()
    else:
        policy, entry.user_id, entry.username = policy_for(user, source), user.pk, user.username
    with Attempt(source, catalog, policy, entry, cancel or Cancel()).on_record() as attempt:
        if user is not SYSTEM:
            require_rows()
        if is_free(sql) and not policy.may_run_sql:
            raise policy.refusal("", _("You may not run SQL on this source."))
        yield attempt
