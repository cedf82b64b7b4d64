"""One attempt to run one query: through the guard, within the source's limits, and onto the audit log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from sqlglot import exp

from metadata.access.policy import Policy
from metadata.catalog import Catalog
from metadata.connectors import Cancel, EngineFailure, Rows
from metadata.encryption import encrypt
from metadata.guard import CheckedQuery, check
from metadata.language import gettext as _
from metadata.language import listed
from metadata.models import AuditEntry, Outcome, Source
from metadata.problems import Code, Problem, Refusal, refuse
from metadata.runs.audit import audited
from metadata.runs.connections import connector_for
from metadata.runs.results import Result
from metadata.runs.slots import slot


class Approved(str):
    """SQL from a published approved query. It is checked like free SQL, but needs no right to run that."""

    __slots__ = ()


def is_free(sql: str | exp.Expr) -> bool:
    return isinstance(sql, str) and not isinstance(sql, Approved)


@dataclass(frozen=True, slots=True)
class Attempt:
    """Nothing else sends SQL to a connector, and this sends only what the guard has returned."""

    source: Source
    catalog: Catalog
    policy: Policy
    entry: AuditEntry
    cancel: Cancel

    @contextmanager
    def on_record(self, write: Callable[[AuditEntry], None] = AuditEntry.save) -> Iterator["Attempt"]:
        entry = self.entry
        entry.source, entry.source_name, entry.outcome = self.source, self.source.name, Outcome.RAN
        entry.snapshot_version, entry.access = self.catalog.version, self.policy.fingerprint
        with audited(entry, write):
            yield self

    def check(self, sql: str | exp.Expr, limit: int | None) -> CheckedQuery:
        policy = self.policy.for_free_sql if is_free(sql) else self.policy
        try:
            checked = check(sql, self.catalog, policy, limit=limit)
        except Refusal:
            self.entry.sql = sql if isinstance(sql, str) else sql.sql(self.catalog.engine.dialect)
            raise
        self.entry.sql, self.entry.tables = checked.sql, list(checked.tables)
        return checked

    def estimate(self, checked: CheckedQuery) -> int | None:
        """How many rows the engine expects to read. Past the source's limit, that is a refusal."""
        with self._turn(checked):
            rows = connector_for(self.source).estimate(checked.sql, self.source.lookup_timeout)
        if rows and 0 < self.source.scan_limit < rows:
            message = _("The query would read more than this source's limit of {limit:,} rows.")
            raise refuse(Code.TOO_EXPENSIVE, message.format(limit=self.source.scan_limit), self._narrowing(checked))
        # The figure counts rows that a row rule hides.
        return None if checked.limited_by_access else rows

    @contextmanager
    def open(self, checked: CheckedQuery, timeout: float) -> Iterator[Rows]:
        connector = connector_for(self.source)
        with self._turn(checked), connector.run(checked.sql, timeout=timeout, cancel=self.cancel) as rows:
            yield rows

    def fetch(self, checked: CheckedQuery, limit: int, timeout: float) -> Result:
        """`checked` must allow one row more than `limit`: that row is how a cut result is known."""
        with self.open(checked, timeout) as opened:
            rows = tuple(islice(opened, limit + 1))
        self.entry.outcome, self.entry.row_count = Outcome.RAN, min(len(rows), limit)
        return Result(
            columns=opened.columns,
            rows=rows[:limit],
            truncated=len(rows) > limit,
            sql=checked.sql,
            limited_by_access=checked.limited_by_access,
            notes=checked.notes,
            snapshot_version=self.catalog.version,
            tables=checked.tables,
            lacks_attribute=checked.lacks_attribute,
        )

    @contextmanager
    def _turn(self, checked: CheckedQuery) -> Iterator[None]:
        source = self.source
        try:
            with slot(f"source-{source.pk}", source.concurrency_limit, source.lookup_timeout, self.cancel.check):
                yield
        except EngineFailure as failure:
            self.entry.encrypted_detail = encrypt(failure.detail.encode(errors="backslashreplace"))
            raise Refusal(self._as_told(failure, checked)) from None

    def _as_told(self, failure: EngineFailure, checked: CheckedQuery) -> Problem:
        problem = failure.problem
        if problem.code is Code.SOURCE_UNAVAILABLE:  # its message has the source's address or path
            message = _("The source {name} does not answer.").format(name=self.source.name)
            return Problem(problem.code, message, _("Try again later, or ask a data owner to test its connection."))
        # What AskData meets in its own work can be passed on to anyone.
        if self.entry.user_id and self._may_quote(problem.code, checked) and failure.detail:
            said = _("The database said: {text}").format(text=failure.detail[:1000])
            return replace(problem, suggestion=f"{problem.suggestion} {said}".strip())
        return problem

    def _may_quote(self, code: Code, checked: CheckedQuery) -> bool:
        about_query = code in (Code.QUERY_FAILED, Code.NOT_FOUND, Code.TOO_EXPENSIVE)
        return about_query and sees_all_of(self.policy, self.catalog, checked.tables)

    def _narrowing(self, checked: CheckedQuery) -> str:
        dates = [
            f"{name}.{column.name}"
            for name in checked.tables
            if (table := self.catalog.table(name))
            for column in table.columns
            if column.kind.is_time
            and self.policy.can_read(name, column.name)
            and not self.policy.is_masked(name, column.name)
        ]
        if dates:
            return _("Narrow it with a range of dates on one of {columns}.").format(columns=listed(dates[:5]))
        return _("Narrow it with a filter on a key or a partition column, or read a summary table.")


def sees_all_of(policy: Policy, catalog: Catalog, tables: tuple[str, ...]) -> bool:
    """Whether the policy shows every cell of these tables, and so anything that an engine could quote from them."""
    found = [catalog.table(name) for name in tables]
    return policy.is_unrestricted or all(
        table and all(policy.sees_whole(table.full_name, column.name) for column in table.columns) for table in found
    )
