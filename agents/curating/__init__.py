"""What waits for data owners, and what helps them to mend it."""
