"""Periods: their calendar arithmetic, and how they are read from text."""
