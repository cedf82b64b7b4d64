"""A published source as one user sees it, for the length of one request."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from threading import Lock

from django.contrib.auth.models import User
from django.utils.functional import cached_property

from agents.context import Question
from agents.conversations.memory import Memories, Remembered
from agents.releases.current import Published
from metadata.access.grants import groups_of, policy_for, visible_sources
from metadata.access.policy import Policy
from metadata.access.withholding import rows_are_withheld
from metadata.connectors import Cancel
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, Refusal, did_you_mean, refuse
from metadata.profiles.reading import profiles_for
from metadata.snapshots import catalog_of
from metrics.calibers import Asker
from metrics.compiler.directory import ListedMetric
from metrics.definitions import Definitions
from metrics.figures import Figures
from metrics.query import Filter, MetricQuery
from metrics.querying import admit_request, list_metrics, run_request
from metrics.reading.context import ReadingContext
from metrics.reading.lexicon import Lexicon, Stored
from metrics.reading.near import NearNames
from metrics.values import DimensionValues, dimension_values, look_up, sees_all_values


@dataclass(frozen=True)
class _Names:
    values: DimensionValues
    lexicon: Lexicon
    near: NearNames


_names: dict[int, _Names] = {}  # by source
_building: defaultdict[int, Lock] = defaultdict(Lock)


class SourceView:
    def __init__(
        self, user: User, source: Source, definitions: Definitions, today: date | None, memories: Memories | None = None
    ) -> None:
        self.memories = memories or Memories(user)
        self.user, self.definitions, self.name = user, definitions, source.name
        self.source = source.as_published_in(definitions.time_zone)  # these may be a candidate's definitions
        self.today = today or self.source.today()
        self.may_see = cache(self._confirm)
        self.latest_date = cache(self._profiled_date)

    @cached_property
    def policy(self) -> Policy:
        return policy_for(self.user, self.source)

    @cached_property
    def remembered(self) -> Remembered:
        return self.memories.about(self.source)

    @cached_property
    def metrics(self) -> list[ListedMetric]:
        return list_metrics(self.definitions, self.source, self.user, self.today)

    @cached_property
    def names(self) -> _Names:
        values = dimension_values(self.source, self.definitions)
        with _building[self.source.pk]:
            held = _names.get(self.source.pk)
            if not held or held.values is not values or held.lexicon.definitions is not self.definitions:
                lexicon = Lexicon(self.definitions, values.by_dimension)
                held = _names[self.source.pk] = _Names(values, lexicon, NearNames(lexicon))
            return held

    def reading_context(self, question: Question, looked_up: Sequence[Stored] = ()) -> ReadingContext:
        # A release since the last turn may have taken away something that it, or a memory, names.
        meanings = [
            meaning
            for meaning in self.remembered.meanings
            if self.knows(MetricQuery(measures=filter(None, [meaning.measure]), filters=filter(None, [meaning.filter])))
        ]
        last = question.last if question.last and self.knows(question.last) else None
        return ReadingContext(
            self.names.lexicon, self.today, last, question.decisions, meanings, looked_up, self.may_see
        )

    @cached_property
    def asker(self) -> Asker:
        return Asker(frozenset(groups_of(self.user)), self.remembered.calibers)

    def run(self, request: MetricQuery, cancel: Cancel | None = None) -> Figures:
        return run_request(
            request, self.definitions, self.source, self.user, asker=self.asker, today=self.today, cancel=cancel
        )

    def check(self, request: MetricQuery) -> None:
        """Raises what `run` would for its calibers, dimensions and access, and runs nothing."""
        admit_request(request, self.definitions, self.source, self.policy, asker=self.asker, today=self.today)

    def knows(self, request: MetricQuery) -> bool:
        """Whether every name in the request is defined here."""
        known = self.definitions
        filters: list[Filter] = [
            *request.filters,
            *(segment.filter for segment in request.segments),
            *(request.share.part if request.share else ()),
        ]
        dimensions = {*request.group_by, *(condition.dimension for condition in filters if condition.dimension)}
        return (
            all(measure.metric in known.metric for measure in request.measures)
            and all(name in known.dimension for name in dimensions)
            and all(term in known.term and known.term[term].where for condition in filters for term in condition.terms)
        )

    def defined(self, calibers: Mapping[str, str]) -> dict[str, str]:
        """Those of the calibers, by metric, that are still defined."""
        metrics = self.definitions.metric
        return {key: name for key, name in calibers.items() if key in metrics and metrics[key].caliber(name)}

    def _profiled_date(self, name: str) -> date | None:
        table = catalog_of(self.source).table(name)
        profiles = profiles_for(self.source, self.policy, [table.full_name] if table else [])
        return next((profile.latest_date for profile in profiles.values()), None)

    def _confirm(self, stored: Stored) -> bool:
        """Values that the definitions name are public. Any other must be in a row that the user may see."""
        if str(stored.value) in map(str, self.definitions.dimension[stored.dimension].values):
            return True
        if rows_are_withheld():
            return False
        if sees_all_values(self.source, self.definitions, self.policy, stored.dimension):
            return True
        return bool(look_up(self.source, self.definitions, self.user, stored.dimension, [stored.value]))


def no_source() -> Refusal:
    return refuse(Code.PERM_DENIED, _("No published source is open to you."), _("Ask a data owner."))


@cache
def no_definitions(source: str) -> Definitions:
    """Always the same object, since much is cached by the identity of definitions."""
    return Definitions(source=source)


def views_for(
    user: User,
    release: Published,
    name: str | None = None,
    today: date | None = None,
    memories: Memories | None = None,
    *,
    unpublished: bool = False,
) -> list[SourceView]:
    """The user's published sources, or just the named one. One that is closed to them is as good as missing."""
    answerable = release.definitions.keys() | release.content.approved.keys()
    sources = [source for source in visible_sources(user) if unpublished or source.name in answerable]
    if name is not None:
        known = [source.name for source in sources]
        if name not in known and (user.is_superuser or known):
            message = _("No published source named {name} is open to you.").format(name=name)
            raise refuse(Code.NOT_FOUND, message, did_you_mean(name, known))
        sources = [source for source in sources if source.name == name]
    memories = memories or Memories(user)
    return [
        SourceView(user, source, release.definitions.get(source.name) or no_definitions(source.name), today, memories)
        for source in sources
    ]
