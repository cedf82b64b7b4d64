"""Whose definitions are whose. An owner has whole sources or single metrics, and a lead has everything."""

from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from metadata.models import Source
from metrics.models import Caliber, Metric
from metrics.models.draft import Draft

LEAD = "agents.publish_release"  # the right that makes a lead
_METRIC_PATHS: dict[type[Draft], str] = {Metric: "pk", Caliber: "metric"}


class Holdings:
    """What one person curates. It gives no access to data: that takes a grant."""

    def __init__(self, user: User) -> None:
        self.user, self.is_lead = user, user.has_perm(LEAD)

    def whole_sources(self) -> QuerySet[Source]:
        return Source.objects.all() if self.is_lead else Source.objects.filter(owners=self.user)

    def sources(self) -> QuerySet[Source]:
        """Those in which they own anything."""
        return Source.objects.filter(Q(pk__in=self.whole_sources()) | Q(pk__in=self._own_metrics().values("source")))

    def rows(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """Theirs among these drafts."""
        if self.is_lead:
            return rows
        theirs = Q(**{f"{rows.model.source_path}__in": self.whole_sources()})
        if path := _METRIC_PATHS.get(rows.model):
            theirs |= Q(**{f"{path}__in": self._own_metrics().values("pk")})
        return rows.filter(theirs)

    def covers(self, source: str, metric: str = "") -> bool:
        return self.is_lead or source in self._source_names or (source, metric) in self._metric_names

    def _own_metrics(self) -> QuerySet[Metric]:
        return Metric.objects.filter(owners=self.user)

    @cached_property
    def _source_names(self) -> set[str]:
        return set(self.whole_sources().values_list("name", flat=True))

    @cached_property
    def _metric_names(self) -> set[tuple[str, str]]:
        return set(self._own_metrics().values_list("source__name", "name"))


def metric_of(row: Draft) -> str:
    """The metric whose owners may edit this row, if any."""
    return row.metric.name if isinstance(row, Caliber) else row.name if isinstance(row, Metric) else ""
