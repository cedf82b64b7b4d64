"""How the golden cases fare on the latest releases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from agents.assembly import Aspect
from agents.charting.spec import Chart, ChartKind, Series, Tone
from agents.models import Release
from evaluation.dashboards.measures import Measure, measures_of
from evaluation.dashboards.tallies import ModelWork, Rate, Tally, light
from evaluation.models import Result, Run, Verdict
from evaluation.models.runs import PARTIAL_KINDS

MOST_RELEASES = 12
MOST_TAGS = 20
HEADLINES = ("passed", "wrong", "declined", "first_try", "coverage", "slow")
_TONES = {"wrong": Tone.BAD, "declined": Tone.CAUTION, "broken": Tone.QUIET}


@dataclass(frozen=True, slots=True)
class Evidence:
    """The latest whole run of a release's content. A rollback thereby has that of the release that it restored."""

    release: int
    run: int
    tally: Tally

    @property
    def name(self) -> str:
        return str(Release(number=self.release))

    @property
    def wrong(self) -> int:
        return self.tally.count(Verdict.WRONG)


def evidence(results: QuerySet[Result], most: int = MOST_RELEASES) -> list[Evidence]:
    """Oldest first, from those results that the viewer may count."""
    runs = Run.objects.filter(
        Exists(results.filter(run=OuterRef("pk"))), digest=OuterRef("digest"), finished_at__isnull=False
    ).exclude(kind__in=PARTIAL_KINDS)
    runs = runs.filter(Q(grants={}) | Q(release__isnull=False))  # not one with access that never came into force
    releases = Release.objects.annotate(run=Subquery(runs.values("pk")[:1])).filter(run__isnull=False)
    latest = dict(releases.values_list("number", "run")[:most])
    tallies = Tally(list(light(results.filter(run__in=latest.values())))).by(lambda result: [result.run_id])
    return [Evidence(number, run, tallies[run]) for number, run in sorted(latest.items())]


def rung_name(rung: int) -> str:
    names = (_("Read by code"), _("Approved query"), _("Read by a model"), _("SQL by a model"), _("No query"))
    return f"{rung} {names[rung - 1]}"


def release_charts(history: Sequence[Evidence]) -> tuple[list[Chart], list[Chart]]:
    """The latest release's figures, and the charts under them."""
    latest, earlier = history[-1], history[-2] if len(history) > 1 else None
    work = ModelWork.of(latest.tally)
    now = measures_of(latest.tally, work)
    before = measures_of(earlier.tally, ModelWork.of(earlier.tally)) if earlier else {}
    figures = [now[name].figure(before.get(name), earlier.name if earlier else "") for name in HEADLINES]
    return figures, [*_trends(history), *_breakdowns(latest.tally, work)]


def _trends(history: Sequence[Evidence]) -> Iterator[Chart]:
    measures = [measures_of(each.tally) for each in history]

    def trend(kind: ChartKind, title: str, *names: str) -> Chart:
        series = [
            Series(name=measures[0][name].title, values=[of[name].value for of in measures], tone=_TONES.get(name))
            for name in names
        ]
        return measures[0][names[0]].chart(kind, title, [each.name for each in history], series)

    yield trend(ChartKind.LINE, _("Pass rate by release"), "passed")
    failures = ("wrong", "failed", "declined", "broken")
    if any(each[name].value for each in measures for name in failures):
        yield trend(ChartKind.STACKED, _("Cases that do not pass"), *failures)
    yield trend(ChartKind.LINE, _("Time to answer (ms)"), "median", "slow")
    if any(each["tokens"].value for each in measures):
        yield trend(ChartKind.LINE, _("Tokens for a run"), "tokens")
        yield trend(ChartKind.LINE, _("Cost of a run"), "cost")


def _breakdowns(tally: Tally, work: ModelWork) -> Iterator[Chart]:
    tags = {tag: each.passed for tag, each in tally.by(lambda result: result.tags).items() if each.passed.of}
    worst = sorted(tags, key=lambda tag: tags[tag].hits / tags[tag].of)[:MOST_TAGS]
    rungs = {rung_name(rung): each.passed for rung, each in tally.by(lambda result: [result.rung]).items()}
    aspects = {
        Aspect.FIELDS: _("Fields"),
        Aspect.CALIBERS: _("Calibers"),
        Aspect.CONSTRAINTS: _("Constraints"),
        Aspect.FEEDBACK: _("Errors to repair"),
        Aspect.FRESHNESS: _("Freshness"),
    }
    yield from _rates(_("Pass rate by tag, lowest first"), {tag: tags[tag] for tag in worst})
    yield from _rates(_("Pass rate by rung"), rungs)
    yield from _rates(_("Context coverage"), {aspects[Aspect(name)]: rate for name, rate in work.coverage.items()})


def _rates(title: str, rates: Mapping[str, Rate]) -> Iterator[Chart]:
    measures = [Measure(name, rate) for name, rate in rates.items() if rate.of]
    if measures:
        series = Series(name=title, values=[each.value for each in measures])
        labels = [f"{each.title} {each.basis.replace(' ', '')}" for each in measures]  # or it wraps mid-fraction
        yield measures[0].chart(ChartKind.BARS, title, labels, [series])
