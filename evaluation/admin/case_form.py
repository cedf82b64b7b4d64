"""A golden case as a form. It takes what a file of cases takes, within its writer's own access."""

from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldBooleanSwitchWidget

from evaluation.cases.form import Asker, Case
from evaluation.cases.reading import case_from
from evaluation.cases.visibility import Viewer
from evaluation.models import GoldenCase
from evaluation.models.cases import COLUMNS
from metadata.problems import Refusal
from metrics.admin.fields import LinesField, OptionalJsonField, PairsField, code_area


class _QuestionsField(LinesField):
    def write_line(self, item: str) -> str:
        return " ".join(item.splitlines())

    def read_line(self, line: str) -> str:
        return line


class _RowsField(OptionalJsonField):
    """`[]` says that there must be no rows, and so is not the same as nothing."""

    empty_values = [None, ""]


class CaseForm(forms.ModelForm[GoldenCase]):
    viewer: ClassVar[Viewer]

    turns = _QuestionsField(label=_("Questions"), help_text=_("One turn on each line. The last one is scored."))
    tags = LinesField(label=_("Tags"), required=False, help_text=_("One on each line."))
    calibers = LinesField(
        label=_("Calibers"), required=False, help_text=_("Those that must be used, one on each line: metric:caliber.")
    )
    sees_everything = forms.BooleanField(
        label=_("The asker sees everything"), required=False, widget=UnfoldBooleanSwitchWidget
    )
    groups = LinesField(label=_("Groups"), required=False, help_text=_("One on each line."))
    attributes = PairsField(label=_("Attributes"), required=False, help_text=_("One on each line: name = value."))

    class Meta:
        model = GoldenCase
        fields = [
            *("source", "key", "turns", "today", "is_enabled", "expect", "sql", "rows", "ordered", "intent"),
            *("calibers", "kind", "tags", "difficulty", "why"),
        ]
        field_classes = {"rows": _RowsField}
        widgets = {
            "sql": code_area(8),
            "rows": code_area(3),
            "why": UnfoldAdminTextareaWidget({"rows": 2}),
        }
        help_texts = {"rows": _('Used where there is no SQL. As JSON, with amounts in quotes: [["East", "120.50"]]')}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial.update(asker_fields(self.instance.case.user))

    def clean_sql(self) -> str:
        """A browser changes the line ends, which must not make it another case."""
        sql: str = self.cleaned_data["sql"]
        return self.instance.sql if sql.splitlines() == self.instance.sql.strip().splitlines() else sql

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        asker = None if data["sees_everything"] else {"groups": data["groups"], "attributes": dict(data["attributes"])}
        values = {name: data.get(COLUMNS.get(name, name)) for name in Case.model_fields}
        try:
            case = case_from(values | {"user": asker, "intent": data["intent"] or None, "lang": self.instance.lang})
            self.instance.assign(case)
            self.instance.source, self.instance.is_enabled = data["source"], data["is_enabled"]
            self.viewer.admit(self.instance)
        except Refusal as refusal:
            raise forms.ValidationError([str(problem) for problem in refusal.problems]) from None
        return data


def asker_fields(asker: Asker | None) -> dict[str, Any]:
    if asker is None:
        return {"sees_everything": True}
    return {"groups": asker.groups, "attributes": list(asker.written_attributes.items())}
