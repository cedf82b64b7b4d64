from agents.admin import prompts, routes, traces, unread, usage

__all__ = ["prompts", "routes", "traces", "unread", "usage"]
