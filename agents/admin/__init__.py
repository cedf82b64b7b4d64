from agents.admin import unread

__all__ = ["unread"]
