"""Work that the first question would otherwise wait for."""

import logging
from contextlib import suppress
from datetime import date
from importlib import import_module

from django.conf import settings
from django.contrib.auth.models import User
from django.template.loader import get_template
from django.urls import reverse
from django.utils import translation

from agents.answers import Answer, Status
from agents.asking import read_periods
from agents.completing import shared_shelves
from agents.releases.current import published
from agents.replying.display import name_day
from agents.retrieval import search
from agents.source_view import views_for
from askdata.chat.screen import Screen
from askdata.middleware import core_language
from metadata.language import speaking
from metadata.lineage.held import graph_of
from metadata.models import Source
from metadata.problems import Refusal
from metadata.runs.connections import connector_for
from metrics.reading.drawing import find_wish

logger = logging.getLogger(__name__)


def load_code() -> None:
    """Every view, what an answer is read and drawn with in both languages, and a model's client if one is set."""
    read_periods(User(is_active=False), "上个月 last month", None)
    find_wish("", iter(()))
    for name in ("chart.html", "chat/table.html"):  # a blank answer has neither
        get_template(name)
    blank = Answer(status=Status.ANSWERED, text="", trust="governed", turn="blank", trace_id="blank")
    for language, _name in settings.LANGUAGES:
        with translation.override(language), speaking(core_language()):
            reverse("chat")
            name_day(date.today())
            screen = Screen(lambda html: None, language)
            screen.show_waiting(blank.turn, "")
            screen.show_answer(User(is_active=False), "", blank)
    if settings.ASKDATA_MODEL_URL or published().content.routes:
        # Importing these takes seconds, in which every other answer would crawl.
        import_module("agents.gateway.transport")
        import_module("agents.graph.wiring")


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
