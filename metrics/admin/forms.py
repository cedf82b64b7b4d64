"""Forms for drafts: menus of what the source has, and the checks that a bundle gets, each problem on its field."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from typing import Any

from django import forms
from django.contrib.auth.models import Group
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from unfold.forms import PaginationInlineFormSet
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextareaWidget, UnfoldAdminTextInputWidget

from metadata.models import Source
from metadata.snapshots import catalog_of
from metrics.admin.fields import SuggestingInput, list_field
from metrics.admin.overwriting import overwrite_warning, stored_rows, version_of
from metrics.admin.trial import try_edit
from metrics.drafts import lock_drafts
from metrics.models import Caliber, Dataset, Dimension

_SQL_FIELDS = ("sql", "aggregate", "filter", "formula")


class Page:
    """One request's editing of one source: what its menus offer, and the inline forms that are saved together."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.formsets: list[PartFormSet] = []
        self.is_preview = False  # nothing will be saved

    @cached_property
    def menus(self) -> dict[str, list[str]]:
        """By the name of the field that refers to them."""
        datasets = list(Dataset.objects.filter(source=self.source).values_list("name", flat=True))
        dimensions = dict(Dimension.objects.filter(source=self.source).values_list("name", "type"))
        times = [name for name, kind in dimensions.items() if kind == "time"]
        menus = dict.fromkeys(["dataset", "to"], datasets) | dict.fromkeys(
            ["time", "as_of", "partition_follows"], times
        )
        return menus | {"dimension": list(dimensions)}

    @cached_property
    def groups(self) -> list[str]:
        return list(Group.objects.order_by("name").values_list("name", flat=True))

    def widget(self, name: str, current: str) -> forms.Widget:
        """For a text field."""
        if name in self.menus:
            known: Iterable[str] = dict.fromkeys(["", *sorted(self.menus[name]), current])
            return UnfoldAdminSelectWidget(choices=[(item, item or "---------") for item in known])
        if name == "table":
            return SuggestingInput(table.full_name for table in catalog_of(self.source).tables)
        if name == "department":
            return SuggestingInput(self.groups)
        if name in _SQL_FIELDS:
            style = "font-family: monospace; field-sizing: content"
            return UnfoldAdminTextareaWidget({"rows": 2, "spellcheck": "false", "style": style})
        return UnfoldAdminTextareaWidget({"rows": 2}) if name == "definition" else UnfoldAdminTextInputWidget()


class PartForm(forms.ModelForm[Any]):
    """A join, caliber or condition, on the page of the row that it belongs to. That row's form checks it."""

    def __init__(self, *args: Any, page: Page, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.page = page
        for name, field in self.fields.items():
            if isinstance(field, forms.JSONField):
                kind = list_field(self.instance._meta.get_field(name))
                self.fields[name] = kind(label=field.label, help_text=field.help_text, required=field.required)
            elif type(field) is forms.CharField and field.max_length is None and not field.widget.is_hidden:
                field.widget = page.widget(name, self.initial.get(name) or "")


class PartFormSet(PaginationInlineFormSet):
    def __init__(self, *args: Any, page: Page, **kwargs: Any) -> None:
        super().__init__(*args, form_kwargs={"page": page}, **kwargs)
        page.formsets.append(self)


class DraftForm(PartForm):
    page: Page  # set on the class that the admin makes for each request

    reason = forms.CharField(
        label=gettext_lazy("Reason"),
        required=False,
        max_length=500,
        help_text=gettext_lazy("Why this edit? It is kept in the history, and shown to whoever publishes it."),
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)  # the version that the form was opened on

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, page=self.page, **kwargs)
        self.fields["reason"].widget = UnfoldAdminTextInputWidget()
        if self.instance.pk and not self.is_bound:
            self.initial["seen"] = version_of(stored_rows(self.instance))
        if self.instance.belongs_to == "source":
            self.instance.source = self.page.source
        elif isinstance(parent := self.fields.get(self.instance.belongs_to), forms.ModelChoiceField):
            assert parent.queryset is not None
            parent.queryset = parent.queryset.filter(source=self.page.source)

    def add_prefix(self, field_name: str) -> str:
        # Unfold takes a request that posts "dataset" for one of its own, and saves nothing.
        return super().add_prefix("dataset_name" if field_name == "dataset" else field_name)

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound and not self.errors and all(formset.is_valid() for formset in self.page.formsets):
            self._try()

    def _try(self) -> None:
        if not self.page.is_preview:
            lock_drafts(self.page.source)  # the admin's transaction lasts until the rows are saved
        deleted = [form for formset in self.page.formsets for form in formset.deleted_forms]
        parts = (form for formset in self.page.formsets for form in formset.forms if form not in deleted)
        edited = {id(form.instance): form for form in (self, *(form for form in parts if form.has_changed()))}
        if self.instance.pk and not self.page.is_preview and self._would_overwrite(list(edited.values())):
            return
        rows = [form.instance for form in edited.values()]
        for row in (*rows, *(form.instance for form in deleted)):
            row._change_reason = self.cleaned_data["reason"]
        for finding in try_edit(self.page.source, rows, [form.instance for form in deleted]):
            if form := edited.get(id(finding.row)):
                form.add_error(finding.field if finding.field in form.fields else None, finding.text)
            elif finding.is_new:
                self.add_error(None, _("This change would break {finding}").format(finding=finding))
        if not self.errors and self._lacks_reason([*edited.values(), *deleted]):
            self.add_error("reason", _("Say why the caliber changes."))

    def _would_overwrite(self, edited: list[Any]) -> bool:
        stored = stored_rows(self.instance)
        if not stored or self.cleaned_data["seen"] == version_of(stored):
            return False
        data = copy(self.data)
        data["seen"] = version_of(stored)  # type: ignore[index]  # now that they have been told, they may save again
        self.data = data
        self.add_error(None, list(overwrite_warning(stored, edited)))
        return True

    def _lacks_reason(self, edited: list[Any]) -> bool:
        """A new caliber needs none, nor does going back to an earlier version."""
        changed = (form.instance for form in edited if set(form.changed_data) - {"reason", "seen"})
        is_needed = any(isinstance(row, Caliber) and row.pk for row in changed)
        return is_needed and not (self.page.is_preview or self.cleaned_data["reason"])
