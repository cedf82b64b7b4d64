"""What the sidebar lists."""

from django.contrib.auth.models import User

from agents.conversations import conversations_of

MOST_RECENT = 30


def recent_conversations(user: User) -> list[tuple[str, str]]:
    """The id and title of each."""
    return [(str(conversation.pk), conversation.title) for conversation in conversations_of(user)[:MOST_RECENT]]
