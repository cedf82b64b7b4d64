"""Usage and cost by user, role, model and conversation, and users' own budgets."""

from decimal import Decimal
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Count, F, Q, Sum
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from agents.models import ModelAllowance, ModelCall
from agents.models.routes import ROLES
from metadata.admin.rights import LimitedAdmin

MOST_ROWS = 10
GROUPS = {
    "user__username": _("By user"),
    "role": _("By role"),
    "model": _("By model"),
    "conversation": _("By conversation"),
}
SUMS = {
    "calls": Count("pk"),
    "failed": Count("pk", filter=~Q(code="")),
    "tokens": Sum(F("input_tokens") + F("output_tokens"), default=0),
    "spent": Sum("cost", default=Decimal(0)),
}


@admin.register(ModelCall)
class UsageAdmin(LimitedAdmin):
    nobody_may = ["add", "change", "delete"]
    list_display = ["at", "user", "role", "model", "input_tokens", "output_tokens", "price", "milliseconds", "error"]
    list_filter = ["at", "role", "model", "code"]
    list_select_related = ["user"]
    list_before_template: Any = "admin/agents/usage.html"
    search_fields = ["user__username", "model"]
    show_full_result_count = False

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        return lookup in GROUPS or super().lookup_allowed(lookup, value, request)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        """The totals are those of the calls that the filters leave."""
        response = super().changelist_view(request, {"title": str(_("Model usage"))})
        if isinstance(response, TemplateResponse) and (context := response.context_data) and "cl" in context:
            context["total"] = context["cl"].queryset.aggregate(**SUMS)
            context["groups"] = [(title, _grouped(context["cl"], by)) for by, title in GROUPS.items()]
        return response

    @admin.display(description=_("cost"), ordering="cost")
    def price(self, call: ModelCall) -> str:
        return f"{call.cost:.4f}"


def _grouped(page: ChangeList, by: str) -> list[dict[str, Any]]:
    rows = page.queryset.values(by).annotate(**SUMS).order_by("-spent", "-tokens")[:MOST_ROWS]
    labels = dict(ROLES) if by == "role" else {}
    return [row | {"name": labels.get(row[by], row[by]), "link": page.get_query_string({by: row[by]})} for row in rows]


@admin.register(ModelAllowance)
class AllowanceAdmin(ModelAdmin):
    list_display = ["user", "tokens_a_day", "calls_a_minute"]
    list_select_related = ["user"]
    autocomplete_fields = ["user"]
    search_fields = ["user__username"]
