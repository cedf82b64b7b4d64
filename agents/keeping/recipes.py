"""All that is needed to get an answer again, and none of its result."""

from collections import Counter
from datetime import date

from django.contrib.auth.models import User

from agents.answers import Answer, Status
from agents.approved import match
from agents.context import State
from agents.conversations.turns import answered_turn, context_of, day_of
from agents.exploring.state import Earlier
from agents.keeping.dating import Wording
from agents.models import Turn
from agents.releases.current import Published
from agents.releases.saved import Match
from agents.replying.replies import reading_notes
from agents.source_view import SourceView, no_source, views_for
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.periods.calendar import Period
from metrics.query import MetricQuery
from metrics.reading.drawing import View

_FORM = {"trust", "rung", "source", "columns", "calibers", "caliber_cards", "period", "previous_period", "constraints"}


class Recipe(Frozen):
    """It has a `request`, or else an `approved` query, or else the SQL of an exploration in `earlier`."""

    source: str
    day: date  # when it was asked
    access: str  # the fingerprint of the access that it was asked under
    calibers: tuple[str, ...] = ()
    request: MetricQuery | None = None
    asks_why: bool = False
    chart: View | None = None
    approved: Match | None = None
    earlier: Earlier | None = None
    form: Answer | None = None  # an exploratory answer without its rows and words
    wordings: dict[str, Wording] = {}  # in a pin, for each of `periods`
    marks: dict[str, str] = {}  # in a pin, what each caliber was when its owner last took note

    @property
    def periods(self) -> dict[str, Period]:
        """Those that can be changed, named as an approved query's gaps are."""
        if request := self.request:
            held = {"period": request.period, "period2": request.comparison and request.comparison.period}
        else:
            held = {name: fill.period for name, fill in self.approved.fills.items()} if self.approved else {}
        return {name: period for name, period in sorted(held.items()) if period}

    @property
    def state(self) -> State:
        """What a conversation goes on from."""
        return State(source=self.source, last=self.request, earlier=self.earlier, asks_why=self.asks_why)

    def stored(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude_defaults=True)


def recipe_of(user: User, key: str, release: Published) -> tuple[Recipe, Turn, Answer]:
    """For one of the user's own turns, if their present access still covers its answer."""
    turn = answered_turn(user, key)
    context = context_of(turn, user)
    answer, state = context.answer, context.state
    if not answer or answer.status is not Status.ANSWERED or not answer.source:
        raise refuse(Code.UNANSWERABLE, answer.text if answer else _("This question has no answer yet."))
    day = day_of(turn, view_of(user, release, answer.source).source)
    recipe = Recipe(source=answer.source, day=day, access=turn.access, calibers=answer.calibers, chart=answer.chart)
    if answer.request:
        return recipe.but(request=_with_its_calibers(answer.request, answer), asks_why=state.asks_why), turn, answer
    if (earlier := state.earlier) and answer.approved:
        found = matched(earlier.question, view_of(user, release, answer.source, day), release)
        if found and found.key == answer.approved:
            return recipe.but(approved=found, earlier=earlier), turn, answer
    elif earlier and earlier.completed_sql and answer.trust == "exploratory":
        form = Answer(status=answer.status, text="", **answer.model_dump(include=_FORM | {"readings"}))
        notes = (*reading_notes(answer.readings), *earlier.assumed)
        return recipe.but(earlier=earlier, form=form.but(notes=notes)), turn, answer
    raise refuse(Code.UNANSWERABLE, _("This answer cannot be run again as it is. Ask the question again."))


def view_of(user: User, release: Published, source: str, today: date | None = None) -> SourceView:
    for view in views_for(user, release, today=today, unpublished=True):
        if view.name == source:
            return view
    raise no_source()


def matched(question: str, view: SourceView, release: Published) -> Match | None:
    return match(question, view, release, exact=True) or match(question, view, release, exact=False)


def _with_its_calibers(request: MetricQuery, answer: Answer) -> MetricQuery:
    """Left to the rules, another reader's department or a new standard would change what is counted."""
    used = [card.id.split(":", 1) for card in answer.caliber_cards if card.others]
    times = Counter(name.split(":", 1)[0] for name in answer.calibers)
    calibers = {metric: caliber for metric, caliber in used if times[metric] == 1}
    return request.but(calibers=request.calibers | calibers)
