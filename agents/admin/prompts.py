"""Edit prompts and skills, see their history, and go back to the shipped text."""

from collections.abc import Callable
from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from agents.admin.standing import BesideTheRelease
from agents.models import Prompt, Skill
from agents.models.prompts import ShippedText
from agents.prompts.checking import prompt_problems, skill_problems, values_of
from agents.prompts.syncing import sync
from agents.prompts.texts import shipped_prompts, shipped_skills
from metadata.admin.history import HistoryAdmin
from metadata.language import listed


class TextForm(forms.ModelForm[ShippedText]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if text := self.fields.get("text"):
            text.widget.attrs.update(rows=22, spellcheck="false", style="font-family: monospace; max-width: none")

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if isinstance(self.instance, Skill):
            problems = skill_problems(text, list(Prompt.objects.values_list("name", flat=True)))
        else:
            problems = prompt_problems(self.cleaned_data.get("name", self.instance.name), text)
        if problems:
            raise forms.ValidationError([str(problem) for problem in problems])
        return text


class TextAdmin(HistoryAdmin, BesideTheRelease):  # type: ignore[misc]
    part: ClassVar[str]  # its field in a release
    shipped: ClassVar[Callable[[], dict[str, str]]]
    form = TextForm
    list_display = ["name", "version", "origin", "is_published"]
    search_fields = ["name", "text"]
    actions = ["restore"]
    history_list_display = ["version"]
    warn_unsaved_form = True

    def get_queryset(self, request: HttpRequest) -> QuerySet[ShippedText]:
        sync(self.model, type(self).shipped())
        return super().get_queryset(request)

    def get_fields(self, request: HttpRequest, obj: ShippedText | None = None) -> Any:
        shown = self.get_readonly_fields(request, obj) or ["name"]
        return sorted([*shown, "text"], key=lambda field: field == "shipped_text")

    def get_readonly_fields(self, request: HttpRequest, obj: ShippedText | None = None) -> list[str]:
        differs = obj and obj.text != type(self).shipped().get(obj.name, obj.text)
        return ["name", "version", "origin", *(["shipped_text"] if differs else [])] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: ShippedText | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.name in type(self).shipped())

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.based_on = type(self).shipped().get(obj.name, "")  # which the page showed beside it
        super().save_model(request, obj, form, change)  # type: ignore[no-untyped-call]

    @admin.display(description=_("origin"))
    def origin(self, row: ShippedText) -> str:
        shipped = type(self).shipped().get(row.name)
        if shipped is None:
            return str(_("Added here"))
        if row.based_on != shipped:
            return str(_("Edited, and the shipped text has changed since"))
        return str(_("Edited") if row.is_edited else _("Shipped"))

    @admin.display(description=_("published"), boolean=True)
    def is_published(self, row: Any) -> bool:
        answering = getattr(row.answering, self.part).get(row.name)
        return bool(row.text == (answering.text if answering else type(self).shipped().get(row.name)))

    @admin.display(description=_("shipped text"))
    def shipped_text(self, row: ShippedText) -> str:
        return format_html('<pre style="white-space: pre-wrap">{}</pre>', type(self).shipped().get(row.name, ""))

    @admin.action(description=_("Go back to the shipped text"), permissions=["change"])
    def restore(self, request: HttpRequest, rows: QuerySet[ShippedText]) -> None:
        for row in rows.filter(name__in=type(self).shipped()):
            row.text = row.based_on = type(self).shipped()[row.name]
            row.save()
            messages.success(request, _("The draft of {name} is the shipped text again.").format(name=row.name))


@admin.register(Prompt)
class PromptAdmin(TextAdmin):
    part = "prompts"
    shipped = shipped_prompts

    def get_readonly_fields(self, request: HttpRequest, obj: ShippedText | None = None) -> list[str]:
        is_shipped = obj and obj.name in shipped_prompts()
        return [*super().get_readonly_fields(request, obj), *(["given"] if is_shipped else [])]

    @admin.display(description=_("values that it may read"))
    def given(self, row: ShippedText) -> str:
        return listed(values_of(shipped_prompts()[row.name]))


@admin.register(Skill)
class SkillAdmin(TextAdmin):
    part = "skills"
    shipped = shipped_skills
