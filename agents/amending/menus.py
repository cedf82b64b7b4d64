"""What each chip and row offers. An offer is made only if its request compiles for this user."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from agents.amending.drilling import fitting_grains, further_splits, narrowed
from agents.amending.edits import Compare, Drill, Edit, Rank, Remove, Split, UseCaliber, UsePeriod, common_periods
from agents.amending.parts import breakdowns, item
from agents.amending.shown import Shown
from agents.replying.display import show_cell
from agents.replying.replies import level_name
from metadata.language import gettext as _
from metrics.definitions import Dimension, in_language
from metrics.query import TIME, Comparison, Measure, MetricQuery
from metrics.wording import ConstraintKind, describe_comparison, describe_grain, describe_measure

_DRILLS_BY_DIMENSION, _DRILLS_BY_TIME = 6, 2


@dataclass(frozen=True)
class Offer:
    label: str
    edit: Edit
    detail: str = ""
    is_current: bool = False


@dataclass(frozen=True)
class Menu:
    title: str
    offers: list[Offer]
    removal: Offer | None = None


def chip_menu(shown: Shown, kind: ConstraintKind, at: int | None) -> Menu:
    """With no position, for a chip that is being added."""
    title, offers = {
        "metric": (_("Caliber"), _calibers(shown, at or 0)),
        "period": (_("Period"), _periods(shown)),
        "breakdown": (_("Split by"), _splits(shown, at)),
        "ranking": (_("Ranking"), _rankings(shown)),
        "comparison": (_("Comparison"), _comparisons(shown)),
    }.get(kind, ("", iter(())))
    label = _("All time") if kind == "period" else _("Remove")
    removals = [] if at is None else [Offer(label, Remove(kind=kind, at=at))]
    return Menu(title, list(_working(shown, offers)), next(_working(shown, removals), None))


def additions(shown: Shown) -> list[tuple[ConstraintKind, str]]:
    """The chips that the answer does not have yet, and could."""
    request = shown.request
    possible: list[tuple[ConstraintKind, str, Iterable[Offer]]] = [
        ("period", _("Period"), () if shown.answer.period else _periods(shown)),
        ("breakdown", _("Split by"), _splits(shown)),
        ("ranking", _("Ranking"), _rankings(shown) if breakdowns(request) and not request.ranking else ()),
        ("comparison", _("Comparison"), () if request.comparison else _comparisons(shown)),
    ]
    return [(kind, label) for kind, label, offers in possible if any(_working(shown, offers))]


def row_menu(shown: Shown, row: int) -> Menu:
    request, answer = narrowed(shown, row), shown.answer
    groups = len(breakdowns(shown.request))
    cells = zip(answer.rows[row][:groups], answer.columns, strict=False)
    title = " · ".join(show_cell(cell, column, shown.request.grain) for cell, column in cells)

    def drills(offers: Iterable[tuple[str, Split]], most: int) -> list[Offer]:
        return list(islice(_working(shown, (Offer(label, Drill(row=row, split=by)) for label, by in offers)), most))

    by_dimension = drills(_by_dimension(further_splits(shown, request)), _DRILLS_BY_DIMENSION)
    by_time = drills(_by_time(request), _DRILLS_BY_TIME)
    alone = drills([(_("Only this"), Split())], 1 if groups else 0)
    is_series = breakdowns(shown.request) == [TIME]
    return Menu(title, [*by_time, *by_dimension, *alone] if is_series else [*by_dimension, *by_time, *alone])


def _working(shown: Shown, offers: Iterable[Offer]) -> Iterator[Offer]:
    return (offer for offer in offers if shown.compiled(offer.edit.apply(shown)))


def _splits(shown: Shown, at: int | None = None) -> Iterator[Offer]:
    """In place of the breakdown `at`, or else beside the others."""
    request = shown.request
    is_time = at is not None and item(breakdowns(request), at) == TIME
    by_time = list(_by_time(request)) if is_time or not request.grain else []
    by_dimension = list(_by_dimension(further_splits(shown, request)))
    for label, split in [*by_time, *by_dimension] if is_time else [*by_dimension, *by_time]:
        yield Offer(label, split.but(at=at), is_current=is_time and split.grain == request.grain)


def _comparisons(shown: Shown) -> Iterator[Offer]:
    now = shown.request.comparison
    for edit in (Compare(against="year"), Compare(against="previous")):
        label = describe_comparison(Comparison(against=edit.against))
        yield Offer(label, edit, is_current=bool(now and now.against == edit.against))


def _by_dimension(dimensions: Iterable[Dimension]) -> Iterator[tuple[str, Split]]:
    return ((_("by {dimension}").format(dimension=each.label), Split(dimension=each.name)) for each in dimensions)


def _by_time(request: MetricQuery) -> Iterator[tuple[str, Split]]:
    return ((describe_grain(grain), Split(grain=grain)) for grain in fitting_grains(request.period))


def _calibers(shown: Shown, at: int) -> Iterator[Offer]:
    """The measure's own, then those of each metric in its formula that has a choice."""
    request, definitions = shown.request, shown.view.definitions
    measure = item(request.measures, at)
    operands = set(shown.view.names.lexicon.reach.operands(measure.metric))
    choices = [name for name, calibers in shown.calibers.items() if name in operands and len(calibers) > 1]
    for metric in (measure.metric, *choices):
        named = measure.caliber if metric == measure.metric else None
        for caliber in (each.caliber for each in shown.calibers.get(metric, ())):
            label = describe_measure(Measure(metric=metric, caliber=caliber.name), definitions)
            yield Offer(
                f"{label if caliber.names else definitions.metric[metric].label} · {level_name(caliber.level)}",
                UseCaliber(at=at, metric=metric, caliber=caliber.name),
                in_language(caliber.definition),
                is_current=caliber.name == named if named else shown.used(metric, caliber.name),
            )


def _periods(shown: Shown) -> Iterator[Offer]:
    for words, label in common_periods().items():
        edit = UsePeriod(words=words)
        yield Offer(label, edit, is_current=edit.apply(shown).period == shown.request.period)


def _rankings(shown: Shown) -> Iterator[Offer]:
    now = shown.request.ranking
    for descending, wording in ((True, _("Highest {count}")), (False, _("Lowest {count}"))):
        for limit in (3, 5, 10, 20) if descending else (3, 5, 10):
            is_current = bool(now and (now.limit, now.descending) == (limit, descending))
            yield Offer(wording.format(count=limit), Rank(limit=limit, descending=descending), is_current=is_current)
