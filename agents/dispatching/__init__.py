"""Working out what a message asks for, and which step takes it next."""
