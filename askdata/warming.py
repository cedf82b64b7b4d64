"""Work that the first question would otherwise wait for."""

import logging
from contextlib import suppress

from django.contrib.auth.models import User
from django.urls import reverse

from agents.asking import read_periods
from agents.completing import shared_shelves
from agents.releases.current import published
from agents.retrieval import search
from agents.source_view import views_for
from metadata.lineage.held import graph_of
from metadata.models import Source
from metadata.problems import Refusal
from metadata.runs.connections import connector_for

logger = logging.getLogger(__name__)


def load_code() -> None:
    """Every view, and the period grammars of both languages."""
    reverse("chat")
    read_periods(User(is_active=False), "上个月 last month", None)


def load_sources() -> None:
    """Each published source's names, driver and lineage, and the search indexes. No warehouse is queried."""
    from agents.documents.index import current_index  # NumPy is slow to import

    try:
        for view in views_for(User(is_superuser=True), published()):
            with suppress(Refusal):  # a question about this source will report it
                _ = view.names, view.metrics, shared_shelves(view), connector_for(view.source)
        search(User(pk=0, is_superuser=True), None, "warm 预热")
        current_index()
        for source in Source.objects.all():
            graph_of(source)
    except Exception:
        logger.exception("The sources could not be loaded ahead of the first question")
