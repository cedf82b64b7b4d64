"""AskData as a client of outside MCP servers. What they send is data: it is shown, and never acted on."""
