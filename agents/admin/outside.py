"""Register an outside MCP server, test it, and pick its tools."""

from hashlib import sha256
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action

from agents.admin.keys import KeyedAdmin, KeyForm
from agents.models import OutsideServer, OutsideTool
from agents.outside.tools import refresh
from metadata.admin.rights import LimitedAdmin
from metadata.language import listed
from metadata.problems import Refusal


class ServerForm(KeyForm):
    moved = _("The URL has changed, so enter the token again or remove it.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["key"].label, self.fields["drop_key"].label = _("Bearer token"), _("Remove the stored token")


@admin.register(OutsideServer)
class ServerAdmin(KeyedAdmin):
    form = ServerForm
    list_display = ["name", "url", "key_state", "tested_at"]
    actions = ["test_servers"]
    actions_submit_line: Any = ["save_and_test"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*super().get_fields(request, obj), "timeout", *(["tested_at", "its_tools"] if obj else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), "tested_at", "its_tools"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not change:  # its tools are unknown until then, and Unfold shows no action on the page for adding
            self.save_and_test(request, obj)

    @admin.display(description=_("outside tools"))
    def its_tools(self, server: OutsideServer) -> str:
        rows = (
            (reverse("admin:agents_outsidetool_change", args=[tool.pk]), tool, _state(tool))
            for tool in server.tools.all()
        )
        return format_html_join("", '<p><a class="text-primary-600" href="{}">{}</a> · {}</p>', rows) or "-"

    @admin.action(description=_("Test the connection"), permissions=["change"])
    def test_servers(self, request: HttpRequest, servers: QuerySet[OutsideServer]) -> None:
        for server in servers:
            _test(request, server)

    @action(description=_("Save and test the connection"), permissions=["change"])  # type: ignore[operator, arg-type]
    def save_and_test(self, request: HttpRequest, server: OutsideServer) -> None:
        transaction.on_commit(lambda: _test(request, server))  # no transaction may wait for a server


class PickForm(forms.ModelForm[OutsideTool]):
    seen = forms.CharField(widget=forms.HiddenInput, label="")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        shown = self.instance.server.url + self.instance.offer.model_dump_json()
        self.initial["seen"] = sha256(shown.encode()).hexdigest()

    def clean(self) -> None:
        super().clean()
        if not self.cleaned_data.get("is_picked"):
            return
        if not self.instance.is_offered:
            raise forms.ValidationError(_("The server no longer offers this tool."))
        if self.cleaned_data.get("seen") != self.initial["seen"]:
            raise forms.ValidationError(_("The tool changed while this page was open. Open it again and read it."))
        self.instance.has_changed = False


@admin.register(OutsideTool)
class ToolAdmin(LimitedAdmin):
    nobody_may = ["add"]
    form = PickForm
    list_display = ["__str__", "summary", "claims_read_only", "state", "open_to"]
    list_filter = ["server", "is_picked", "model_may_call"]
    search_fields = ["name", "description"]
    filter_horizontal = ["groups"]
    readonly_fields = ["state", "description", "claims_read_only", "takes", "gives"]

    def get_fields(self, request: HttpRequest, obj: OutsideTool | None = None) -> Any:
        hidden = ["seen"] if self.has_change_permission(request, obj) else []
        return [*self.readonly_fields, "is_picked", "model_may_call", "groups", *hidden]

    def get_queryset(self, request: HttpRequest) -> QuerySet[OutsideTool]:
        tools: QuerySet[OutsideTool] = super().get_queryset(request)
        return tools.select_related("server").prefetch_related("groups")

    @admin.display(description=_("description"))
    def summary(self, tool: OutsideTool) -> str:
        return tool.description[:120]

    @admin.display(description=_("status"))
    def state(self, tool: OutsideTool) -> str:
        return _state(tool)

    @admin.display(description=_("groups"))
    def open_to(self, tool: OutsideTool) -> str:
        return listed(group.name for group in tool.groups.all()) or str(_("Only superusers"))

    @admin.display(description=_("schema of its arguments"))
    def takes(self, tool: OutsideTool) -> str:
        return _as_code(tool.input_schema)

    @admin.display(description=_("schema of its result"))
    def gives(self, tool: OutsideTool) -> str:
        return _as_code(tool.output_schema)


def _as_code(text: str) -> str:
    return format_html('<pre style="white-space: pre-wrap; max-height: 20rem; overflow: auto">{}</pre>', text or "-")


def _state(tool: OutsideTool) -> str:
    if not tool.is_offered:
        return str(_("Off: no longer offered"))
    if tool.is_picked:
        return str(_("Picked"))
    return str(_("Off: it changed after it was picked") if tool.has_changed else _("Off: not picked"))


def _test(request: HttpRequest, server: OutsideServer) -> None:
    try:
        count = refresh(server)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return
    done = _("{name} answers. Tools offered: {count}. Picked: {picked}.")
    link = f"{reverse('admin:agents_outsidetool_changelist')}?server__id__exact={server.pk}"
    said = done.format(name=server.name, count=count, picked=server.tools.filter(is_picked=True).count())
    messages.success(request, format_html('{} <a class="underline" href="{}">{}</a>', said, link, _("Pick its tools")))
