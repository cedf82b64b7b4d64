from agents.models.conversations import Conversation, Turn
from agents.models.memory import Memory
from agents.models.releases import Release
from agents.models.traces import Trace
from agents.models.unread import UnreadWord

__all__ = ["Conversation", "Memory", "Release", "Trace", "Turn", "UnreadWord"]
