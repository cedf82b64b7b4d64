"""The MCP server. Only `server` imports the SDK, which is slow to load."""
