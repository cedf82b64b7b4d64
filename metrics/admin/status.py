"""Which drafts are broken. It is worked out when a page is shown, so it is right at once after any sync."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from functools import reduce
from operator import or_
from typing import Any, Literal

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from metadata.language import current_language
from metadata.models import Source
from metadata.problems import Problem
from metadata.snapshots import catalog_of
from metrics import models
from metrics.definitions import Definitions
from metrics.drafts import drafts_of
from metrics.drift import Drift
from metrics.health import failed_keys
from metrics.models.draft import Draft

EXPIRES_SOON = timedelta(days=14)

_held: dict[tuple[int, str], tuple[object, Drift]] = {}


def problems_of(rows: Iterable[Draft]) -> list[Problem | None]:
    rows = list(rows)
    drifts = {
        each.source: drift_of(each.source, each.definitions(), "draft")
        for each in drafts_of({row.own_source for row in rows})
    }
    return [_problem(row, drifts[row.own_source]) for row in rows]


def _problem(row: Draft, drift: Drift) -> Problem | None:
    match row:
        case models.Caliber():
            return drift.of_caliber(row.metric.name, row.name)
        case models.Metric():
            return drift.of_metric(row.name)
        case models.Dataset():
            return drift.of_dataset(row.name)
        case models.Dimension():
            return drift.of("dimensions", row.name) or drift.of("datasets", row.dataset)
        case models.Term():
            return drift.of("terms", row.identity)
    return None


def drift_of(source: Source, definitions: Definitions, stage: Literal["draft", "published"]) -> Drift:
    failed, key = failed_keys(source), (source.pk, stage)
    state = (source.revision, current_language(), failed, definitions)
    if key not in _held or _held[key][0] != state:
        _held[key] = state, Drift(definitions, catalog_of(source), failed)
    return _held[key][1]


def expiring(calibers: QuerySet[models.Caliber]) -> QuerySet[models.Caliber]:
    """Each by its own source's day."""
    sources: dict[date, list[Source]] = defaultdict(list)
    for source in Source.objects.all():
        sources[source.today()].append(source)
    soon = [Q(metric__source__in=sources[today], expires__range=(today, today + EXPIRES_SOON)) for today in sources]
    return calibers.filter(reduce(or_, soon, Q(pk__in=[])))


def status_badge(problem: Problem | None) -> str:
    return render_to_string("admin/metrics/status.html", {"problem": problem})


class StatusFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        can_expire = model_admin.model is models.Caliber
        return [("broken", _("Broken")), *([("expiring", _("Expires soon"))] if can_expire else ())]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() == "expiring" and queryset.model is models.Caliber:
            return expiring(queryset)
        if self.value() != "broken":
            return queryset
        rows = list(queryset.select_related(queryset.model.source_path))
        return queryset.filter(pk__in=[row.pk for row, problem in zip(rows, problems_of(rows), strict=True) if problem])
