"""The unread words, commonest first, and the page that gives one a meaning."""

from contextlib import suppress
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from rapidfuzz import fuzz

from agents.curating import teaching
from agents.models import UnreadWord
from metadata.admin.owned import OwnedSourceFilter
from metadata.admin.pages import admin_page, viewer
from metadata.problems import Code, Refusal, refuse
from metrics import models
from metrics.admin.curated import CuratedAdmin
from metrics.drafts import draft_definitions
from metrics.values import visible_values

MOST_VALUES = 200
TEACHING = ("metrics.change_metric", "metrics.change_caliber", "metrics.change_dimension", "metrics.add_term")


@admin.register(UnreadWord)
class UnreadWordAdmin(CuratedAdmin):
    nobody_may = ["add"]
    list_display = ["words", "count", "source", "last_asked", "define"]
    list_filter = [("source", OwnedSourceFilter)]
    list_select_related = ["source"]
    search_fields = ["words"]

    @admin.display(description="")
    def define(self, word: UnreadWord) -> str:
        link = reverse("admin:agents_unreadword_change", args=[word.pk])
        return format_html('<a class="link" href="{}">{}</a>', link, _("Give it a meaning"))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        user = viewer(request, "agents.change_unreadword", *TEACHING)
        word = get_object_or_404(self.get_queryset(request), pk=object_id if object_id.isdecimal() else 0)
        title, targets = gettext("What does “{words}” mean?").format(words=word.words), _targets(word)
        context: dict[str, Any] = {"word": word, "targets": targets, "given": request.POST or request.GET}
        if request.method == "POST":
            try:
                _teach(request, word, targets)
            except Refusal as refusal:
                context["problems"] = refusal.problems
            else:
                title = gettext("“{words}” is in the drafts").format(words=word.words)
                replay = teaching.replay(word.source, user, word.words)
                return admin_page(request, "admin/agents/taught.html", title, replay=replay)
        categories = [row for row in targets.values() if isinstance(row, models.Dimension) and row.type == "category"]
        context["dimensions"] = categories
        if (name := context["given"].get("dimension")) in {row.name for row in categories}:
            with suppress(Refusal):
                context["values"] = visible_values(word.source, draft_definitions(word.source), user, name, MOST_VALUES)
        return admin_page(request, "admin/agents/unread.html", title, **context)


def _targets(word: UnreadWord) -> dict[str, teaching.Named]:
    """All that has names, the most alike first."""
    rows: list[teaching.Named] = [
        *models.Metric.objects.filter(source=word.source),
        *models.Caliber.objects.filter(metric__source=word.source).select_related("metric"),
        *models.Dimension.objects.filter(source=word.source),
        *models.Term.objects.filter(source=word.source),
    ]
    rows.sort(key=lambda row: -max((fuzz.ratio(word.words, name, score_cutoff=50) for name in row.names), default=0))
    return {f"{row._meta.model_name}-{row.pk}": row for row in rows}


def _teach(request: HttpRequest, word: UnreadWord, targets: dict[str, teaching.Named]) -> None:
    given = {name: str(text).replace("\0", "").strip() for name, text in request.POST.items()}
    dimensions = {row.name: row for row in targets.values() if isinstance(row, models.Dimension)}
    dimension = dimensions.get(given.get("dimension", ""))
    texts = [line.strip() for line in given.get("values", "").splitlines() if line.strip()]
    values = tuple(teaching.stored_value(word.source, viewer(request), dimension.name, t) for t in texts if dimension)
    match given.get("make"):
        case "synonym" if given.get("target") in targets:
            teaching.add_synonym(word, targets[given["target"]])
        case "value" if dimension and len(values) == 1:
            teaching.add_value_name(word, dimension, values[0])
        case "term" if dimension and values:
            teaching.add_term(word, given.get("definition", ""), dimension.name, values)
        case "term" if given.get("definition") and not dimension and not texts:
            teaching.add_term(word, given["definition"])
        case _:
            raise refuse(Code.INVALID, gettext("Say what the word stands for. A value needs its dimension."))
