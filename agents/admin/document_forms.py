"""The forms that upload, share and replace documents."""

from typing import Any

from django import forms
from django.contrib.auth.models import Group, User
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget, UnfoldAdminSelect2MultipleWidget

from agents.documents.access import Readers
from agents.documents.reading.files import READERS
from agents.models import Document

ACCEPTED = ",".join(READERS)


class ReadersForm(forms.ModelForm[Document]):
    class Meta:
        model = Document
        fields = ["groups", "everyone"]
        widgets = {"groups": UnfoldAdminCheckboxSelectMultipleWidget}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(groups := self.fields.get("groups"), forms.ModelMultipleChoiceField):
            groups.queryset = Group.objects.order_by("name")

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("everyone") and self.cleaned_data.get("groups"):
            self.add_error("everyone", _("Choose groups or everyone, not both."))
        return self.cleaned_data

    @property
    def readers(self) -> Readers | None:
        groups, everyone = list(self.cleaned_data["groups"]), self.cleaned_data["everyone"]
        return Readers(groups, everyone) if groups or everyone else None


class DocumentForm(ReadersForm):
    owners = forms.ModelMultipleChoiceField(
        User.objects.order_by("username"),
        required=False,
        widget=UnfoldAdminSelect2MultipleWidget,
        label=_("Owners"),
        help_text=_("They may read, share, replace and delete it in the admin."),
    )
    replacement = forms.FileField(
        required=False,
        allow_empty_file=True,  # so that it is reported like any other file that cannot be read
        widget=forms.FileInput({"accept": ACCEPTED, "class": "plain"}),
        label=_("New version"),
        help_text=_("Its readers and owners stay. If the file cannot be read, the present version is kept."),
    )
