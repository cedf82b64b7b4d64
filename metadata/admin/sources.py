"""Connect a source, test it and sync it."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_variables
from django.views.decorators.http import require_POST
from unfold.decorators import action
from unfold.widgets import UnfoldAdminPasswordWidget

from metadata import jobs
from metadata.admin.owned import OwnedAdmin
from metadata.admin.pages import viewer
from metadata.connectors import ConnectionSettings
from metadata.models import JobKind, Source
from metadata.problems import Refusal
from metadata.runs.connections import connector_for, refuse_own_tables
from metadata.sources import check_connection, set_url

CONNECTION = {"url", "tls", "tls_ca", "include_schemas", "exclude_schemas"}
LIMITS = ["lookup_timeout", "metadata_timeout", "query_timeout", "concurrency_limit", "scan_limit"]
WRITTEN_ELSEWHERE = ["snapshot_version", "synced_at", "sync_error", "profiled_at", "published_time_zone"]
STATE = ["engine", "address", "snapshot_version", "synced_at", "sync_error"]


class SourceForm(forms.ModelForm[Source]):
    url = forms.CharField(
        label="URL",
        required=False,
        widget=UnfoldAdminPasswordWidget(attrs={"autocomplete": "new-password"}),
        help_text=_(
            "Such as postgresql://reader:password@host/shop. It is stored encrypted and never shown again. "
            "Leave it empty to keep the stored one."
        ),
    )

    may_name_files = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["url"].required = self.instance.pk is None

    @sensitive_variables()
    def full_clean(self) -> None:
        """The connection is tried last, once the instance holds all the new settings."""
        super().full_clean()
        if not self.is_bound or self.errors or not CONNECTION.intersection(self.changed_data):
            return
        try:
            if url := self.cleaned_data["url"]:
                if ConnectionSettings.from_url(url).path and not self.may_name_files:
                    self.add_error("url", _("A file needs no password, so only an administrator can connect one."))
                    return
                self.instance.is_managed = False
                set_url(self.instance, url)
            self.warnings = check_connection(self.instance).warnings
            # Queries use the new connection at once, even if its first sync is refused.
            refuse_own_tables(connector_for(self.instance).read_catalog(self.instance.metadata_timeout))
        except Refusal as refusal:
            self.add_error("url", str(refusal))


class WithoutTransaction(admin.ModelAdmin[Source]):
    """Django holds a transaction for the whole of a POST. On SQLite, a slow connection test would stall all answers."""

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> Any:
        return self._changeform_view(request, object_id, form_url, extra_context)  # type: ignore[attr-defined]


@admin.register(Source)
class SourceAdmin(OwnedAdmin, WithoutTransaction):  # type: ignore[misc]
    source_path = "pk"
    form = SourceForm
    list_display = ["name", *STATE]
    search_fields = ["name", "description"]
    actions = ["test_connections", "sync_sources"]
    actions_submit_line: Any = ["save_and_test", "save_and_sync"]
    list_before_template: Any = "admin/onboarding/sources.html"
    change_form_outer_before_template: Any = "admin/onboarding/source.html"

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        is_database = not (obj and obj.is_uploaded)
        can_connect = obj is None or (is_database and self.has_change_permission(request, obj))
        connection = ["tls", "tls_ca", "include_schemas", "exclude_schemas"]
        url = ["url", "connection_test"] if can_connect else []
        return [
            (None, {"fields": ["name", *url, "time_zone", "description"]}),
            *([(_("State"), {"fields": [f for f in STATE if is_database or f != "address"]})] if obj else []),
            *([(_("Connection"), {"fields": connection})] if is_database else []),
            (_("Limits"), {"fields": LIMITS}),
            (_("What models may see"), {"fields": ["model_sees_values", "model_sees_results"]}),
            (_("Owners"), {"fields": ["owners"]}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Source | None = None) -> list[str]:
        return ["connection_test", *(["name", *STATE] if obj else [])]  # releases know a source by its name

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.test_view))
        return [path("<int:pk>/test/", view, name="metadata_source_test"), *super().get_urls()]

    @admin.display(description=_("Connection"))
    def connection_test(self, source: Source) -> str:
        address = reverse("admin:metadata_source_test", args=[source.pk or 0])
        return render_to_string("admin/onboarding/test.html", {"address": address})

    def test_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        """Try the connection that the form holds, and save nothing. A source that is being added has the id 0."""
        source = get_object_or_404(self.get_queryset(request), pk=pk) if pk else None
        if not (self.has_change_permission(request, source) if source else self.has_add_permission(request)):
            raise PermissionDenied
        form = self.get_form(request, source, fields=sorted(CONNECTION))(request.POST, instance=source)
        if not form.is_valid():
            lines = [(messages.ERROR, error) for errors in form.errors.values() for error in errors]
        else:
            lines = _tested(form.instance)
        marked = (("✓" if level == messages.SUCCESS else "⚠", text) for level, text in lines)
        return HttpResponse(format_html_join(" ", "<span>{} {}</span>", marked))

    def get_form(self, request: HttpRequest, obj: Source | None = None, change: bool = False, **kwargs: Any) -> Any:
        if obj and not self.has_change_permission(request, obj):
            kwargs["form"] = forms.ModelForm
        form: Any = super().get_form(request, obj, change, **kwargs)  # a new class for each request
        form.may_name_files = request.user.is_superuser
        return form

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if source := kwargs.get("obj"):
            context["job"] = source.jobs.first()
        return super().render_change_form(request, context, *args, **kwargs)

    def response_post_save_add(self, request: HttpRequest, obj: Any) -> HttpResponseRedirect:
        """The source's own page shows how its first sync is going, and what to do next."""
        return HttpResponseRedirect(reverse("admin:metadata_source_change", args=[obj.pk]))

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:  # a sync or a publish may have finished since this instance was read
            obj.refresh_from_db(fields=WRITTEN_ELSEWHERE)
        super().save_model(request, obj, form, change)
        obj.revise()
        for warning in getattr(form, "warnings", ()):
            messages.warning(request, warning)
        if CONNECTION.intersection(form.changed_data):
            self._sync(request, obj)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change and not request.user.is_superuser:
            form.instance.owners.add(request.user)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every column, and ask for the right to delete each."""
        database = _("{name}, with its definitions, grants, snapshots and owners' notes. The data itself stays.")
        uploaded = _("{name}, with its uploaded data, definitions, grants, snapshots and owners' notes.")
        names = [(uploaded if source.is_uploaded else database).format(name=source) for source in objs]
        return names, {str(_("sources")): len(names)}, set(), []

    @admin.action(description=_("Test the connection"), permissions=["change"])
    def test_connections(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        for source in sources:
            self._test(request, source)

    @admin.action(description=_("Sync now"), permissions=["change"])
    def sync_sources(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        for source in sources:
            self._sync(request, source)

    @action(description=_("Save and test the connection"), permissions=["change"])  # type: ignore[operator, arg-type]
    def save_and_test(self, request: HttpRequest, source: Source) -> None:
        self._test(request, source)

    @action(description=_("Save and sync"), permissions=["change"])  # type: ignore[operator, arg-type]
    def save_and_sync(self, request: HttpRequest, source: Source) -> None:
        self._sync(request, source)

    def _test(self, request: HttpRequest, source: Source) -> None:
        for level, text in _tested(source):
            messages.add_message(request, level, f"{source}: {text}")

    def _sync(self, request: HttpRequest, source: Source) -> None:
        jobs.queue(JobKind.SYNC, source, viewer(request))
        messages.info(request, _("A sync of {name} is queued. The jobs page shows its progress.").format(name=source))


def _tested(source: Source) -> list[tuple[int, str]]:
    try:
        report = check_connection(source)
    except Refusal as refusal:
        return [(messages.ERROR, str(refusal))]
    answers = _("The database answers. It runs {version}.").format(version=report.version)
    return [(messages.SUCCESS, answers), *((messages.WARNING, warning) for warning in report.warnings)]
