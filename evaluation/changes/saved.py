"""The saved questions whose answers come from certain calibers."""

from collections.abc import Sequence
from typing import NamedTuple

from agents.models import ApprovedQuery, SavedRequest
from evaluation.cases.visibility import Viewer
from evaluation.models import GoldenCase
from metadata.models import Source
from metrics.calibers import highest
from metrics.definitions import Definitions
from metrics.query import Measure
from metrics.reading.atoms import key_of


class Saved(NamedTuple):
    question: str
    kind: str


def saved_questions(source: Source, definitions: Definitions, moved: Sequence[Measure], viewer: Viewer) -> list[Saved]:
    """Approved queries that are typed requests, and golden cases that expect one of the calibers or say its name."""
    wanted, names = set(), set()
    for measure in moved:
        if (metric := definitions.metric.get(measure.metric)) and (caliber := metric.caliber(measure.caliber or "")):
            is_default = caliber in highest(metric.calibers)
            wanted |= {(metric.name, caliber.name), *([(metric.name, None)] if is_default else ())}
            names |= {f" {key_of(name)} " for name in (*caliber.names, *(metric.names if is_default else ()))}
    found = []
    for query in ApprovedQuery.objects.filter(source=source, purpose=SavedRequest.Purpose.APPROVED):
        if (request := query.template.request) and any(
            (each.metric, each.caliber or request.calibers.get(each.metric)) in wanted for each in request.measures
        ):
            found.append(Saved(str(query), str(query._meta.verbose_name)))
    for case in GoldenCase.objects.filter(source=source, is_enabled=True).select_related("source"):
        said = f" {key_of(' '.join(case.turns))} "
        expected = {tuple(each.split(":", 1)) for each in case.calibers}
        moves = expected & wanted if expected else any(name in said for name in names)
        if moves and viewer.may_see_case(case):
            found.append(Saved(" → ".join(case.turns), str(case._meta.verbose_name)))
    return found
