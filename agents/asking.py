"""What the doors call. Each function is one request by one user."""

import logging
import re
import uuid
from collections.abc import Callable
from datetime import date

from django.contrib.auth.models import User
from django.utils import timezone

from agents.answers import Answer
from agents.context import QueryContext, State
from agents.conversations import last_state, save_turn
from agents.desk import Desk
from agents.dispatcher import respond
from agents.releases import Published, published
from agents.replies import figures_reply, refusal_reply
from agents.source_view import SourceView, no_source, views_for
from agents.suggestions import working_questions
from metadata import rate
from metadata.language import Language, current_language, language_of, listed, speaking
from metadata.language import gettext as _
from metadata.problems import Code, refuse
from metrics.compiler.directory import ListedMetric
from metrics.periods.reading import PeriodContext, PeriodSpan, find_periods
from metrics.query import MetricQuery
from metrics.reading.cover import period_context
from metrics.reading.reader import LONGEST_QUESTION, check_length
from metrics.text import normalise

logger = logging.getLogger(__name__)


def ask(
    user: User,
    question: str,
    *,
    source: str | None = None,
    conversation: str | None = None,
    today: date | None = None,
    on_step: Callable[[str], None] | None = None,
) -> Answer:
    """Answer one question. A `Refusal` is raised only where no turn could begin."""
    state = last_state(user, conversation) if conversation else State()
    release = published()
    context = opening(question, state, release, source, today)
    rate.spend(user)
    desk = Desk(user, release, context, on_step=on_step)
    answer, context = take_turn(context, desk)
    answer = answer.model_copy(update={"conversation": conversation or str(uuid.uuid4())})
    access = next((view.policy.fingerprint for view in desk.views if view.name == answer.source), "")
    save_turn(user, context, answer, access, is_first=not conversation)
    return answer


def opening(question: str, state: State, release: Published, source: str | None, today: date | None) -> QueryContext:
    if not question.strip():
        raise refuse(Code.INVALID, _("The question is empty."))
    # One character past the limit is enough to refuse it, and the rest need not be stored.
    question = question.strip()[: LONGEST_QUESTION + 1]
    language = _language_of(question, state)
    return QueryContext(
        question=question, language=language, source=source, today=today, release=release.number, state=state
    )


def take_turn(context: QueryContext, desk: Desk) -> tuple[Answer, QueryContext]:
    trace_id, state = uuid.uuid4().hex, context.state
    with speaking(context.language):
        try:
            answer, state = respond(context, desk)
        except Exception:
            logger.exception("Turn %s failed", trace_id)
            message = _("Something went wrong on our side. The log has the details under {trace}.")
            answer = refusal_reply(refuse(Code.INTERNAL, message.format(trace=trace_id)))
    stamp = {"language": context.language, "release": context.release, "trace_id": trace_id}
    state = state.model_copy(update={"language": context.language})
    return answer.model_copy(update=stamp), context.model_copy(update={"state": state})


def answer_request(user: User, request: MetricQuery, *, source: str | None = None, today: date | None = None) -> Answer:
    """Answer a typed request, outside any conversation. What cannot be answered raises `Refusal`."""
    rate.spend(user)
    release = published()
    view = _view_for(request, views_for(user, release, source, today))
    answer = figures_reply(request, view.run(request), view)
    return answer.model_copy(
        update={"language": current_language(), "release": release.number, "trace_id": uuid.uuid4().hex}
    )


def read_periods(user: User, text: str, today: date | None, source: str | None = None) -> list[PeriodSpan]:
    """Fiscal years and named periods are those of the source, where it is named or the user has only one."""
    check_length(text)
    views = views_for(user, published(), source, today)
    if len(views) != 1:
        return find_periods(normalise(text), PeriodContext(today=today or timezone.localdate()))
    return find_periods(normalise(text), period_context(views[0].definitions, views[0].today))


def metric_listing(user: User, source: str | None = None) -> dict[str, list[ListedMetric]]:
    views = views_for(user, published(), source)
    return {view.name: view.metrics for view in views}


def starter_questions(user: User) -> list[str]:
    return working_questions(views_for(user, published()))


def _view_for(request: MetricQuery, views: list[SourceView]) -> SourceView:
    fitting = [view for view in views if view.knows(request)] or views
    if not fitting:
        raise no_source()
    if len(fitting) > 1:
        raise refuse(Code.AMBIGUOUS, _("Name the source: {names}.").format(names=listed(view.name for view in fitting)))
    return fitting[0]


def _language_of(question: str, state: State) -> Language:
    """A Chinese name does not make an English sentence Chinese, and "2" or "Q3" is in neither language."""
    words = len(re.findall(r"[A-Za-z]{2,}", question))
    if language_of(question) == "zh":
        return "en" if words >= 3 * len(re.findall(r"[^\x00-\xff]+", question)) else "zh"
    is_reply = words == 0 or (words <= 2 and state.pending is not None)
    return state.language if state.language and is_reply else "en"
