"""What differs between two contents, and a content with some of those differences applied."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Literal

from agents.releases.current import Content
from evaluation.changes.places import PART_FIELDS, Place, flatten, rebuild
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code, refuse


@dataclass(frozen=True, slots=True)
class Change:
    place: Place
    before: Frozen | None
    after: Frozen | None
    parts: tuple["Change", ...] = ()  # the calibers that come or go with a whole metric
    within: Frozen | None = None  # a caliber's metric

    def __hash__(self) -> int:
        return hash(self.place)

    @property
    def state(self) -> Literal["added", "changed", "removed"]:
        return "added" if self.before is None else "removed" if self.after is None else "changed"

    @property
    def whole(self) -> tuple["Change", ...]:
        return self, *self.parts

    @property
    def key(self) -> str:
        """Stands for exactly this change, so that a form cannot choose an edit that was made after it was shown."""
        content = [(each.place, _text(each.before), _text(each.after)) for each in self.whole]
        return sha256(repr(content).encode()).hexdigest()[:24]


def changes_between(before: Content, after: Content) -> list[Change]:
    """The order of entries is no change."""
    old, new = flatten(before), flatten(after)
    changes = [
        Change(place, old.get(place), new.get(place), within=_metric_of(place, new))
        for place in new | old
        if old.get(place) is not new.get(place) and _text(old.get(place)) != _text(new.get(place))
    ]
    whole = {change.place[1:3] for change in changes if change.place.kind == "metric" and change.state != "changed"}
    alone: list[Change] = []
    parts: dict[tuple[str, ...], list[Change]] = defaultdict(list)
    for change in changes:
        is_part = change.place.kind == "caliber" and change.place[1:3] in whole
        (parts[change.place[1:3]] if is_part else alone).append(change)
    return [replace(change, parts=tuple(parts[change.place[1:3]])) for change in alone]


def _metric_of(place: Place, flat: dict[Place, Frozen]) -> Frozen | None:
    return flat.get(place._replace(kind="metric", name=place.metric)) if place.kind == "caliber" else None


def apply_changes(content: Content, changes: Iterable[Change]) -> Content:
    flat, sources = flatten(content), set()
    for change in (each for chosen in changes for each in chosen.whole):
        place = change.place
        if _text(flat.get(place)) != _text(change.before):
            message = _("Another change to {name} was published meanwhile.").format(name=place.name or place.source)
            raise refuse(Code.INVALID, message, _("Look at the changes again."))
        if change.after is None:
            del flat[place]
        else:
            flat[place] = change.after
        if place.kind not in PART_FIELDS:
            sources.add(place.source)
    metrics, measured = ({place[1:3] for place in flat if place.kind == kind} for kind in ("metric", "caliber"))
    for _source, metric in sorted(metrics ^ measured):
        message = _("These changes would leave {metric} incomplete.").format(metric=metric)
        raise refuse(Code.INVALID, message, _("Choose its other changes too."))
    return rebuild(content, flat, sources)


def _text(value: Frozen | None) -> str:
    # As text, because 1, 1.0 and True are equal in Python and are different stored values.
    return json.dumps(value.model_dump(mode="json"), sort_keys=True) if value else ""  # jsonb reorders keys
