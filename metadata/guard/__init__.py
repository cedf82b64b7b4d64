"""The one gate through which all SQL passes on its way to a source."""

from metadata.guard.checking import CheckedQuery, check

__all__ = ["CheckedQuery", "check"]
