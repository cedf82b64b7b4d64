"""Who may publish a change: a lead any, and an owner those of their own that leave company standards as they are."""

from collections.abc import Iterator
from functools import cached_property

from django.contrib.auth.models import User

from agents.releases.current import Content
from evaluation.changes.places import Place
from evaluation.changes.values import Change, changes_between
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code, Problem, Refusal
from metrics.definitions import Caliber, Definitions, Dimension, Level, Metric, NamedPeriod, Term
from metrics.dependence import Footings
from metrics.ownership import Holdings
from metrics.text import normalise


def require_authority(author: User | None, before: Content, after: Content) -> None:
    """Without an author the request comes from the server's shell, which may do anything."""
    if author is None or (holdings := Holdings(author)).is_lead:
        return
    authority = Authority(holdings, before, after)
    obstacles = dict.fromkeys(filter(None, map(authority.obstacle, changes_between(before, after))))
    if obstacles:
        raise Refusal(*(Problem(Code.PERM_DENIED, text, _("Ask a lead to publish it.")) for text in obstacles))


class Authority:
    """One person's say over the changes that lead from `before` to `after`."""

    def __init__(self, holdings: Holdings, before: Content, after: Content) -> None:
        self._holdings, self._before, self._after = holdings, before, after

    def obstacle(self, change: Change) -> str:
        """Why they may not publish it, or nothing."""
        place = change.place
        if self._holdings.is_lead:
            return ""
        if not self._holdings.covers(place.source, place.metric):
            return _("You do not own {name}.").format(name=place.name or place.source)
        if standard := self.standard_touched(change):
            return _("This changes the company standard for {metric}.").format(metric=standard)
        return ""

    def standard_touched(self, change: Change) -> str:
        """The label of a metric whose company standard is changed, in itself or in what it rests on, or nothing."""
        place = change.place
        sides = [side for each in change.whole for side in (each.before, each.after)]
        if any(isinstance(side, Caliber) and side.level is Level.COMPANY for side in sides):
            return self._label(place)
        if isinstance(change.before, Metric) and isinstance(change.after, Metric):
            was, now = change.before, change.after
            only_gains_names = was == now.but(names=now.names[: len(was.names)])
            if not only_gains_names and (place.source, place.metric) in self._standard_metrics:
                return was.label
        taken = (self._standard_names.get((place.source, name)) for name in _new_names(change))
        return self._moved.get(place) or next(filter(None, taken), "")

    def _label(self, place: Place) -> str:
        known = (content.definitions.get(place.source) for content in (self._after, self._before))
        return next(each.metric[place.metric].label for each in known if each and place.metric in each.metric)

    @cached_property
    def _standard_metrics(self) -> dict[tuple[str, str], Metric]:
        return {
            (source, metric.name): metric
            for source, definitions in self._before.definitions.items()
            for metric, _caliber in _standards(definitions)
        }

    @cached_property
    def _standard_names(self) -> dict[tuple[str, str], str]:
        """Whatever takes one of these names would take the standard's questions."""
        return {
            (source, normalise(name)): metric.label
            for source, definitions in self._before.definitions.items()
            for metric, caliber in _standards(definitions)
            for name in (*metric.names, *caliber.names)
        }

    @cached_property
    def _moved(self) -> dict[Place, str]:
        moved = {}
        for source, before in self._before.definitions.items():
            if (after := self._after.definitions.get(source, Definitions(source=source))) is before:
                continue
            old, new = Footings(before), Footings(after)
            for metric, caliber in _standards(before):
                was, now = old.of(metric.name, caliber.name), new.of(metric.name, caliber.name)
                for kind, of_metric, name in (key for key in was | now if was.get(key) != now.get(key)):
                    moved[Place(kind, source, of_metric, name)] = metric.label
                    if kind == "caliber" and of_metric not in after.metric:
                        moved[Place("metric", source, of_metric, of_metric)] = metric.label
        return moved


def _standards(definitions: Definitions) -> Iterator[tuple[Metric, Caliber]]:
    return ((m, caliber) for m in definitions.metrics for caliber in m.calibers if caliber.level is Level.COMPANY)


def _new_names(change: Change) -> set[str]:
    before = {normalise(name) for each in change.whole for name in _names(each.before)}
    return {normalise(name) for each in change.whole for name in _names(each.after)} - before


def _names(side: Frozen | None) -> Iterator[str]:
    if isinstance(side, Metric | Caliber | Dimension | Term | NamedPeriod):
        yield from side.names
    if isinstance(side, Dimension):
        yield from (name for names in side.values.values() for name in names)
