"""The page that sets a caliber's draft beside its published self, or beside another caliber of its metric."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from agents.charting.spec import Chart, ChartKind, Series, Tone
from agents.releases.current import published
from agents.replying.display import MISSING, show_bucket, show_number, show_value
from evaluation.cases.visibility import Viewer
from evaluation.changes import Change, apply_changes, pending_changes
from evaluation.changes.describing import describe
from evaluation.changes.effects import Line, Side, defaults, effect, handovers, moved_by
from evaluation.changes.saved import Saved, saved_questions
from metadata.admin.pages import admin_page, viewer
from metadata.models import Source
from metadata.problems import Refusal
from metrics.admin import changes as wording
from metrics.admin.curated import holdings
from metrics.compiler.directory import ListedCaliber
from metrics.definitions import Definitions, Dimension
from metrics.drafts import draft_definitions
from metrics.inspecting import day_in_force
from metrics.periods.calendar import Grain
from metrics.query import Measure, MetricQuery
from metrics.querying import list_metrics
from metrics.wording import describe_value

MOST_MONTHS, MOST_GROUPS, MOST_FORMULAS = 36, 20, 20


def effect_page(request: HttpRequest, pk: int) -> HttpResponse:
    viewer(request, "metrics.view_caliber")
    source = get_object_or_404(holdings(request).sources(), pk=pk)
    drafts = draft_definitions(source)
    metric = drafts.metric.get(request.GET.get("metric", ""))
    caliber = metric and metric.caliber(request.GET.get("caliber", ""))
    if not (metric and caliber and holdings(request).covers(source.name, metric.name)):
        raise Http404
    view = _Comparison(request, source, Side(drafts, Measure(metric=metric.name, caliber=caliber.name)))
    title = _("Two calibers of {metric}") if view.rival else _("Effect on {metric}")
    context = {"view": view, "metric": metric, "caliber": caliber, "in_admin": True}
    return admin_page(request, "admin/evaluation/effect.html", title.format(metric=metric.label), **context)


@dataclass
class _Table:
    rows: list[dict[str, object]]
    chart: Chart | None = None
    notes: tuple[str, ...] = ()
    obstacle: str = ""


class _Comparison:
    def __init__(self, request: HttpRequest, source: Source, new: Side) -> None:
        self.request, self.user, self.source, self.new = request, viewer(request), source, new
        self.metric = new.definitions.metric[new.measure.metric]
        self.others = [caliber for caliber in self.metric.calibers if caliber.name != new.measure.caliber]
        self.rival = next((caliber for caliber in self.others if caliber.name == request.GET.get("against")), None)
        self.answering = published().definitions.get(source.name) or Definitions(source=source.name)

    @cached_property
    def old(self) -> Side | None:
        """A new caliber is set beside the one that answers for its metric today."""
        if self.rival:
            return Side(self.new.definitions, Measure(metric=self.metric.name, caliber=self.rival.name))
        itself = Side(self.answering, self.new.measure)
        if self.metric.name in self.answering.metric and itself.caliber:
            return itself
        return next(iter(defaults(self.answering, self.metric.name, self.source.today())), None)

    @cached_property
    def heads(self) -> tuple[str, str]:
        if self.rival and (caliber := self.new.caliber):
            return self.rival.label, caliber.label
        if self.old and self.old.measure != self.new.measure:
            return _("Published: {caliber}").format(caliber=self.old.measure.caliber), _("Draft")
        return _("Published"), _("Draft")

    @cached_property
    def total(self) -> _Table:
        return self._table(MetricQuery(all_time=True))

    @cached_property
    def months(self) -> _Table | None:
        has_time = any(each.has_time for each in self._listed)
        return self._table(MetricQuery(all_time=True, grain=Grain.MONTH)) if has_time else None

    @cached_property
    def dimensions(self) -> list[Dimension]:
        """Those that both sides have."""
        known = (self.old or self.new).definitions.dimension
        return [d for each in self._listed for d in each.dimensions if d.type == "category" and d.name in known]

    @cached_property
    def dimension(self) -> Dimension | None:
        chosen = (each for each in self.dimensions if each.name == self.request.GET.get("by"))
        return next(chosen, None) or next(iter(self.dimensions), None)

    @cached_property
    def groups(self) -> _Table | None:
        return self._table(MetricQuery(all_time=True, group_by=(self.dimension.name,))) if self.dimension else None

    @cached_property
    def causes(self) -> list[Change]:
        """The pending changes to this caliber and to what it rests on."""
        if self.rival:
            return []
        pending = [change for change in pending_changes([self.source]) if change.place.source]
        moved = moved_by(pending, self.answering, self.new.definitions)
        own = ("caliber", self.source.name, self.metric.name, self.new.measure.caliber)
        return [change for change in pending if self.new.measure in moved.get(change, ()) or change.place == own]

    @property
    def described(self) -> list[wording.Change]:
        return describe(c for c in self.causes if holdings(self.request).covers(c.place.source, c.place.metric))

    @property
    def approval(self) -> str:
        chosen = urlencode([("only", change.key) for change in self.causes])
        return f"{reverse('admin:agents_release_changelist')}?{chosen}" if chosen else ""

    @cached_property
    def followers(self) -> list[Side]:
        """The other published calibers that move."""
        moved = (each for found in moved_by(self.causes, self.answering, self._approved).values() for each in found)
        others = (each for each in dict.fromkeys(moved) if each != self.new.measure)
        return [Side(self._approved, each) for each in others if each.metric in self.answering.metric]

    @cached_property
    def formulas(self) -> list[dict[str, object]]:
        sides = self.followers[:MOST_FORMULAS]
        return [row for side in sides for row in self._totals(side.title, Side(self.answering, side.measure), side)]

    @cached_property
    def handovers(self) -> list[dict[str, object]]:
        pairs = self._handovers[:MOST_FORMULAS]
        return [row for a, b in pairs for row in self._totals(f"{a.measure.caliber} → {b.measure.caliber}", a, b)]

    @property
    def questions(self) -> list[Saved]:
        sides = (self.new, *self.followers, *(now for _was, now in self._handovers)) if self.causes else ()
        return saved_questions(self.source, self.new.definitions, [side.measure for side in sides], Viewer(self.user))

    @cached_property
    def _approved(self) -> Definitions:
        """What is published, with these changes applied and no one else's."""
        with suppress(Refusal):
            return apply_changes(published().content, self.causes).definitions.get(self.source.name, self.answering)
        return self.answering

    @cached_property
    def _handovers(self) -> list[tuple[Side, Side]]:
        return handovers(self.answering, self._approved, self.metric.name, self.source.today())

    def _totals(self, label: str, old: Side, new: Side) -> list[dict[str, object]]:
        try:
            lines = effect(old, new, MetricQuery(all_time=True), self.source, self.user).lines
        except Refusal as refusal:
            return [{"label": label, "obstacle": str(refusal)}]
        return [_row(label, line, new.definitions.metric[new.measure.metric].unit) for line in lines]

    @cached_property
    def _listed(self) -> list[ListedCaliber]:
        caliber = self.new.caliber
        today = day_in_force(caliber, self.source)
        listing = list_metrics(self.new.definitions, self.source, self.user, today)
        return [each for listed in listing for each in listed.calibers if each.caliber is caliber]

    def _table(self, request: MetricQuery) -> _Table:
        try:
            found = effect(self.old, self.new, request, self.source, self.user)
        except Refusal as refusal:
            return _Table([], obstacle=str(refusal))
        if request.grain:
            lines = sorted((line for line in found.lines if line.group), key=lambda line: line.group)[-MOST_MONTHS:]
            shortened = _("These are the last {count} months.")
        else:
            lines = sorted(found.lines, key=_weight, reverse=True)[:MOST_GROUPS]
            shortened = _("These are the {count} groups that differ most.")
        notes = [*found.notes, *([shortened.format(count=len(lines))] if len(found.lines) > len(lines) else [])]
        if found.is_cut:
            notes.append(_("There are too many groups to compare them all."))
        labels = [self._label(line.group, request) for line in lines]
        rows = [_row(label, line, self.metric.unit) for label, line in zip(labels, lines, strict=True)]
        return _Table(rows, self._chart(labels, lines, request) if len(lines) > 1 else None, tuple(notes))

    def _label(self, group: Any, request: MetricQuery) -> str:
        if request.grain:
            return show_bucket(group, request.grain)
        if not request.group_by:
            return _("All time")
        return (
            describe_value(group, self.dimension) if self.dimension and group not in (None, "") else show_value(group)
        )

    def _chart(self, labels: list[str], lines: list[Line], request: MetricQuery) -> Chart:
        old = Series(name=self.heads[0], values=tuple(line.old for line in lines), tone=Tone.QUIET)
        new = Series(name=self.heads[1], values=tuple(line.new for line in lines), tone=Tone.GOOD)
        kind = ChartKind.LINE if request.grain else ChartKind.BARS
        return Chart(kind=kind, title=self.metric.label, labels=tuple(labels), series=(old, new), unit=self.metric.unit)


def _weight(line: Line) -> tuple[object, ...]:
    return not line.is_same, abs((line.new or 0) - (line.old or 0)), abs(line.new or 0)


def _row(label: str, line: Line, unit: str) -> dict[str, object]:
    unit = unit if unit == "percent" else ""
    steps = ((line.difference, unit), (line.growth, "percent"))
    difference, growth = (("+" if step > 0 else "") + show_number(step, u) if step else MISSING for step, u in steps)
    figures = {"old": show_number(line.old, unit), "new": show_number(line.new, unit)}
    return {"label": label, "is_same": line.is_same, "difference": difference, "growth": growth} | figures
