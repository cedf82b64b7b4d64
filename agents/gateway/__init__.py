"""The one way to a model: any OpenAI-compatible endpoint, by role."""

from agents.gateway.calling import Gateway, Message
from agents.routes import Role
from agents.tokens import count_tokens

__all__ = ["Gateway", "Message", "Role", "count_tokens"]
