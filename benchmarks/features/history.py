"""A past for the home. It is copied from real turns and written directly, as asking it all would take minutes."""

import uuid
from collections.abc import Callable
from itertools import cycle

from django.db import connection

from agents.asking import ask
from agents.models import Conversation, Turn
from askdata.accounts.users import ensure_user
from benchmarks.features.company import Company
from benchmarks.features.doors import USER
from metadata.models import AuditEntry

LONGEST = uuid.UUID(int=1)


def add_history(company: Company) -> None:
    user, size = ensure_user(USER, superuser=True), company.size
    for _ in range(8):
        ask(user, company.question())
    add_conversations(size.conversations, size.turns, company.words.name)
    _add_audit_entries(size.audit_entries)


def add_conversations(count: int, longest: int, title: Callable[[], str]) -> None:
    real = list(Turn.objects.filter(rung=1).select_related("conversation"))
    keys = [LONGEST, *(uuid.uuid4() for _ in range(count - 1))]
    Conversation.objects.bulk_create(Conversation(key, real[0].conversation.user_id, title()) for key in keys)

    def copy(turn: Turn, conversation: uuid.UUID) -> Turn:
        ids = {"turn": (key := uuid.uuid4().hex), "conversation": str(conversation)}
        kept = {name: getattr(turn, name) for name in ("access", "source", "status", "rung")}
        return Turn(conversation_id=conversation, key=key, context=turn.context | ids, answer=turn.answer | ids, **kept)

    Turn.objects.bulk_create(map(copy, cycle(real), [LONGEST] * (longest - 1) + keys), 500)


def _add_audit_entries(count: int) -> None:
    """Spread over the last 30 days. In SQLite's own SQL, since the ORM takes longer than all the timed pages."""
    table = AuditEntry._meta.db_table
    kept = ", ".join(f'"{field.column}"' for field in AuditEntry._meta.fields if field.name not in ("id", "at"))
    copies = count // AuditEntry.objects.filter(user__isnull=False).count()
    with connection.cursor() as cursor:
        cursor.execute(
            f"""WITH RECURSIVE copies(n) AS (SELECT {copies} UNION ALL SELECT n - 1 FROM copies WHERE n > 1)
            INSERT INTO {table} (at, {kept}) SELECT datetime(julianday() - 30.0 * n / {copies}), {kept}
            FROM copies CROSS JOIN (SELECT * FROM {table} WHERE user_id NOT NULL LIMIT {count})"""
        )
