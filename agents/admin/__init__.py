from agents.admin import approved, lessons, prompts, routes, traces, unread, usage

__all__ = ["approved", "lessons", "prompts", "routes", "traces", "unread", "usage"]
