"""The knowledge step. It runs last and leaves nothing of a document in the state, so no plan or SQL can see one."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial

from django.db import connections

from agents.answers import Answer, Intent, Option, Route, Status
from agents.context import Errand, QueryContext
from agents.desk import Desk
from agents.dispatching.understanding import SPELLING
from agents.knowledge.confirmed import confirmed_passages
from agents.knowledge.finding import clearly_answer, passages_for
from agents.knowledge.joining import joined, with_notes
from agents.knowledge.outside import can_consult, with_outside
from agents.knowledge.wording import answer_from, quoted
from agents.replying.replies import declined_reply, internal_fault, refusal_reply, unread_reply
from agents.replying.suggestions import working_questions
from agents.tracing import span
from metadata.language import gettext as _
from metadata.language import sentences
from metadata.problems import Code, Refusal
from metrics.reading.outcomes import METRIC

logger = logging.getLogger(__name__)
_NO_QUESTION = (Intent.CHAT, Intent.CALIBER_CHANGE)


def consult(context: QueryContext, desk: Desk) -> QueryContext:
    errand, data = context.errand, context.answer
    if data and data.error and data.error.code is Code.CANCELLED:
        return context.but(errand=None)
    if errand and errand.route in (Route.BOTH, Route.DATA_FIRST):
        return _beside_the_data(context, errand, desk).but(errand=None)
    if errand and data:
        return _second_chance(context, errand, data, desk).but(errand=None)
    return _alone(context, errand, desk).but(errand=None)


def start_beside(errand: Errand, desk: Desk) -> None:
    """On a thread of its own: a turn that waited for one of the pool's could wait for ever."""

    def work() -> Answer:
        try:
            with span("consult.beside"):
                return _surviving(partial(_answer, errand.for_documents, None, desk), desk)
        finally:
            connections.close_all()

    thread = ThreadPoolExecutor(1, thread_name_prefix="knowledge")
    desk.consulting = thread.submit(copy_context().run, work)
    thread.shutdown(wait=False)


def _alone(context: QueryContext, errand: Errand | None, desk: Desk) -> QueryContext:
    if not (errand and can_consult(desk)):
        answer = declined_reply(_no_documents(), working_questions(desk.views))
    elif errand.wants_figure == "surely" and context.case:  # only a model took it for a question about the rules
        return context.answered(_offering_search(unread_reply(context.case.unread, ()), errand))
    else:
        desk.on_step(_("Searching the documents"))
        question = f"{errand.follows}\n{errand.for_documents}".strip()
        answer = _surviving(partial(_answer, question, None, desk), desk)
    return _without_data(context, answer, (errand.follows or errand.for_documents) if errand else "")


def _without_data(context: QueryContext, answer: Answer, question: str) -> QueryContext:
    state = (context.before or context.state).but(consulted=question if answer.citations else "")
    return context.answered(answer, state, source=None, intent=Intent.KNOWLEDGE, route=Route.KNOWLEDGE)


def _beside_the_data(context: QueryContext, errand: Errand, desk: Desk) -> QueryContext:
    data, state = context.answer, context.state
    assert data
    desk.on_step(_("Searching the documents"))
    documents = desk.consulting.result() if desk.consulting else None
    if data.status is Status.NEEDS_CLARIFICATION and state.pending:
        return context.answered(data, state.but(pending=state.pending.but(errand=errand)), route=errand.route)
    if documents is None:
        result = data if errand.route is Route.DATA_FIRST and data.trust else None
        # With no result to say what "that level" is, the question's own words have to.
        subject = errand.for_data if errand.route is Route.DATA_FIRST and not result else ""
        documents = _surviving(partial(_answer, f"{subject} {errand.for_documents}".strip(), result, desk), desk)
    return context.but(answer=joined(data, documents).but(route=errand.route))


def _second_chance(context: QueryContext, errand: Errand, data: Answer, desk: Desk) -> QueryContext:
    """A question that named no rules and got no answer. A passage must not pass for a figure that was asked for."""
    pending = context.state.pending if data.status is Status.NEEDS_CLARIFICATION else None
    is_unanswered = data.status in (Status.DECLINED, Status.FAILED) or (pending and pending.topic in (METRIC, SPELLING))
    if not (is_unanswered and can_consult(desk)):
        return context
    if data.status is Status.DECLINED and data.error and errand.wants_figure != "hardly":
        return context  # it was understood and refused, and the asker needs the reason

    def attempt() -> Answer:
        if data.status is not Status.FAILED and (confirmed := confirmed_passages(errand.for_documents, desk.user)):
            return quoted(confirmed)
        if errand.wants_figure == "surely":
            return data
        passages = passages_for(errand.for_documents, None, desk)
        if clearly_answer(passages, errand.for_documents, errand.wants_figure, desk):
            return answer_from(passages, errand.for_documents, None, desk) or data
        left = _offering_search(data, errand) if passages and data.status is Status.DECLINED else data
        return left if data.intent in _NO_QUESTION else with_outside(left, errand.for_documents, desk)

    answer = _surviving(attempt, desk)
    if answer.status is not Status.ANSWERED:
        return context.but(answer=answer if answer.options or answer.explanation else data)
    if answer.citations and errand.wants_figure != "hardly":
        answer = with_notes(answer, _("This comes from documents. No figure was worked out from your company's data."))
    return _without_data(context, answer, errand.for_documents)


def _answer(question: str, result: Answer | None, desk: Desk) -> Answer:
    return with_outside(_from_documents(question, result, desk), question, desk)


def _from_documents(question: str, result: Answer | None, desk: Desk) -> Answer:
    if not desk.has_documents:
        return declined_reply(_no_documents())
    if not (passages := passages_for(question, result, desk)):
        return declined_reply(_("I found nothing relevant in the documents that are open to you."))
    return answer_from(passages, question, result, desk) or quoted([each.but(is_weak=True) for each in passages])


def _surviving(work: Callable[[], Answer], desk: Desk) -> Answer:
    """Whatever goes wrong with the documents, the data's answer must still arrive."""
    try:
        return work()
    except Refusal as refusal:
        refusal.raise_if_cancelled()
        failed = refusal_reply(refusal)
    except Exception:
        logger.exception("The documents' side of turn %s failed", desk.turn)
        failed = refusal_reply(internal_fault(desk.turn))
    return failed.but(text=sentences([_("The documents could not be searched."), failed.text]))


def _offering_search(declined: Answer, errand: Errand) -> Answer:
    say = _("Search the documents: {question}").format(question=errand.for_documents)
    return declined.but(options=(*declined.options, Option(label=_("Search the documents"), say=say)))


def _no_documents() -> str:
    return _("No documents are open to you, so I cannot answer questions about policies or procedures.")
