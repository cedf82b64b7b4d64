"""Runs a recipe as one user, through the guard like any question."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from agents.answers import Answer
from agents.approved import answer_match, sql_of
from agents.approved.answering import approved_reply
from agents.context import Access, QueryContext
from agents.conversations.turns import save_turn
from agents.explaining.why import why_reply, without_groups
from agents.exploring.answering import with_result
from agents.keeping.recipes import Recipe
from agents.releases.current import Published
from agents.releases.saved import Template
from agents.replying.replies import figures_reply
from agents.source_view import SourceView
from agents.tools import ToolContext
from agents.tracing import traced
from metadata.connectors import Row
from metadata.executor import Approved, Result, run_sql, stream
from metadata.language import current_language
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.periods.calendar import DAY
from metrics.query import MetricQuery
from metrics.querying import stream_request


def run(recipe: Recipe, view: SourceView, release: Published) -> Answer:
    require_defined(recipe, view, release)
    with traced(view.user, "request") as trace:
        trace.made_under(view.name, view.policy.fingerprint)
        stamp: dict[str, object] = {"language": current_language(), "release": release.number, "trace_id": trace.id}
        stamp |= {"answered_at": timezone.now(), "chart": recipe.chart}
        return _with_reasons(_answer(recipe, view, release), recipe).model_copy(update=stamp)


@contextmanager
def streamed(
    recipe: Recipe, view: SourceView, release: Published, limit: int
) -> Iterator[tuple[Answer, Iterator[Row]]]:
    """An answer that says only where the rows come from, and every row. Reading past `limit` raises."""
    require_defined(recipe, view, release)
    if recipe.request:
        request = _request(recipe, view)
        with stream_request(
            request, view.definitions, view.source, view.user, asker=view.asker, today=view.today, limit=limit
        ) as (figures, rows):
            yield figures_reply(request, figures, view), rows
        return
    sql = Approved(sql_of(recipe.approved, view, release)) if recipe.approved else _explored_sql(recipe)
    with stream(view.source, sql, view.user, purpose="export", limit=limit) as opened:
        result = Result(opened.columns, (), False, opened.sql, opened.limited_by_access, opened.notes, 0, ())
        answer = (
            approved_reply(recipe.approved, result, view, release) if recipe.approved else _explored(recipe, result)
        )
        yield answer, opened.rows


def start_conversation(question: str, recipe: Recipe, view: SourceView, release: Published) -> Answer:
    """The recipe's answer as the first turn of a new conversation of the user's."""
    ids = {"turn": uuid.uuid4().hex, "conversation": str(uuid.uuid4())}
    answer = run(recipe, view, release).model_copy(update=ids)
    access = Access(source=view.name, fingerprint=view.policy.fingerprint)
    state = recipe.state.but(last=answer.request, language=answer.language, access=access.fingerprint)
    context = QueryContext(question=question, language=answer.language, today=view.today, state=state, answer=answer)
    context = context.but(**ids, is_first=True, release=release.number, written_under=access)
    save_turn(view.user, context, access.fingerprint, is_new=True)
    return answer


def require_defined(recipe: Recipe, view: SourceView, release: Published) -> None:
    """A caliber that has gone is never replaced by another."""
    if recipe.approved and not template_of(recipe, release):
        raise refuse(Code.NOT_FOUND, _("The approved query behind this has been withdrawn."))
    asked = {measure.metric for measure in recipe.request.measures} if recipe.request else None
    for metric, caliber in (name.split(":", 1) for name in recipe.calibers):
        if (asked is None or metric in asked) and not view.defined({metric: caliber}):
            message = _("The caliber “{caliber}” of {metric} is no longer defined.")
            known = view.definitions.metric.get(metric)
            raise refuse(Code.NOT_FOUND, message.format(caliber=caliber, metric=known.label if known else metric))
    if recipe.request and not view.knows(recipe.request):
        raise refuse(Code.NOT_FOUND, _("A dimension or term that this uses is no longer defined."))


def template_of(recipe: Recipe, release: Published) -> Template | None:
    templates = release.content.approved.get(recipe.source, ())
    return next((each for each in templates if recipe.approved and each.key == recipe.approved.key), None)


def _answer(recipe: Recipe, view: SourceView, release: Published) -> Answer:
    if recipe.approved:
        stamp = {"rung": 2, "approved": recipe.approved.key}
        return answer_match(recipe.approved, view, release).model_copy(update=stamp)
    if not recipe.request:
        answer = _explored(recipe, run_sql(view.source, _explored_sql(recipe), view.user))
        return answer.but(complete_through=view.today - DAY)
    request = _request(recipe, view)
    figures = view.run(request)
    if recipe.asks_why:
        return why_reply(recipe.request, figures, "any", view, ToolContext(view.user, release, view.today), [])
    return figures_reply(request, figures, view)


def _request(recipe: Recipe, view: SourceView) -> MetricQuery:
    assert recipe.request
    request = recipe.request.but(calibers=view.defined(recipe.request.calibers))
    return without_groups(request) if recipe.asks_why else request


def _explored_sql(recipe: Recipe) -> str:
    assert recipe.earlier
    return recipe.earlier.completed_sql


def _explored(recipe: Recipe, result: Result) -> Answer:
    assert recipe.form and recipe.earlier
    if [column.name for column in result.columns] != [column.name for column in recipe.form.columns]:
        raise refuse(Code.UNANSWERABLE, _("This answer cannot be run again as it is. Ask the question again."))
    return with_result(recipe.form, result, list(filter(None, [recipe.form.period, recipe.form.previous_period])))


def _with_reasons(answer: Answer, recipe: Recipe) -> Answer:
    """Whoever reads it now did not name the calibers."""
    reason = {"reason": _("It is the one that the original answer used.")}
    cards = (card.model_copy(update=reason if card.id in recipe.calibers else {}) for card in answer.caliber_cards)
    return answer.but(caliber_cards=tuple(cards))
