"""What a run is measured by. The dashboard and a run's page word and judge each measure alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from django.contrib.admin.utils import label_for_field
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from agents.charting.spec import Chart, ChartKind, Series
from agents.replying.display import show_number
from evaluation.dashboards.tallies import ModelWork, Rate, Tally
from evaluation.models import Result, Verdict

SCORES = ("intent", "result", "faithfulness", "multi_turn")


@dataclass(frozen=True, slots=True)
class Measure:
    title: str
    amount: Rate | Decimal | int | None
    unit: str = ""
    higher_is_better: bool | None = False

    def __str__(self) -> str:
        shown = show_number(self.value, self._unit)
        return f"{shown} ({self.basis})" if self.basis else shown

    @property
    def _unit(self) -> str:
        return "percent" if isinstance(self.amount, Rate) else self.unit

    @property
    def value(self) -> Decimal | None:
        if isinstance(self.amount, Rate):
            return self.amount.value
        return None if self.amount is None else Decimal(self.amount)

    @property
    def basis(self) -> str:
        return f"{self.amount.hits:,} / {self.amount.of:,}" if isinstance(self.amount, Rate) and self.amount.of else ""

    def figure(self, earlier: "Measure | None" = None, named: str = "") -> Chart:
        series = Series(name=self.title, values=(self.value, earlier.value if earlier else None))
        return self.chart(ChartKind.FIGURE, self.title, [self.basis, named], [series])

    def chart(self, kind: ChartKind, title: str, labels: list[str], series: list[Series]) -> Chart:
        return Chart(
            kind=kind,
            title=title,
            labels=labels,
            series=series,
            unit=self._unit,
            higher_is_better=self.higher_is_better,
        )


def measures_of(tally: Tally, work: ModelWork | None = None) -> dict[str, Measure]:
    return dict(_measures(tally, work))


def score_title(name: str) -> str:
    return capfirst(str(label_for_field(name, Result)))


def _measures(tally: Tally, work: ModelWork | None) -> Iterator[tuple[str, Measure]]:
    yield "passed", Measure(_("Pass rate"), tally.passed, higher_is_better=True)
    yield "wrong", Measure(_("Wrong answers"), tally.count(Verdict.WRONG))
    yield "declined", Measure(_("Left unanswered"), tally.count(Verdict.DECLINED))
    yield "failed", Measure(_("Faults"), tally.count(Verdict.FAILED))
    yield "broken", Measure(_("Broken cases"), tally.count(Verdict.BROKEN))
    yield "flaky", Measure(_("Flaky cases"), sum(each.is_flaky for each in tally.results))
    yield from ((name, Measure(score_title(name), tally.score(name), higher_is_better=True)) for name in SCORES)
    if work:
        yield "first_try", Measure(_("First-try SQL success"), work.first_try, higher_is_better=True)
        yield "coverage", Measure(_("Context coverage"), work.covered, higher_is_better=True)
    # Times differ from run to run with the machine's load, so their change is not coloured.
    yield "median", Measure(_("Median time"), tally.milliseconds(0.5), "ms", None)
    yield "slow", Measure(_("Time, p95"), tally.milliseconds(0.95), "ms", None)
    yield "tokens", Measure(_("Tokens"), tally.total("tokens"))
    yield "cost", Measure(_("Cost"), tally.total("cost"))
