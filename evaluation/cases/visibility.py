"""A case must not show anyone more than their own access does: not in its results, and not by passing or failing."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from django.contrib.auth.models import User

from agents.documents.access import may_read_all
from agents.explaining.form import Explanation
from agents.outside.access import may_see_replies
from agents.releases.current import published
from evaluation.cases.askers import stand_in
from evaluation.cases.form import Asker
from evaluation.cases.guarding import require_changeable
from evaluation.models import GoldenCase, Result, Verdict
from metadata.access.covering import uncovered_tables
from metadata.access.grants import policy_for
from metadata.access.policy import Policy
from metadata.guard import check
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, Refusal, refuse
from metadata.runs.attempt import sees_all_of
from metadata.snapshots import catalog_of
from metrics.values import dimension_values, sees_all_values


class Viewer:
    """One person, for the length of one request."""

    def __init__(self, user: User) -> None:
        self._user = user
        self._sight = cache(lambda source: _Sight(source, policy_for(user, source)))

    def may_see(self, result: Result) -> bool:
        """Its questions, answers, reference, judge's remarks and trace. The verdict and the reason quote no data."""
        source = result.source
        return self.may_see_answers(source, result.access, result.answers) and self._sight(source).shows_reference(
            result
        )

    def may_see_answers(self, source: Source, access: str, answers: Sequence[Mapping[str, Any]]) -> bool:
        """Stored answers, given the fingerprint of the access that they were made under."""
        return self.may_see_quotes(answers) and self._sight(source).shows_answers(access, answers)

    def may_see_quotes(self, answers: Sequence[Mapping[str, Any]]) -> bool:
        """What they quote of documents and outside servers, which belong to no source."""
        told = (Explanation.model_validate(answer["explanation"]) for answer in answers if answer.get("explanation"))
        if not all(may_see_replies(self._user, explanation) for explanation in told):
            return False
        cited = {citation["document_id"] for answer in answers for citation in answer.get("citations", ())}
        return may_read_all(self._user, cited)

    def may_see_case(self, row: GoldenCase) -> bool:
        sight, asker = self._sight(row.source), row.case.user
        if row.sql and not row.is_confined:
            return sight.has_every_value and sight.shows_all_of(row.sql, if_refused=not row.rows)
        return sight.includes(asker) or (not row.sql and not row.rows and sight.has_every_value)

    def require_writable(self, source: Source, asker: Asker | None, sql: str) -> None:
        sight = self._sight(source)
        if not sight.includes(asker):
            message = _("This asker sees data that you may not see.")
            raise refuse(Code.PERM_DENIED, message, _("Choose groups and attributes within your own access."))
        if sql and not sight.policy.may_run_sql:
            raise refuse(Code.PERM_DENIED, _("You may not run SQL on this source."), _("Give the rows instead."))

    def is_limited(self, source: Source) -> bool:
        return not self._sight(source).policy.is_unrestricted

    def admit(self, row: GoldenCase) -> None:
        """A door calls this before it saves a case. It refuses, or settles what the reference may read."""
        self.require_writable(row.source, row.case.user, row.sql)
        stored = GoldenCase.objects.filter(pk=row.pk).first()
        is_same = stored is not None and (stored.source_id, stored.case.digest) == (row.source_id, row.case.digest)
        if stored and not (is_same and row.is_enabled):
            require_changeable(stored, self._user)
        # A new label must not change what the reference gives.
        row.is_confined = stored.is_confined if stored and is_same else self.is_limited(row.source)


class _Sight:
    """What one policy shows of one source."""

    def __init__(self, source: Source, policy: Policy) -> None:
        self.source, self.policy = source, policy
        self._included: dict[str, bool] = {}

    @cached_property
    def has_every_value(self) -> bool:
        """Any reply can name a dimension's values, as when it asks which one was meant."""
        definitions = published().definitions.get(self.source.name)
        if self.policy.is_unrestricted or definitions is None:
            return self.policy.is_unrestricted
        held = dimension_values(self.source, definitions).by_dimension
        return bool(self.policy.grants) and all(
            sees_all_values(self.source, definitions, self.policy, name) for name, values in held.items() if values
        )

    def shows_answers(self, access: str, answers: Sequence[Mapping[str, Any]]) -> bool:
        if any(answer.get("explanation") for answer in answers):  # it tells of more than its `sql` reads
            return self.policy.covers(access)
        statements = (answer["sql"] for answer in answers if answer.get("sql"))
        return self.policy.covers(access) or (self.has_every_value and all(map(self.shows_all_of, statements)))

    def shows_reference(self, result: Result) -> bool:
        if sql := result.reference_sql:
            is_own = self.policy.covers(result.reference_access)
            return is_own or self.shows_all_of(sql, if_refused=result.reference_rows is None)
        if not result.reference_rows or self.policy.covers(result.access) or result.verdict == Verdict.PASSED:
            return True
        # Nothing says where stored rows came from, unless a visible answer once matched them.
        before = result.before
        if before and before.verdict == Verdict.PASSED and self.shows_answers(before.access, before.answers):
            return True
        case = result.case.case if result.case else None
        return case is not None and case.digest == result.digest and self.includes(case.user)

    def shows_all_of(self, sql: str, *, if_refused: bool = False) -> bool:
        """Whether every cell that the statement reads is visible. After a schema change that cannot be told."""
        if self.policy.is_unrestricted:
            return True
        try:
            checked = check(sql, catalog_of(self.source), Policy.unrestricted(), limit=None)
        except Refusal:
            return if_refused
        return not any(map(self.policy.limits_rows, checked.tables)) and all(
            self.policy.sees_whole(table, column) for table, column in checked.columns
        )

    def includes(self, asker: Asker | None) -> bool:
        """Whether it shows all that this asker sees."""
        if (key := repr(asker)) not in self._included:
            self._included[key] = self._includes(policy_for(stand_in(asker), self.source))
        return self._included[key]

    def _includes(self, theirs: Policy) -> bool:
        catalog = catalog_of(self.source)
        if theirs.is_unrestricted:
            return sees_all_of(self.policy, catalog, tuple(table.full_name for table in catalog.tables))
        return self.policy.covers(theirs.fingerprint) or not uncovered_tables(self.policy, theirs, catalog)
