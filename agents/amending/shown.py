"""The answer that a change starts from."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.utils.functional import cached_property

from agents.answers import Answer
from agents.context import QueryContext
from agents.conversations.turns import answered_turn, context_of
from agents.releases.current import published
from agents.source_view import SourceView, views_for
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.compiler.compiling import Compiled, compile_request
from metrics.compiler.context import Context
from metrics.compiler.directory import ListedCaliber
from metrics.definitions import Dimension
from metrics.health import failed_keys
from metrics.query import MetricQuery
from metrics.querying import context_for, model_of


@dataclass(frozen=True)
class Shown:
    context: QueryContext
    answer: Answer
    request: MetricQuery
    view: SourceView

    @cached_property
    def calibers(self) -> dict[str, list[ListedCaliber]]:
        """For each metric that the answer used, operands included, the calibers that the user can have today."""
        return {
            listed.metric.name: list(listed.calibers)
            for listed in self.view.metrics
            if any(self.used(listed.metric.name, caliber.name) for caliber in listed.metric.calibers)
        }

    @cached_property
    def categories(self) -> list[Dimension]:
        """Those by which the user can split and filter every figure in the answer."""
        reached = [
            {dimension.name for dimension in each.dimensions}
            for measure in self.request.measures
            for each in self.calibers.get(measure.metric, ())
            if self.used(measure.metric, each.caliber.name)
        ]
        return [
            dimension
            for dimension in self.view.definitions.dimensions
            if dimension.type == "category" and reached and all(dimension.name in names for names in reached)
        ]

    def used(self, metric: str, caliber: str) -> bool:
        return f"{metric}:{caliber}" in self.answer.calibers

    def compiled(self, request: MetricQuery) -> Compiled | None:
        """None where this user would be refused it. No figure is fetched."""
        try:
            compiled = compile_request(request, model_of(self.view.definitions, self.view.source), self._compiling)
        except Refusal:
            return None
        return compiled if compiled.datasets.isdisjoint(self._broken) else None

    @cached_property
    def _compiling(self) -> Context:
        return context_for(self.view.source, self.view.user, self.view.asker, self.view.today, None)

    @cached_property
    def _broken(self) -> set[str]:
        return set(failed_keys(self.view.source))


def shown_in(user: User, turn: str) -> Shown:
    """One of the user's own turns, if their access today still covers its answer."""
    return shown_by(user, context_of(answered_turn(user, turn), user))


def shown_by(user: User, context: QueryContext) -> Shown:
    answer = context.answer
    if not (answer and answer.request and answer.source):
        raise refuse(Code.UNANSWERABLE, _("This answer cannot be changed here. Ask in your own words instead."))
    (view,) = views_for(user, published(), answer.source)
    if not view.knows(answer.request):
        raise refuse(Code.UNANSWERABLE, _("The definitions have changed since this was answered. Ask again."))
    return Shown(context, answer, answer.request, view)


def no_such_part() -> Refusal:
    return refuse(Code.INVALID, _("This change does not fit that answer."))
