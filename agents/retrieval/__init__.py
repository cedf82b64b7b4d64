"""One search for tables, calibers and approved queries."""

from agents.retrieval.hits import Hit, Kind
from agents.retrieval.searching import search, search_in

__all__ = ["Hit", "Kind", "search", "search_in"]
