"""What the doors call. Each function is one request by one user."""

import logging
import re
import uuid
from collections.abc import Callable
from contextlib import nullcontext
from datetime import date

from django.contrib.auth.models import User
from django.utils import timezone

from agents.analysis import may_analyse
from agents.answers import Answer
from agents.charting.switching import with_wish
from agents.context import QueryContext, State, Typed
from agents.conversations.carrying import within_access
from agents.conversations.turns import answered_turn, asked_anew, context_of, last_state, saved_turn
from agents.desk import Desk
from agents.explaining.running import Subject, skill_reply
from agents.graph import flow
from agents.graph.running import running
from agents.releases.current import published
from agents.replying.replies import figures_reply, internal_fault, refusal_reply
from agents.replying.suggestions import working_questions
from agents.source_view import SourceView, no_source, views_for
from agents.tools import ToolContext
from agents.tracing import Recording, traced
from agents.typed_values import with_stored_values
from metadata import rate
from metadata.connectors import Cancel
from metadata.language import Language, current_language, language_of, listed, speaking
from metadata.language import gettext as _
from metadata.outages import DATABASE_DOWN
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
    turn: str | None = None,
    typed: Typed | None = None,
    again: str | None = None,
    on_stored: Callable[[QueryContext], None] | None = None,
    on_step: Callable[[str], None] | None = None,
    cancel: Cancel | None = None,
) -> Answer:
    """Answer one question. A `Refusal` is raised only where no turn could begin.

    A turn that the caller names can be stopped by that name. Asked again under it, it gives the stored answer, or
    goes on from its last step if it was interrupted. One with no name is stopped by `cancel`.
    With `typed`, that request is answered and `question` is only the line that is shown for it.
    With `again`, the turn of that name is asked anew, from the state before it.
    With `on_stored`, the question is stored before any work is done on it, which costs one more write.
    """
    with running(user, turn) if turn else nullcontext(cancel) as stop:
        saved = saved_turn(user, turn) if turn else None
        if saved and not again and saved.question != _clipped(question):
            raise refuse(Code.INVALID, _("This turn belongs to another question."))
        if saved and saved.answer:
            return saved.answer
        release = published()
        context = saved or (asked_anew(user, again) if again else None)
        if context is None:
            context = opening(question, last_state(user, conversation) if conversation else State(), source, today)
            context = context.but(conversation=conversation or str(uuid.uuid4()), is_first=not conversation)
            context = context.but(typed=typed, language=(typed and typed.language) or context.language)
        context = context.but(turn=turn or context.turn)
        rate.spend(user)
        desk = Desk(user, release, context, cancel=stop, on_step=on_step)
        desk.has_saved = saved is not None
        context = within_access(context, desk.find)
        if on_stored:
            desk.save(context)
            on_stored(context)
        return take_turn(context, desk)[0]


def analyse(user: User, turn: str) -> Answer:
    """The turn's answer with its `analysis`, where a model may word it. It is paid for once."""
    context = context_of(answered_turn(user, turn), user)
    rate.spend(user)
    return with_analysis(context, Desk(user, published(), context))


def opening(question: str, state: State, source: str | None, today: date | None) -> QueryContext:
    if not (question := _clipped(question)):
        raise refuse(Code.INVALID, _("The question is empty."))
    if re.search("[\ud800-\udfff]", question):  # what Python makes of a command's argument in another encoding
        raise refuse(Code.INVALID, _("The question is not text in UTF-8."))
    language = _language_of(question, state)
    return QueryContext(
        question=question, language=language, turn=uuid.uuid4().hex, source=source, today=today, state=state
    )


def take_turn(context: QueryContext, desk: Desk) -> tuple[Answer, QueryContext]:
    if context.release != desk.release.number:  # what was planned under another release is not resumed
        context = context.but(release=desk.release.number, case=None, errand=None)
    with speaking(context.language), traced(desk.user, store=desk.keeps_trace) as trace:
        try:
            context = with_wish(flow.run(context, desk))
        except DATABASE_DOWN:
            raise  # no answer is stored, so the turn can be resumed
        except Exception:
            logger.exception("Turn %s failed", trace.id)
            context = context.answered(refusal_reply(internal_fault(trace.id)), source=None)
        assert context.answer
        stamp = context.model_dump(include={"conversation", "turn", "language"})
        stamp["release"] = context.answer.release or context.release  # a result that is only redrawn keeps its own
        stamp["answered_at"] = context.answer.answered_at or timezone.now()
        answer = context.answer.model_copy(update=stamp | {"usage": desk.usage, "trace_id": trace.id})
        _note(trace, answer, desk.access_to(answer.source))
        context = context.but(
            answer=answer, errand=None, before=None, state=context.state.but(language=context.language)
        )
        desk.save(context)
    return answer, context


def with_analysis(context: QueryContext, desk: Desk) -> Answer:
    assert context.answer
    if not may_analyse(context.answer, desk):
        return context.answer
    with (
        speaking(context.language),
        traced(desk.user, "analysis", continuing=context.answer.trace_id, store=desk.keeps_trace) as trace,
    ):
        trace.made_under(context.answer.source, desk.access_to(context.answer.source))
        answer = (flow.run(context.but(wants_analysis=True), desk).answer or context.answer).model_copy(
            update={"usage": desk.usage}
        )
        desk.save(context.but(answer=answer))
    return answer


def answer_request(
    user: User,
    request: MetricQuery,
    *,
    source: str | None = None,
    today: date | None = None,
    cancel: Cancel | None = None,
) -> Answer:
    """Answer a typed request, outside any conversation. What cannot be answered raises `Refusal`."""
    rate.spend(user)
    release = published()
    view = _view_for(request, views_for(user, release, source, today))
    with traced(user, "request") as trace:
        stamp = {"language": current_language(), "release": release.number, "trace_id": trace.id}
        request = with_stored_values(request, view)
        answer = figures_reply(request, view.run(request, cancel), view).model_copy(update=stamp)
        _note(trace, answer, view.policy.fingerprint)
    return answer


def answer_with_skill(
    user: User, skill: str, subject: Subject, *, today: date | None = None, cancel: Cancel | None = None
) -> Answer:
    """Run a published skill, outside any conversation. What cannot be answered raises `Refusal`."""
    rate.spend(user)
    release = published()
    if not (view := next(iter(views_for(user, release, subject.source, today, unpublished=True)), None)):
        raise no_source()
    with traced(user, "skill") as trace:
        stamp = {"language": current_language(), "release": release.number, "trace_id": trace.id}
        answer = skill_reply(ToolContext(user, release, view.today, cancel), skill, subject).model_copy(update=stamp)
        _note(trace, answer, view.policy.fingerprint)
    return answer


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


def _note(trace: Recording, answer: Answer, access: str) -> None:
    trace.made_under(answer.source, access)
    trace.root.set(status=str(answer.status), intent=str(answer.intent), rung=answer.rung, release=answer.release)
    trace.root.set(route=str(answer.route), snapshot=answer.snapshot_version)


def _clipped(question: str) -> str:
    """One character past the limit is enough to refuse it, and the rest need not be stored."""
    return question.strip()[: LONGEST_QUESTION + 1]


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
