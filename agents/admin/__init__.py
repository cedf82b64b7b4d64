from agents.admin import approved, documents, lessons, outside, prompts, routes, traces, unread, usage

__all__ = ["approved", "documents", "lessons", "outside", "prompts", "routes", "traces", "unread", "usage"]
