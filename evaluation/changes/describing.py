"""Changes in the words of the admin's forms, and who made them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db.models import Max
from django.urls import reverse

from agents.models import Prompt, Skill
from agents.releases.current import Content
from agents.releases.drafts import PARTS
from evaluation.changes.places import PART_FIELDS, Place, rebuild
from evaluation.changes.values import Change
from metrics import models
from metrics.admin import changes as wording

_MODELS: dict[str, Any] = {
    "calendar": models.Calendar,
    "dataset": models.Dataset,
    "dimension": models.Dimension,
    "metric": models.Metric,
    "caliber": models.Caliber,
    "term": models.Term,
    "period": models.NamedPeriod,
    "prompt": Prompt,
    "skill": Skill,
}


def describe(changes: Iterable[Change]) -> list[wording.Change]:
    """For admin/evaluation/changes.html. A dataset's joins and a metric's calibers come after it."""
    return [line for change in changes for line in _describe(change)]


def _describe(change: Change) -> list[wording.Change]:
    place = change.place
    before, after = (_alone(change, side) for side in ("before", "after"))
    if place.kind not in PART_FIELDS:
        return wording.changes_between(before.definitions[place.source], after.definitions[place.source])
    part = PARTS[PART_FIELDS[place.kind]]
    old, new = ({title: (title, fields) for title, fields in part.describe(side).items()} for side in (before, after))
    return [replace(line, title=f"{part.title} › {line.title}") for line in wording.differences(old, new)]


def _alone(change: Change, side: str) -> Content:
    """A content that holds nothing but one side of the change."""
    place = change.place
    flat = {each.place: value for each in change.whole if (value := getattr(each, side))}
    if change.within:
        flat[Place("metric", place.source, place.metric, place.metric)] = change.within
    return rebuild(Content(), flat, set() if place.kind in PART_FIELDS else {place.source})


@dataclass(frozen=True, slots=True)
class Edit:
    author: str  # empty for a bundle or an import
    at: datetime
    reason: str
    link: str  # empty for what has been deleted


def last_edits(changes: Sequence[Change], sources: dict[int, str]) -> dict[Place, Edit]:
    """The latest entry in each draft's history. `sources` has their names by id."""
    wanted, edits = defaultdict(set), {}
    for change in changes:
        wanted[change.place.kind].add(change.place.name)
    for kind in wanted.keys() & _MODELS.keys():
        for place, record in _latest(kind, wanted[kind], sources):
            meta = _MODELS[kind]._meta
            link = reverse(f"admin:{meta.app_label}_{meta.model_name}_change", args=[record.id])
            author, reason = str(record.history_user or ""), record.history_change_reason or ""
            edits[place] = Edit(author, record.history_date, reason, "" if record.history_type == "-" else link)
    return edits


def _latest(kind: str, names: set[str], sources: dict[int, str]) -> Iterator[tuple[Place, Any]]:
    """Oldest first, so that a row which was made again comes after the one that was deleted."""
    model = _MODELS[kind]
    history = model.history.filter(name__in=names) if hasattr(model, "name") else model.history.all()
    latest = history.order_by().values("id").annotate(last=Max("history_id")).values("last")
    records = model.history.filter(history_id__in=latest).select_related("history_user").order_by("history_id")
    metrics = models.Metric.objects.filter(source__in=sources).in_bulk() if kind == "caliber" else {}
    for record in records:
        if kind in PART_FIELDS:
            yield Place(kind, name=record.name), record
        elif metric := kind == "caliber" and metrics.get(record.metric_id):
            yield Place(kind, sources[metric.source_id], metric.name, record.name), record
        elif kind != "caliber" and record.source_id in sources:
            name = record.name if hasattr(model, "name") else record.names[0] if hasattr(model, "names") else ""
            yield Place(kind, sources[record.source_id], name if kind == "metric" else "", name), record
