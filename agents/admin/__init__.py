from agents.admin import approved, lessons, outside, prompts, routes, traces, unread, usage

__all__ = ["approved", "lessons", "outside", "prompts", "routes", "traces", "unread", "usage"]
