"""Two runs side by side, case by case."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import models
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from evaluation.dashboards.tallies import light
from evaluation.models import Result, Run, Verdict


class Shift(models.TextChoices):
    """In the order in which a lead wants to see them."""

    NEWLY_FAILING = "newly_failing", _("Newly failing")
    CHANGED = "changed", _("Changed")
    STILL_WRONG = "still_wrong", _("Wrong before and now")
    BROKEN = "broken", _("Broken case")
    ACCEPTED = "accepted", _("Accepted as intended")
    NEWLY_PASSING = "newly_passing", _("Newly passing")
    NOT_PASSING = "not_passing", _("Not passing")
    PASSING = "passing", _("Passing")


@dataclass(frozen=True, slots=True)
class Pair:
    new: Result
    old: Result | None
    shift: Shift


def pairs_of(results: QuerySet[Result], run: Run, against: Run | None) -> list[Pair]:
    """Against the given run, or else as the gate saw it: it tries each failure on the published release anew."""
    own = results.filter(run=run)
    earlier = list(light(results.filter(run=against.pk if against else run.baseline_id or 0)))
    earlier += () if against else light(results.filter(pk__in=own.values("before")))
    old = {(each.source_id, each.key, each.digest): each for each in earlier}
    pairs = []
    for new in light(own).prefetch_related("source"):
        before = old.get((new.source_id, new.key, new.digest))
        pairs.append(Pair(new, before, _shift(new, before, as_the_gate_saw_it=against is None)))
    return sorted(pairs, key=lambda pair: list(Shift).index(pair.shift))


def in_full(pairs: Sequence[Pair]) -> dict[int, Result]:
    """The pairs' new results with their answers, by id, each with the old one as its `before`."""
    ids = [each.pk for pair in pairs for each in (pair.new, pair.old) if each]
    full = Result.objects.select_related("source", "case").in_bulk(ids)
    for pair in pairs:
        full[pair.new.pk].before = full[pair.old.pk] if pair.old else None
    return full


def _shift(new: Result, old: Result | None, *, as_the_gate_saw_it: bool) -> Shift:
    if new.accepted_digest:
        return Shift.ACCEPTED
    if as_the_gate_saw_it and new.is_regression:
        return Shift.NEWLY_FAILING
    match new.verdict:
        case Verdict.PASSED:
            return Shift.NEWLY_PASSING if old and old.verdict != Verdict.PASSED else Shift.PASSING
        case Verdict.BROKEN:
            return Shift.BROKEN
        case Verdict.CHANGED:
            return Shift.CHANGED
    if old and not as_the_gate_saw_it and new.is_worse_than(old):
        return Shift.NEWLY_FAILING
    return Shift.STILL_WRONG if old and old.verdict == new.verdict == Verdict.WRONG else Shift.NOT_PASSING
