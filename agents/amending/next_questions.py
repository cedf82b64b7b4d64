"""What to ask after an answer. Each question has been compiled for this user from its request, or else read."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from django.contrib.auth.models import User

from agents.amending.drilling import fitting_grains, further_splits, narrowed
from agents.amending.edits import Compare, Drill, Edit, Remove, Split, UsePeriod
from agents.amending.parts import breakdowns
from agents.amending.shown import Shown, shown_by
from agents.context import QueryContext, Question
from agents.explaining.why import is_one_change
from agents.releases.current import published
from agents.replying.display import show_cell
from agents.replying.suggestions import working_questions
from agents.source_view import views_for
from metadata.language import gettext as _
from metadata.problems import Refusal
from metrics.query import Measure
from metrics.reading.outcomes import Request
from metrics.reading.reader import read
from metrics.wording import describe_grain

_OFFERED = 3

Next = tuple[str, Edit | None]  # with no edit, the words are sent as a question


def questions_after(user: User, context: QueryContext) -> list[Next]:
    """SQL has no request to change, so it is followed by new questions, about its metrics where it used any."""
    if not (answer := context.answer) or answer.request or not answer.sql:
        return next_questions(shown_by(user, context))
    about = [Measure(metric=caliber.partition(":")[0]) for caliber in answer.calibers]
    return [(text, None) for text in working_questions(views_for(user, published(), answer.source), about)[:_OFFERED]]


def next_questions(shown: Shown) -> list[Next]:
    """At most one of each kind, so that they lead in different directions."""
    if shown.request.shape != "figures" or shown.answer.options:
        return []
    has_cells = any(cell is not None for row in shown.answer.rows for cell in row)  # a total over no facts has none
    onward, wider = (_why, _split, _deeper, _compared, _over_time, _otherwise), (_unfiltered, _other_period, _all_time)
    kinds = onward if has_cells else wider
    firsts = (next((each for each in kind(shown) if _works(shown, each[1])), None) for kind in kinds)
    return list(islice(filter(None, firsts), _OFFERED))


def _works(shown: Shown, edit: Edit | None) -> bool:
    """A request with probes may still be refused once the data has been looked at."""
    compiled = shown.compiled(edit.apply(shown) if edit else shown.request)
    return compiled is not None and not compiled.probes


def _why(shown: Shown) -> Iterator[Next]:
    request, state = shown.request, shown.context.state
    if not request.comparison or breakdowns(request) or state.asks_why or not is_one_change(request):
        return
    text = _("Why did it change?")
    with suppress(Refusal):
        outcome = read(text, shown.view.reading_context(Question(text=text, last=state.last)))
        if isinstance(outcome, Request) and outcome.why and None not in shown.answer.rows[0]:
            yield text, None


def _split(shown: Shown) -> Iterator[Next]:
    if not shown.request.group_by:
        for dimension in further_splits(shown, shown.request):
            yield _("Split by {dimension}").format(dimension=dimension.label), Split(dimension=dimension.name)


def _deeper(shown: Shown) -> Iterator[Next]:
    """Into the leading group, or the latest bucket of a series."""
    request, answer = shown.request, shown.answer
    row = len(answer.rows) - 1 if request.grain and not request.ranking else 0
    is_the_whole = len(answer.rows) == 1 and not (request.group_by or request.ranking)  # `_split` offers the same
    if len(breakdowns(request)) == 1 and not is_the_whole:
        value = show_cell(answer.rows[row][0], answer.columns[0], request.grain)
        for dimension in further_splits(shown, narrowed(shown, row)):
            text = _("Break {value} down by {dimension}").format(value=value, dimension=dimension.label)
            yield text, Drill(row=row, split=Split(dimension=dimension.name))


def _compared(shown: Shown) -> Iterator[Next]:
    if shown.answer.period and not shown.request.comparison:
        yield _("Compare with a year earlier"), Compare(against="year")


def _over_time(shown: Shown) -> Iterator[Next]:
    if not breakdowns(shown.request):
        for grain in fitting_grains(shown.request.period):
            yield _("Show the trend {by_unit}").format(by_unit=describe_grain(grain)), Split(grain=grain)


def _otherwise(shown: Shown) -> Iterator[Next]:
    request = shown.request
    if request.group_by:
        at = breakdowns(request).index(request.group_by[-1])
        for dimension in further_splits(shown, request):
            text = _("Show by {dimension} instead").format(dimension=dimension.label)
            yield text, Split(at=at, dimension=dimension.name)


def _unfiltered(shown: Shown) -> Iterator[Next]:
    chips = [chip for chip in shown.answer.constraints if chip.kind == "filter"]
    for at, chip in reversed(list(enumerate(chips))):  # the latest is the likeliest cause
        yield _("Remove the filter {filter}").format(filter=chip.text), Remove(kind="filter", at=at)


def _all_time(shown: Shown) -> Iterator[Next]:
    if shown.request.period:
        yield _("Look at all time instead"), Remove(kind="period")


def _other_period(shown: Shown) -> Iterator[Next]:
    edit = UsePeriod(words="this year")
    if shown.request.period and edit.apply(shown).period != shown.request.period:
        yield _("Look at this year instead"), edit
