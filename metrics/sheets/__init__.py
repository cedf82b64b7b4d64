"""Calibers and the glossary as Excel or CSV, for owners who would rather edit many at once."""
