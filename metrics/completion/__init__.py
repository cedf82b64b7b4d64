"""The names that could finish what someone is typing."""
