"""Real questions, counted. Neither questions nor answers are read."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Count, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.answers import Status
from agents.charting.spec import Chart, ChartKind, Series, Tone
from agents.models import Turn
from evaluation.dashboards.measures import Measure
from evaluation.dashboards.releases import rung_name
from evaluation.dashboards.tallies import NO_QUERY, Rate

DAYS = 30


class _Group(NamedTuple):
    day: date
    rung: int
    status: str
    is_helpful: bool | None
    size: int


def live_charts(turns: QuerySet[Turn]) -> tuple[list[Chart], list[Chart]]:
    """Figures for the last days against as many before, and a chart of each by day."""
    days = [timezone.localdate() - timedelta(days=ago) for ago in reversed(range(DAYS))]
    since = timezone.make_aware(datetime.combine(days[0] - timedelta(days=DAYS), time()))
    counted = turns.filter(created_at__gte=since).exclude(status="").annotate(day=TruncDate("created_at")).order_by()
    groups = [_Group(*row) for row in counted.values_list(*_Group._fields[:-1]).annotate(size=Count("pk"))]
    recent = [group for group in groups if group.day >= days[0]]
    now, before = _measures(recent), _measures([group for group in groups if group.day < days[0]])
    named = _("the {days} days before").format(days=DAYS)
    figures = [
        each.figure(earlier if before[0].value else None, named) for each, earlier in zip(now, before, strict=True)
    ]
    return figures, _by_day(recent, days) if recent else []


def _measures(groups: list[_Group]) -> list[Measure]:
    asked = _size(groups, lambda group: True)
    helpful = Rate(_size(groups, lambda g: g.is_helpful is True), _size(groups, lambda g: g.is_helpful is not None))
    return [
        Measure(_("Questions"), asked, higher_is_better=None),
        Measure(_("Decline rate"), Rate(_size(groups, lambda group: group.status == Status.DECLINED), asked)),
        Measure(_("Fault rate"), Rate(_size(groups, lambda group: group.status == Status.FAILED), asked)),
        Measure(_("Thumbs that are up"), helpful, higher_is_better=True),
    ]


def _size(groups: Iterable[_Group], counts: Callable[[_Group], bool]) -> int:
    return sum(group.size for group in groups if counts(group))


def _by_day(groups: list[_Group], days: list[date]) -> list[Chart]:
    def daily(counts: Callable[[_Group], bool]) -> list[int]:
        sizes: Counter[date] = Counter()
        for group in filter(counts, groups):
            sizes[group.day] += group.size
        return [sizes[day] for day in days]

    def of_rung(rung: int) -> Series:
        tone = Tone.QUIET if rung == NO_QUERY else None
        return Series(name=rung_name(rung), values=daily(lambda group: group.rung == rung), tone=tone)

    labels = [f"{day:%m-%d}" for day in days]
    declined = map(Rate, daily(lambda group: group.status == Status.DECLINED), daily(lambda group: True))
    rates = Series(name=_("Decline rate"), values=[rate.value for rate in declined], tone=Tone.CAUTION)
    thumbs = [
        Series(name=_("Helpful"), values=daily(lambda group: group.is_helpful is True), tone=Tone.GOOD),
        Series(name=_("Not right"), values=daily(lambda group: group.is_helpful is False), tone=Tone.BAD),
    ]
    rungs = [of_rung(rung) for rung in range(1, NO_QUERY + 1)]
    return [
        Chart(kind=ChartKind.STACKED, title=_("Questions by rung"), labels=labels, series=rungs),
        Chart(kind=ChartKind.LINE, title=_("Decline rate"), labels=labels, series=[rates], unit="percent"),
        Chart(kind=ChartKind.STACKED, title=_("Feedback"), labels=labels, series=thumbs),
    ]
