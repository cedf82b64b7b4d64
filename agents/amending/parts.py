"""Taking parts out of a request, so that what is left still makes sense."""

from collections.abc import Sequence
from typing import Any, TypeVar

from agents.amending.shown import no_such_part
from metrics.query import TIME, MetricQuery, Ranking, Threshold
from metrics.wording import ConstraintKind

T = TypeVar("T")
SEGMENTS = "@segments"


def item(items: Sequence[T], at: int) -> T:
    if not 0 <= at < len(items):
        raise no_such_part()
    return items[at]


def replacing(items: Sequence[T], at: int | None, *new: T) -> tuple[T, ...]:
    """With no position, the new ones are added."""
    if at is None:
        return (*items, *new)
    item(items, at)
    return (*items[:at], *new, *items[at + 1 :])


def breakdowns(request: MetricQuery) -> list[str]:
    """In the order of their chips, which is also that of the result's first columns."""
    return [*[TIME] * bool(request.grain), *request.group_by, *[SEGMENTS] * bool(request.segments)]


def without(request: MetricQuery, kind: ConstraintKind, at: int) -> MetricQuery:
    match kind:
        case "metric":
            return _without_measure(request, at)
        case "period":
            return changed(request, period=None, all_time=True, comparison=request.grain and request.comparison)
        case "filter":
            return changed(request, filters=replacing(request.filters, at))
        case "threshold":
            return changed(request, thresholds=replacing(request.thresholds, at))
        case "breakdown":
            return changed(request, **lifting(request, at))
        case "share":  # the figure was the part's, and stays so
            return changed(request, share=None, filters=request.filters + (request.share.part if request.share else ()))
    return changed(request, **{kind: None})


def lifting(request: MetricQuery, at: int) -> dict[str, Any]:
    """The fields to change so that one breakdown is gone."""
    name = item(breakdowns(request), at)
    if name == TIME:
        return {"grain": None}
    if name == SEGMENTS:
        return {"segments": ()}
    return {"group_by": tuple(other for other in request.group_by if other != name)}


def changed(request: MetricQuery, **changes: object) -> MetricQuery:
    """A ranking, threshold or share goes with the groups or the comparison that it rested on."""
    had_groups, request = bool(breakdowns(request)), request.model_copy(update=changes)
    groups = breakdowns(request)
    share, ranking = (
        part and part.but(within=tuple(name for name in part.within if name in groups))
        for part in (request.share, request.ranking)
    )
    request = request.but(share=share, ranking=ranking)
    if request.share and not request.share.part and len(request.share.within) == len(groups):
        request = request.but(share=None)

    def stands(use: Ranking | Threshold) -> bool:
        return bool({"value": True, "share": request.share}.get(use.on, request.comparison))

    ranks = request.ranking and stands(request.ranking) and len(request.ranking.within) < len(groups)
    thresholds = tuple(filter(stands, request.thresholds)) if groups or not had_groups else ()
    return request.but(ranking=request.ranking if ranks else None, thresholds=thresholds)


def _without_measure(request: MetricQuery, at: int) -> MetricQuery:
    def moved(use: Ranking | Threshold) -> Ranking | Threshold:
        return use.but(measure=use.measure - (use.measure > at))

    return changed(
        request,
        measures=replacing(request.measures, at),
        thresholds=tuple(moved(each) for each in request.thresholds if each.measure != at),
        ranking=moved(request.ranking) if request.ranking and request.ranking.measure != at else None,
    )
