"""The audit log and the jobs."""

from contextlib import suppress
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from metadata import jobs
from metadata.access.grants import policy_for
from metadata.admin.owned import OwnedSourceFilter, ReadOnlyAdmin
from metadata.admin.pages import viewer
from metadata.encryption import decrypt
from metadata.models import AuditEntry, Job
from metadata.problems import Refusal
from metadata.runs.attempt import sees_all_of
from metadata.snapshots import catalog_of


@admin.register(AuditEntry)
class AuditAdmin(ReadOnlyAdmin):
    list_display = ["at", "source_name", "username", "purpose", "outcome", "code", "row_count", "milliseconds"]
    list_filter = [("source", OwnedSourceFilter), "outcome"]
    search_fields = ["username", "purpose", "request_id"]  # never the SQL, which not every viewer may see
    fields = [*map(str, list_display), "request_id", "snapshot_version"]
    show_full_result_count = False
    change_form_after_template: Any = "admin/metadata/audit.html"

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        entry, user = kwargs["obj"], viewer(request)
        sees_all = is_own = user.is_superuser
        if entry.source and entry.source.snapshot_version and not sees_all:
            policy, catalog = policy_for(user, entry.source), catalog_of(entry.source)
            # What the guard refused could name any table.
            tables = tuple(entry.tables or (table.full_name for table in catalog.tables))
            sees_all = sees_all_of(policy, catalog, tables)
            is_own = entry.user_id == user.pk and policy.covers(entry.access)
        context["shows_sql"] = sees_all or is_own
        if sees_all and entry.encrypted_detail:
            with suppress(Refusal):  # it was stored under an earlier key
                context["detail"] = decrypt(entry.encrypted_detail).decode()
        return super().render_change_form(request, context, *args, **kwargs)


@admin.register(Job)
class JobAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "source", "progress", "queued_at", "finished_at"]
    list_filter = [("source", OwnedSourceFilter), "status", "kind"]
    list_select_related = ["source"]
    fields = ["source", "progress", "requested_by", "queued_at", "started_at", "finished_at"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        jobs.fail_abandoned()  # with the worker gone, nothing else would
        return super().changelist_view(request, extra_context)

    @admin.display(description=_("progress"))
    def progress(self, job: Job) -> str:
        return render_to_string("admin/metadata/progress.html", {"job": job})
