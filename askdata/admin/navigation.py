"""The admin's sidebar and home page, arranged by job. They list every model that the viewer may open."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

SECTIONS = {
    "define": (_("Define the business"), _("What each number means, and what people call it.")),
    "connect": (_("Connect data"), _("The databases that answers come from, and what their tables hold.")),
    "models": (_("Models and prompts"), _("Which models read the harder questions, and what they are told.")),
    "publish": (_("Improve and publish"), _("Edits are drafts. Answers come only from the published release.")),
    "people": (_("People and access"), _("Without a grant, a user sees no data.")),
    "monitor": (_("Monitor"), _("What ran, and what is running.")),
}
# The section, and the name of a Material Symbols icon. Entries appear in this order.
PLACES = {
    "metrics.metric": ("define", "monitoring"),
    "metrics.caliber": ("define", "straighten"),
    "metrics.dimension": ("define", "category"),
    "metrics.dataset": ("define", "dataset"),
    "metrics.term": ("define", "dictionary"),
    "agents.document": ("define", "description"),
    "metrics.namedperiod": ("define", "event"),
    "metrics.calendar": ("define", "calendar_month"),
    "metadata.source": ("connect", "database"),
    "metadata.catalogtable": ("connect", "table"),
    "metadata.catalogcolumn": ("connect", "view_column"),
    "metadata.snapshot": ("connect", "history"),
    "metadata.etlscript": ("connect", "account_tree"),
    "metadata.task": ("connect", "schedule"),
    "metadata.report": ("connect", "summarize"),
    "agents.modelendpoint": ("models", "dns"),
    "agents.modelroute": ("models", "alt_route"),
    "agents.prompt": ("models", "edit_note"),
    "agents.skill": ("models", "checklist"),
    "agents.outsideserver": ("models", "hub"),
    "agents.outsidetool": ("models", "handyman"),
    "agents.modelallowance": ("models", "savings"),
    "evaluation.dashboard": ("publish", "dashboard"),
    "agents.reviewitem": ("publish", "rate_review"),
    "askdata.ticket": ("publish", "confirmation_number"),
    "agents.draftquery": ("publish", "lightbulb"),
    "agents.approvedquery": ("publish", "verified"),
    "agents.lesson": ("publish", "school"),
    "agents.unreadword": ("publish", "translate"),
    "agents.release": ("publish", "rocket_launch"),
    "evaluation.goldencase": ("publish", "checklist_rtl"),
    "evaluation.decision": ("publish", "gavel"),
    "evaluation.run": ("publish", "fact_check"),
    "metadata.accessgrant": ("people", "shield_person"),
    "auth.user": ("people", "person"),
    "auth.group": ("people", "group"),
    "askdata.apitoken": ("people", "key"),
    "askdata.bot": ("people", "smart_toy"),
    "askdata.identity": ("people", "badge"),
    "agents.modelcall": ("monitor", "data_usage"),
    "metadata.job": ("monitor", "pending_actions"),
    "agents.trace": ("monitor", "waterfall_chart"),
    "metadata.auditentry": ("monitor", "receipt_long"),
}
# Pages that are no model's list, each after the model that it belongs with: its title, icon and URL name.
FOLLOWERS = {
    "metrics.calendar": (_("Conflicts"), "compare_arrows", "conflicts"),
    "agents.skill": (_("Run a skill"), "play_circle", "run-skill"),
    "metadata.accessgrant": (_("View as a group"), "visibility", "view-as"),
}
UNPLACED = ("monitor", "list")


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    models = {
        entry["model"]._meta.label_lower: entry
        for app in admin.site.get_app_list(request)
        for entry in app["models"]
        if entry["admin_url"]
    }
    items: dict[str, list[dict[str, Any]]] = {section: [] for section in SECTIONS}
    for label, (section, icon) in (PLACES | {label: UNPLACED for label in models if label not in PLACES}).items():
        if entry := models.get(label):
            items[section].append({"title": entry["name"], "icon": icon, "link": entry["admin_url"]})
            if follower := FOLLOWERS.get(label):
                items[section].append({"title": follower[0], "icon": follower[1], "link": reverse(follower[2])})
    chat = {"title": _("Ask a question"), "icon": "chat", "link": reverse("chat"), "active": False}
    return [{"items": [chat]}] + [
        {"title": title, "purpose": purpose, "items": items[section]}
        for section, (title, purpose) in SECTIONS.items()
        if items[section]
    ]
