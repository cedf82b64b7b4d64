"""A past for the home. It is copied from real turns and written directly, as asking it all would take minutes."""

import uuid
from collections.abc import Callable
from datetime import timedelta
from itertools import cycle, islice

from django.utils import timezone

from agents.models import Conversation, Turn
from metadata.models import AuditEntry

LONGEST = uuid.UUID(int=1)


def add_conversations(count: int, longest: int, title: Callable[[], str]) -> None:
    real = list(Turn.objects.filter(rung=1).select_related("conversation"))
    keys = [LONGEST, *(uuid.uuid4() for _ in range(count - 1))]
    Conversation.objects.bulk_create(Conversation(key, real[0].conversation.user_id, title()) for key in keys)

    def copy(turn: Turn, conversation: uuid.UUID) -> Turn:
        ids = {"turn": (key := uuid.uuid4().hex), "conversation": str(conversation)}
        kept = {name: getattr(turn, name) for name in ("access", "source", "status", "rung")}
        return Turn(conversation_id=conversation, key=key, context=turn.context | ids, answer=turn.answer | ids, **kept)

    Turn.objects.bulk_create(map(copy, cycle(real), [LONGEST] * (longest - 1) + keys), 500)


def add_audit_entries(count: int) -> None:
    """Spread over the last 30 days."""
    real, now = list(AuditEntry.objects.filter(user__isnull=False).values()), timezone.now()
    AuditEntry.objects.bulk_create(
        AuditEntry(**entry | {"id": None, "at": now - timedelta(30) * (1 - n / count)})
        for n, entry in enumerate(islice(cycle(real), count))
    )
