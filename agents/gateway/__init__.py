"""The one way to a model: any OpenAI-compatible endpoint, by role."""

from agents.assembly.tokens import count_tokens
from agents.gateway.calling import Gateway, Message
from agents.gateway.requests import messages_of
from agents.releases.routes import Role

__all__ = ["Gateway", "Message", "Role", "count_tokens", "messages_of"]
