"""Lessons from repairs: each asker's own, and the approved ones that guide everyone."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget

from agents.admin.approved import copied, copy_link
from agents.admin.standing import BesideTheRelease
from agents.models import Lesson
from metadata.admin.owned import OwnedAdmin, OwnedSourceFilter
from metadata.language import listed
from metadata.snapshots import catalog_of
from metrics.admin.fields import LinesField


class LessonForm(forms.ModelForm[Lesson]):
    tables = LinesField(label=_("Tables"), help_text=_("It guides queries on these tables. One on each line."))

    class Meta:
        model = Lesson
        fields = ["source", "text", "tables"]
        widgets = {"text": UnfoldAdminTextareaWidget({"rows": 4})}

    def clean_tables(self) -> list[str]:
        if not (source := self.cleaned_data.get("source")):
            return []
        tables = {name: catalog_of(source).table(name) for name in self.cleaned_data["tables"]}
        if unknown := [name for name, table in tables.items() if not table]:
            raise forms.ValidationError(gettext("The source has no table named {names}.").format(names=listed(unknown)))
        return [table.full_name for table in tables.values() if table]


@admin.register(Lesson)
class LessonAdmin(BesideTheRelease, OwnedAdmin):  # type: ignore[misc]
    form = LessonForm
    list_display = ["text", "about", "source", "times", "standing"]
    list_filter = [("source", OwnedSourceFilter)]
    list_select_related = ["source"]
    search_fields = ["text"]
    ordering = ["-changed_at"]

    def has_change_permission(self, request: HttpRequest, obj: Lesson | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.user_id)

    def get_fields(self, request: HttpRequest, obj: Lesson | None = None) -> Any:
        is_editable = not obj or self.has_change_permission(request, obj)
        return ["source", "text", "tables"] if is_editable else ["source", "text", "about", "standing"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return dict(copied(self.get_queryset(request), request).values("source", "text", "tables").first() or {})

    @admin.display(description=_("tables"))
    def about(self, row: Lesson) -> str:
        return listed(row.tables)

    @admin.display(description=_("status"))
    def standing(self, row: Any) -> str:
        if row.user_id:
            return copy_link("admin:agents_lesson_add", row.pk)
        is_published = row.advice in row.answering.lessons.get(row.source.name, ())
        return gettext("Published") if is_published else gettext("Waiting for the next release")
