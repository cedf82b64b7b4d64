"""Admins whose rows follow `Holdings`: a lead's reach is every source, though only for definitions."""

from django.db.models import QuerySet
from django.http import HttpRequest

from metadata.admin.owned import OwnedAdmin
from metadata.admin.pages import viewer
from metadata.models import Source
from metrics.ownership import Holdings


def holdings(request: HttpRequest) -> Holdings:
    """One for each request, since a page asks many times."""
    found: Holdings = vars(request).setdefault("holdings", Holdings(viewer(request)))
    return found


class CuratedAdmin(OwnedAdmin):
    def sources(self, request: HttpRequest) -> QuerySet[Source]:
        return holdings(request).whole_sources()
