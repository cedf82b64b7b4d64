"""The form for a URL and its key. The key is never shown again, and never follows the URL elsewhere."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.validators import RegexValidator
from django.http import HttpRequest
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminPasswordWidget, UnfoldBooleanWidget

from agents.models.keys import Keyed


class KeyForm(forms.ModelForm[Keyed]):
    moved = _("The URL has changed, so enter the key again or remove it.")
    key = forms.CharField(
        label=_("API key"),
        required=False,
        max_length=4000,
        validators=[RegexValidator(r"\A[!-~]+\Z", _("A key holds only ASCII characters, and no spaces."))],
        widget=UnfoldAdminPasswordWidget(attrs={"autocomplete": "new-password"}),
        help_text=_("It is stored encrypted and never shown again. Leave it empty to keep the stored one."),
    )
    drop_key = forms.BooleanField(label=_("Remove the stored key"), required=False, widget=UnfoldBooleanWidget)

    @sensitive_variables()
    def clean(self) -> None:
        super().clean()
        data, endpoint = self.cleaned_data, self.instance
        if self.errors:
            return
        if data["key"] or data["drop_key"]:
            endpoint.url = data["url"]
            endpoint.store_key(data["key"])
        elif endpoint.encrypted_key and data["url"] != endpoint.url:
            self.add_error("key", self.moved)


class KeyedAdmin(ModelAdmin):
    form: Any = KeyForm

    def get_fields(self, request: HttpRequest, obj: Keyed | None = None) -> Any:
        if obj is None:
            return ["name", "url", "key"]
        may_edit = self.has_change_permission(request, obj)
        return ["name", "url", "key_state", *(["key", "drop_key"] if may_edit else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Keyed | None = None) -> list[str]:
        return ["name", "key_state"] if obj else []  # releases know it by its name

    @method_decorator(sensitive_post_parameters("key"))
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return super().changeform_view(request, *args, **kwargs)

    @admin.display(description=_("stored key"))
    def key_state(self, endpoint: Keyed) -> str:
        if not endpoint.encrypted_key:
            return str(_("No key"))
        return str(_("Stored") if endpoint.reveal_key() else _("It can no longer be read. Enter it again."))
