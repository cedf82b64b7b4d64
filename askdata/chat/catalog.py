"""The metric catalog: what a person can ask for, what it means, and how fresh it is."""

from contextlib import suppress
from datetime import date

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from agents.releases.current import published
from agents.replying.suggestions import examples_of
from agents.source_view import SourceView, views_for
from askdata.chat.signed_in import SignedIn
from askdata.chat.views import framed
from metadata.notes import source_owners
from metadata.problems import Refusal
from metrics.calibers import highest, in_force
from metrics.compiler.directory import ListedMetric
from metrics.inspecting import last_day
from metrics.query import Measure
from metrics.text import normalise

MOST_LISTED = 200


@never_cache
@require_safe
@login_required
def catalog(request: SignedIn) -> HttpResponse:
    words, views = normalise(request.GET.get("q", "")).split(), views_for(request.user, published())
    found = [
        {
            "source": view.name,
            "metric": listed.metric,
            "leading": highest([each.caliber for each in listed.calibers])[0],
            "count": len(listed.calibers),
        }
        for view in views
        for listed in view.metrics
        if all(word in _text(listed) for word in words)
    ]
    context = {"metrics": found[:MOST_LISTED], "is_cut": len(found) > MOST_LISTED, "names_sources": len(views) > 1}
    return framed(request, "chat/catalog.html", **context)


@never_cache
@require_safe
@login_required
def metric(request: SignedIn, source: str, name: str) -> HttpResponse:
    views = [view for view in views_for(request.user, published()) if view.name == source]
    listed = next((each for view in views for each in view.metrics if each.metric.name == name), None)
    if listed is None:
        raise Http404
    view, leading = views[0], highest(in_force(listed.metric, views[0].today))
    calibers = [
        {
            "listed": each,
            "is_default": leading == [each.caliber],
            "owner": each.caliber.owner or source_owners(view.source),
            "last_day": _last_day(view, Measure(metric=name, caliber=each.caliber.name)) if each.has_time else None,
        }
        for each in sorted(listed.calibers, key=lambda each: each.caliber not in leading)
    ]
    examples = examples_of(view, listed)
    return framed(request, "chat/metric.html", metric=listed.metric, calibers=calibers, examples=examples)


def _text(listed: ListedMetric) -> str:
    calibers = (text for each in listed.calibers for text in (*each.caliber.names, each.caliber.definition))
    return normalise(" ".join([listed.metric.name, *listed.metric.names, *calibers]))


def _last_day(view: SourceView, measure: Measure) -> date | None:
    """The definition is worth showing even while the warehouse is down."""
    with suppress(Refusal):
        return last_day(measure, view.definitions, view.source, view.user, view.today)
    return None
