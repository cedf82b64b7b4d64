"""Stored conversations. Each is private to its user."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.answers import Answer, Status
from agents.context import QueryContext, State
from agents.models import Conversation, Turn
from metadata.access.grants import policy_for
from metadata.language import gettext as _
from metadata.language import speaking
from metadata.models import Source
from metadata.problems import Code, Refusal, refuse

_TITLE_LENGTH = 100


def conversations_of(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.filter(user=user)


def last_state(user: User, conversation: str) -> State:
    context = _turns(user, conversation).values_list("context", flat=True).last()
    if context is None:
        raise _not_found()
    return QueryContext.model_validate(context).state


def history(user: User, conversation: str) -> list[tuple[str, Answer]]:
    """The questions and their answers. An answer that the user's present access does not cover is withheld."""
    turns = [(str(turn), Answer.model_validate(turn.answer), turn.access) for turn in _turns(user, conversation)]
    if not turns:
        raise _not_found()
    sources = Source.objects.filter(name__in={answer.source for _question, answer, _access in turns})
    policies = {source.name: policy_for(user, source) for source in sources}
    return [
        (
            question,
            answer
            if not answer.source or (answer.source in policies and policies[answer.source].covers(access))
            else _withheld(answer),
        )
        for question, answer, access in turns
    ]


def save_turn(user: User, context: QueryContext, answer: Answer, access: str, *, is_first: bool) -> None:
    with transaction.atomic():
        if is_first:
            Conversation.objects.create(id=answer.conversation, user=user, title=context.question[:_TITLE_LENGTH])
        else:
            Conversation.objects.filter(id=answer.conversation).update(updated_at=timezone.now())
        Turn.objects.create(
            conversation_id=answer.conversation,
            context=context.model_dump(mode="json", exclude_defaults=True),
            answer=answer.model_dump(mode="json", exclude_defaults=True),
            access=access,
        )


def _turns(user: User, conversation: str) -> QuerySet[Turn]:
    try:
        return Turn.objects.filter(conversation_id=conversation, conversation__user=user)
    except ValidationError:
        raise _not_found() from None


def _not_found() -> Refusal:
    return refuse(Code.NOT_FOUND, _("You have no conversation with this id."))


def _withheld(answer: Answer) -> Answer:
    with speaking(answer.language):
        text = _("Your access has changed since this was answered. Ask again to see what you may see now.")
    return Answer(status=Status.DECLINED, text=text, conversation=answer.conversation, language=answer.language)
