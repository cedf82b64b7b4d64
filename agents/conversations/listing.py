"""A user's list of conversations: finding, renaming and deleting them."""

from datetime import datetime
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from agents.conversations.turns import TITLE_LENGTH, conversations_of
from agents.models import Conversation, Turn
from metadata.access.grants import policy_for, visible_sources
from metadata.language import gettext as _
from metadata.problems import Code, refuse

_MOST_WORDS = 8


def find_conversations(
    user: User, words: str = "", after: tuple[datetime, UUID] | None = None
) -> QuerySet[Conversation]:
    """Latest first, those with every word in their title or a question.

    `after` is the time and id of the last one seen, which unlike an offset survives additions and deletions.
    """
    found = conversations_of(user).order_by("-updated_at", "pk")
    if after:
        found = found.filter(Q(updated_at__lt=after[0]) | Q(updated_at=after[0], pk__gt=after[1]))
    wanted = words.split(maxsplit=_MOST_WORDS - 1)
    readable = _readable(user) if wanted else Q()
    for word in wanted:
        asked = Turn.objects.filter(conversation=OuterRef("pk"), context__question__icontains=word).filter(readable)
        found = found.filter(Q(title__icontains=word) | Exists(asked))
    return found


def _readable(user: User) -> Q:
    """The turns whose question is shown. Finding any other would confirm a guess at what it says."""
    found = ~Q(context__has_key="written_under")
    for source in visible_sources(user):
        policy = policy_for(user, source)
        same = Q() if policy.is_unrestricted else Q(context__written_under__fingerprint__exact=policy.fingerprint)
        found |= Q(context__written_under__source=source.name) & same
    return found


def rename_conversation(conversation: Conversation, title: str) -> None:
    """It keeps its place in the list."""
    title = " ".join(title.replace("\x00", "").split())
    if not 0 < len(title) <= TITLE_LENGTH:
        raise refuse(Code.INVALID, _("A title has 1 to {most} characters.").format(most=TITLE_LENGTH))
    conversation.title = title
    conversation.save(update_fields=["title"])


@transaction.atomic
def delete_conversation(conversation: Conversation) -> None:
    """What its user has sent for review stays for the reviewers, with the turns that led to it."""
    reviewed = conversation.turns.filter(reviews__isnull=False).aggregate(last=Max("pk"))["last"]
    if reviewed is None:
        conversation.delete()
        return
    conversation.turns.filter(pk__gt=reviewed).delete()
    conversation.is_deleted = True
    conversation.save(update_fields=["is_deleted"])
