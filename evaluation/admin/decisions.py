"""The record of accepted changes, overrides and rollbacks."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from evaluation.models import Decision
from metadata.admin.rights import LimitedAdmin
from metadata.language import listed


@admin.register(Decision)
class DecisionAdmin(LimitedAdmin):
    nobody_may = ["add", "change", "delete"]
    list_display = ["at", "kind", "decided_by", "reason", "release"]
    list_filter = ["kind"]
    list_select_related = ["author"]
    fields = ["at", "kind", "decided_by", "reason", "case_ids", "release", "run"]

    @admin.display(description=_("decided by"))
    def decided_by(self, decision: Decision) -> str:
        return str(decision.author or _("The command line"))

    @admin.display(description=_("golden cases"))
    def case_ids(self, decision: Decision) -> str:
        return listed(decision.cases)
