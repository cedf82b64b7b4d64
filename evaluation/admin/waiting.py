"""The pending changes as one person is shown them, and those that a form has chosen."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from django.utils.translation import gettext as _

from agents.releases.current import published
from evaluation.changes import Change, apply_changes, pending_changes
from evaluation.changes.authority import Authority
from evaluation.changes.describing import Edit, describe, last_edits
from evaluation.changes.effects import Side, moved_by
from metadata.problems import Code, refuse
from metrics.admin import changes as wording
from metrics.admin.preview import effect_link
from metrics.definitions import Definitions
from metrics.ownership import Holdings

MOST_LISTED = 100  # a source with more changes than this is chosen whole
MOST_LINKS = 5


@dataclass
class Item:
    change: Change
    lines: list[wording.Change]
    obstacle: str  # why this person may not publish it
    is_standard: bool
    edit: Edit | None
    effects: list[tuple[str, str]] = field(default_factory=list)  # a caliber's label, and the address of its effect


@dataclass
class Batch:
    """One source's changes, or those to what all sources share."""

    source: str
    items: list[Item]
    count: int
    allowed: list[Change]

    @property
    def is_whole(self) -> bool:
        return self.count > MOST_LISTED

    @property
    def key(self) -> str:
        return _key(self.allowed)


class Waiting:
    def __init__(self, own: Holdings) -> None:
        self._own, self._sources = own, {source.name: source for source in own.sources()}
        self.release = published()
        self._all = pending_changes(self._sources.values())
        self.changes = [change for change in self._all if own.covers(change.place.source, change.place.metric)]

    def batches(self) -> list[Batch]:
        before = self.release.content
        after = apply_changes(before, self._all)
        authority, grouped = Authority(self._own, before, after), by_source(self.changes)
        listed = [change for changes in grouped.values() for change in changes[:MOST_LISTED]]
        edits = last_edits(listed, {source.pk: name for name, source in self._sources.items()})
        batches = []
        for name, changes in grouped.items():
            items = [
                Item(c, describe([c]), authority.obstacle(c), bool(authority.standard_touched(c)), edits.get(c.place))
                for c in changes[:MOST_LISTED]
            ]
            if name in before.definitions:
                self._link_effects(items, before.definitions[name], after.definitions[name])
            batches.append(Batch(name, items, len(changes), [c for c in changes if not authority.obstacle(c)]))
        return batches

    def chosen(self, keys: Collection[str]) -> list[Change]:
        """A key stands for a change as the page showed it, so one that was edited since is not found."""
        known = {change.key: [change] for change in self.changes}
        if not known.keys() >= set(keys):
            known |= {batch.key: batch.allowed for batch in self.batches()}
        if not known.keys() >= set(keys):
            message = _("One of these changes was edited or published after this page was shown.")
            raise refuse(Code.INVALID, message, _("Look at the changes again."))
        if not (found := {change for key in keys for change in known[key]}):
            raise refuse(Code.INVALID, _("Tick at least one change."))
        return [change for change in self.changes if change in found]

    def _link_effects(self, items: Sequence[Item], before: Definitions, after: Definitions) -> None:
        moved, source = moved_by([item.change for item in items], before, after), self._sources[after.source]
        for item in items:
            theirs = [each for each in moved.get(item.change, ()) if self._own.covers(source.name, each.metric)]
            theirs.sort(key=lambda measure: measure.metric != item.change.place.metric)
            item.effects = [(Side(after, each).title, effect_link(source, each)) for each in theirs[:MOST_LINKS]]


def by_source(changes: Iterable[Change]) -> dict[str, list[Change]]:
    found = defaultdict(list)
    for change in changes:
        found[change.place.source].append(change)
    return found


def _key(changes: Sequence[Change]) -> str:
    return sha256(" ".join(change.key for change in changes).encode()).hexdigest()[:24]
