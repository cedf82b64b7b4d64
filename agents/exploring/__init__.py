"""Rung 4: a model writes the SQL, and code holds it to everything that code can know about the question."""
