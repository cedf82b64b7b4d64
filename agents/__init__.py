"""Conversations: from a question to an answer, on the published release."""
