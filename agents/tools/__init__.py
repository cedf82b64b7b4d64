"""Tools: plain typed functions in one registry, for agents, skills and outside callers alike."""

from agents.tools.registry import Scope, Tool, ToolContext, call_tool, tool, tools

__all__ = ["Scope", "Tool", "ToolContext", "call_tool", "tool", "tools"]
