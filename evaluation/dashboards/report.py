"""All that the page of a finished run shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.utils.functional import cached_property

from agents.charting.spec import Chart
from agents.releases.current import Content
from evaluation.cases.visibility import Viewer
from evaluation.changes import Change, changes_between
from evaluation.changes.describing import Edit, describe, last_edits
from evaluation.comparing import compare
from evaluation.dashboards.measures import SCORES, Measure, measures_of, score_title
from evaluation.dashboards.pairs import Pair, Shift, in_full, pairs_of
from evaluation.dashboards.releases import rung_name
from evaluation.dashboards.sides import Side, reference_side, side_of
from evaluation.dashboards.tallies import ModelWork, Tally
from evaluation.models import Result, Run, RunKind
from evaluation.runs.running import release_numbered
from evaluation.runs.usage import changes_used
from metrics.admin import changes as wording
from metrics.ownership import Holdings

CASES_A_PAGE = 25
MOST_CHANGES = 30
MOST_TRACED = 500  # newly failing cases that are counted against the changes that they used
HEADLINES = ("passed", "wrong", "declined", "first_try", "slow", "cost")


@dataclass(frozen=True, slots=True)
class Suspect:
    lines: list[wording.Change]
    failing: int  # how many of the newly failing cases used it
    edit: Edit | None


@dataclass(frozen=True, slots=True)
class Sight:
    """What takes access to the data."""

    asked: Sequence[str]
    old: Side | None
    new: Side | None
    reference: Side | None
    remarks: Sequence[str]


@dataclass(frozen=True, slots=True)
class CaseCard:
    result: Result
    shift: Shift
    has_other_rows: bool  # than the old answer; like a verdict, it quotes no data
    rung: str
    scores: list[tuple[str, bool | None, bool]]  # with whether a model judged it
    changes: list[wording.Change]
    sight: Sight | None


class Report:
    """It counts and shows only what belongs to the sources in which the viewer owns something."""

    def __init__(self, run: Run, against: Run | None, own: Holdings) -> None:
        self.run, self.beside, self._own = run, against or run.baseline, own
        self._sources = dict(own.sources().values_list("pk", "name"))
        self._against, self._viewer = against, Viewer(own.user)
        self.pairs = pairs_of(Result.objects.filter(source__in=self._sources), run, against)

    @cached_property
    def newly_failing(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.shift is Shift.NEWLY_FAILING]

    @property
    def still_wrong(self) -> int:
        return sum(pair.shift is Shift.STILL_WRONG for pair in self.pairs)

    @property
    def shifts(self) -> list[tuple[Shift, int]]:
        return list(Counter(pair.shift for pair in self.pairs).items())

    @property
    def tags(self) -> list[str]:
        return sorted({tag for pair in self.pairs for tag in pair.new.tags})

    @cached_property
    def measures(self) -> dict[str, tuple[Measure, Measure | None]]:
        """Now and before. A run that holds only the cases that failed gives no figures to compare with."""
        new, old = Tally([pair.new for pair in self.pairs]), Tally([pair.old for pair in self.pairs if pair.old])
        is_whole = old.results and self.beside and self.beside.kind != RunKind.BASELINE
        before = measures_of(old, ModelWork.of(old)) if is_whole else {}
        return {name: (now, before.get(name)) for name, now in measures_of(new, ModelWork.of(new)).items()}

    @property
    def figures(self) -> list[Chart]:
        return [now.figure(before, str(self.beside)) for now, before in map(self.measures.__getitem__, HEADLINES)]

    @cached_property
    def changes(self) -> list[Change]:
        before: Content = self._against.content if self._against else release_numbered(self.run.base).content
        shown = {"", *self._sources.values()}
        return [change for change in changes_between(before, self.run.content) if change.place.source in shown]

    @cached_property
    def suspects(self) -> list[Suspect]:
        """The changes, first those that most of the newly failing cases used."""
        failing = self.newly_failing[:MOST_TRACED]
        full = in_full(failing)
        used = Counter(change.place for pair in failing for change in changes_used(full[pair.new.pk], self.changes))
        first = sorted(self.changes, key=lambda change: -used[change.place])[:MOST_CHANGES]
        edits = last_edits(first, self._sources)
        return [Suspect(describe([change]), used[change.place], edits.get(change.place)) for change in first]

    def page(self, number: str, shift: str, tag: str, key: str) -> "tuple[Page[Pair], list[CaseCard]]":
        chosen = [
            pair
            for pair in self.pairs
            if shift in ("", pair.shift) and tag in ("", *pair.new.tags) and key in ("", pair.new.key)
        ]
        page = Paginator(chosen, CASES_A_PAGE).get_page(number)
        full = in_full(list(page))
        return page, [self._card(full[pair.new.pk], pair.shift) for pair in page]

    def _card(self, result: Result, shift: Shift) -> CaseCard:
        old, new = result.before.answer if result.before else None, result.answer
        return CaseCard(
            result=result,
            shift=shift,
            has_other_rows=bool(old and new and not compare(old.rows, new.rows).is_same),
            rung=rung_name(result.rung),
            scores=[(score_title(name), getattr(result, name), name in result.judged) for name in SCORES],
            changes=describe(changes_used(result, self.changes)[:MOST_CHANGES]),
            sight=self._sight(result) if self._viewer.may_see(result) else None,
        )

    def _sight(self, result: Result) -> Sight:
        new, before = result.answer, result.before
        old = before.answer if before and self._viewer.may_see(before) else None
        reference = (result.reference_sql, result.reference_rows or (), result.reference_error)
        return Sight(
            asked=result.asked,
            old=side_of(old, new) if old else None,
            new=side_of(new, old) if new else None,
            reference=reference_side(*reference) if any(reference) else None,
            remarks=[remark for remark in result.judged.values() if remark],
        )
