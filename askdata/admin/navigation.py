"""The admin's sidebar, arranged by job. It shows what the viewer may open, and leaves no registered model out."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

DEFINE, CONNECT, PUBLISH = _("Define the business"), _("Connect data"), _("Check and publish")
PEOPLE, MONITOR = _("People and access"), _("Monitor")

# The section, and the name of a Material Symbols icon. Entries appear in this order.
PLACES = {
    "metrics.metric": (DEFINE, "monitoring"),
    "metrics.caliber": (DEFINE, "straighten"),
    "metrics.dimension": (DEFINE, "category"),
    "metrics.dataset": (DEFINE, "dataset"),
    "metrics.term": (DEFINE, "dictionary"),
    "metrics.namedperiod": (DEFINE, "event"),
    "metrics.calendar": (DEFINE, "calendar_month"),
    "agents.release": (PUBLISH, "rocket_launch"),
    "auth.user": (PEOPLE, "person"),
    "auth.group": (PEOPLE, "group"),
    "askdata.apitoken": (PEOPLE, "key"),
}
SECTION_OF_APP = {"metrics": DEFINE, "metadata": CONNECT, "agents": PUBLISH, "evaluation": PUBLISH}


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    models = {
        entry["model"]._meta.label_lower: entry
        for app in admin.site.get_app_list(request)
        for entry in app["models"]
        if entry["admin_url"]
    }
    sections: dict[object, list[dict[str, Any]]] = {title: [] for title in (DEFINE, CONNECT, PUBLISH, PEOPLE, MONITOR)}
    for label in sorted(models.keys() & PLACES.keys(), key=list(PLACES).index) + sorted(models.keys() - PLACES.keys()):
        section, icon = PLACES.get(label) or (SECTION_OF_APP.get(label.partition(".")[0], MONITOR), "list")
        sections[section].append({"title": models[label]["name"], "icon": icon, "link": models[label]["admin_url"]})
    chat = {"title": _("Ask a question"), "icon": "chat", "link": reverse("chat"), "active": False}
    return [{"items": [chat]}, *({"title": title, "items": items} for title, items in sections.items() if items)]
