"""Stored conversations. Each is private to its user."""

import uuid
from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import Literal

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet, Subquery
from django.utils import timezone

from agents.answers import Answer, Status
from agents.context import Access, QueryContext, State
from agents.documents.access import may_read_all
from agents.models import Conversation, Turn
from agents.outside.access import may_see_replies
from metadata.access.grants import policy_for
from metadata.language import Language, speaking
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, Refusal, refuse

TITLE_LENGTH = 100


def conversations_of(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.filter(user=user, is_deleted=False)


def own_turns(user: User) -> QuerySet[Turn]:
    return Turn.objects.filter(conversation__user=user, conversation__is_deleted=False)


def last_state(user: User, conversation: str) -> State:
    context = _turns(user, conversation).values_list("context", flat=True).last()
    if context is None:
        raise _not_found()
    return QueryContext.model_validate(context).state


def history(user: User, conversation: str) -> list[tuple[str, Answer]]:
    """The questions and their answers. An answer that the user's present access does not cover is withheld."""
    return _exchanges(user, list(_turns(user, conversation)))


def latest_history(
    user: User, conversation: str, count: int, before: str | None = None
) -> tuple[list[tuple[str, Answer]], bool]:
    """The last turns of `history`, or the last before a turn, and whether there are earlier ones."""
    turns = _turns(user, conversation)
    if before is not None:
        turns = turns.filter(id__lt=Subquery(turns.filter(key=before).values("id")[:1]))
    found = list(turns.reverse()[: count + 1])
    return _exchanges(user, found[:count][::-1]), len(found) > count


def saved_turn(user: User, key: str) -> QueryContext | None:
    """As it was last saved: with its answer, or else ready to be resumed."""
    turn = own_turns(user).filter(key=key).first()
    return context_of(turn, user) if turn else None


def asked_anew(user: User, key: str) -> QueryContext | None:
    """A new turn that asks what this one did, from the state that the question first met."""
    if not (turn := own_turns(user).filter(key=key).first()):
        return None
    asked = QueryContext.model_validate(turn.context)
    turns, first = _turns(user, asked.conversation), asked.repeats or key
    before = turns.filter(pk__lt=turns.filter(key=first).values("pk")[:1]).values_list("context", flat=True).last()
    return QueryContext(
        **{name: getattr(asked, name) for name in ("question", "language", "conversation", "source", "today", "typed")},
        written_under=asked.written_under,
        turn=uuid.uuid4().hex,
        repeats=first,
        state=QueryContext.model_validate(before).state if before else State(),
    )


def context_of(turn: Turn, user: User) -> QueryContext:
    ((question, answer),) = _shown(user, [turn])
    return QueryContext.model_validate(turn.context).but(question=question, answer=answer)


def answered_turn(user: User, key: str) -> Turn:
    if turn := own_turns(user).filter(key=key).exclude(status="").first():
        return turn
    raise refuse(Code.NOT_FOUND, _("You have no answered turn with this id."))


def day_of(turn: Turn, source: Source) -> date:
    """The day that its periods counted from."""
    if named := turn.context.get("today"):
        return date.fromisoformat(named)
    return turn.created_at.astimezone(source.zone).date()


def save_turn(user: User, context: QueryContext, access: str, *, is_new: bool) -> None:
    left_out = {"answer", "case"} if context.answer else {"answer"}
    fields: dict[str, object] = {
        "context": context.model_dump(mode="json", exclude_defaults=True, exclude=left_out),
        "answer": context.answer and context.answer.model_dump(mode="json", exclude_defaults=True),
        "access": access,
    }
    if answer := context.answer:
        fields |= {"source": answer.source or "", "status": answer.status, "rung": answer.rung}
    if not is_new:
        Turn.objects.filter(conversation_id=context.conversation, key=context.turn).update(**fields)
        return
    with transaction.atomic():
        if context.is_first:
            Conversation.objects.create(id=context.conversation, user=user, title=_title(context)[:TITLE_LENGTH])
        else:
            Conversation.objects.filter(id=context.conversation).update(updated_at=timezone.now())
        Turn.objects.create(conversation_id=context.conversation, key=context.turn, **fields)


def for_reader(user: User, answer: Answer) -> Answer:
    """An answer is shown only to someone who may now read the documents, and use the outside tools, that it quotes."""
    if not may_see_replies(user, answer.explanation):
        return _withheld(answer, "data")
    if may_read_all(user, {citation.document_id for citation in answer.citations}):
        return answer
    return _withheld(answer, "documents")


def withheld_question(language: Language) -> str:
    with speaking(language):
        return _("A question about data that was open to you then")


def withheld_answer(language: Language, closed: Literal["data", "documents", "conversation"]) -> Answer:
    with speaking(language):
        text = {
            "data": _("Your access has changed since this was answered. Ask again to see what you may see now."),
            "documents": _("This answer quotes a document that has been removed or is not open to you."),
            "conversation": _("This goes on from data that is no longer open to you. Ask a complete question."),
        }[closed]
    return Answer(status=Status.DECLINED, text=text, language=language)


def _title(context: QueryContext) -> str:
    """A title outlasts any change of access, so it has the user's own words or only names from the definitions."""
    if not context.written_under:
        return context.question
    answer = context.answer
    kinds = {"metric", "period"} | (
        {"breakdown"} if answer and answer.request and not answer.request.segments else set()
    )
    parts = [each.text for each in answer.constraints if each.kind in kinds] if answer else []
    return " · ".join(parts) or _("New conversation")


def _exchanges(user: User, turns: Sequence[Turn]) -> list[tuple[str, Answer]]:
    if not turns:
        raise _not_found()
    shown = zip(turns, _shown(user, turns), strict=True)
    return [(question, answer or _unfinished(turn)) for turn, (question, answer) in shown]


def _shown(user: User, turns: Sequence[Turn]) -> list[tuple[str, Answer | None]]:
    """Each question and answer, as far as the user's present access covers it."""

    @cache
    def covers(name: str, fingerprint: str) -> bool:
        source = Source.objects.filter(name=name).first()
        return source is not None and policy_for(user, source).covers(fingerprint)

    def shown(turn: Turn) -> tuple[str, Answer | None]:
        answer = Answer.model_validate(turn.answer | _set_later(turn)) if turn.answer else None
        written = Access.model_validate(found) if (found := turn.context.get("written_under")) else None
        if written and not covers(written.source, written.fingerprint):
            return withheld_question(turn.context["language"]), _withheld(answer or _unfinished(turn), "data")
        if answer and answer.source and not covers(answer.source, turn.access):
            return str(turn), _withheld(answer, "data")
        return str(turn), answer and for_reader(user, answer)

    return list(map(shown, turns))


def _turns(user: User, conversation: str) -> QuerySet[Turn]:
    try:
        return own_turns(user).filter(conversation_id=conversation)
    except ValidationError:
        raise _not_found() from None


def _set_later(turn: Turn) -> dict[str, object]:
    return {"is_helpful": turn.is_helpful, **({"chart": turn.chart} if turn.chart else {})}


def _not_found() -> Refusal:
    return refuse(Code.NOT_FOUND, _("You have no conversation with this id."))


def _withheld(answer: Answer, closed: Literal["data", "documents"]) -> Answer:
    return withheld_answer(answer.language, closed).but(conversation=answer.conversation, turn=answer.turn)


def _unfinished(turn: Turn) -> Answer:
    language = turn.context["language"]
    with speaking(language):
        text = _("This question has no answer yet.")
    return Answer(status=Status.FAILED, text=text, turn=turn.key, language=language, is_unfinished=True)
