from agents.admin import approved, lessons, prompts, review, routes, traces, unread, usage

__all__ = ["approved", "lessons", "prompts", "review", "routes", "traces", "unread", "usage"]
