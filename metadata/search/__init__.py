"""Ranking, on terms that the caller has already cut from text."""
