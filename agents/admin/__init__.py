from agents.admin import traces, unread

__all__ = ["traces", "unread"]
