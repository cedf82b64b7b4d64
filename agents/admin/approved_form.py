"""An approved query is checked as it is saved, so that its owner meets a problem before any asker does."""

from typing import Any, ClassVar

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldAdminTextInputWidget, UnfoldBooleanSwitchWidget

from agents.approved.phrasings import bare
from agents.approved.writing import checked, request_meant, require_period_gap, with_gaps
from agents.models import ApprovedQuery, SavedRequest
from agents.releases.current import published
from agents.releases.saved import Template
from agents.source_view import SourceView, no_definitions
from metadata.models import Source
from metadata.problems import Code, Problem, Refusal
from metrics.admin.fields import OptionalJsonField, code_area
from metrics.query import MetricQuery
from metrics.reading.atoms import key_of


class ApprovedForm(forms.ModelForm[ApprovedQuery]):
    author: ClassVar[User]

    find_gaps = forms.BooleanField(
        label=_("Turn dates and values into gaps"),
        help_text=_("For a question without gaps: those that are also in the query can then be asked anew."),
        required=False,
        initial=True,
        widget=UnfoldBooleanSwitchWidget,
    )
    same_as = forms.CharField(
        label=_("Means the same as"),
        help_text=_("A question that AskData already answers rightly. It is read into the request below."),
        required=False,
        widget=UnfoldAdminTextInputWidget,
    )

    class Meta:
        model = ApprovedQuery
        fields = ["source", "question", "note", "sql", "request"]
        field_classes = {"request": OptionalJsonField}
        widgets = {
            "question": UnfoldAdminTextareaWidget({"rows": 3}),
            "note": UnfoldAdminTextareaWidget({"rows": 2}),
            "sql": code_area(8),
            "request": code_area(3),
        }
        help_texts = {
            "question": _(
                "One phrasing on each line. Write an example, or leave gaps: "
                "{period}, {number}, {percent}, a {dimension} by its name, or a {table.column}."
            ),
            "sql": _(
                "A gap is a placeholder here, such as :number or :table_column. A period gives :period_start, "
                ":period_end and :period_after. It runs under each asker's own access."
            ),
            "request": _("JSON, as the query endpoint takes it."),
        }

    def clean_request(self) -> MetricQuery | None:
        try:
            return MetricQuery.model_validate(given) if (given := self.cleaned_data["request"]) else None
        except ValidationError as invalid:
            errors = (f"{'.'.join(map(str, error['loc']))}: {error['msg']}" for error in invalid.errors()[:5])
            raise forms.ValidationError(list(errors)) from None

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        try:
            template = None if self.errors else self._template(data["source"])
        except Refusal as refusal:
            template = None
            for problem in refusal.problems:
                self.add_error(str(problem.path[0]) if problem.path else "sql", str(problem))
        data.pop("request", None)
        if template:
            request = template.request.model_dump(mode="json", exclude_defaults=True) if template.request else None
            data |= {"question": "\n".join(template.phrasings), "sql": template.sql, "request": request}
            self.instance.keywords, self.instance.tables = template.keywords, template.tables
        return data

    def _template(self, source: Source) -> Template:
        data, definitions = self.cleaned_data, published().definitions.get(source.name)
        view = SourceView(self.author, source, definitions or no_definitions(source.name), None)
        request = request_meant(data["same_as"], view) if data["same_as"] else data["request"]
        if bool(request) == bool(data["sql"]):
            raise Refusal(Problem(Code.INVALID, gettext("Give either SQL or a typed request.")))
        phrasings = tuple(filter(None, map(str.strip, data["question"].splitlines())))
        template = Template(key=self.instance.key.hex, phrasings=phrasings, sql=data["sql"], request=request)
        template = with_gaps(template, view) if data["find_gaps"] else template
        require_period_gap(data["same_as"], template, view)
        self._require_new(template, source)
        return checked(template, view)

    def _require_new(self, template: Template, source: Source) -> None:
        others = SavedRequest.objects.filter(purpose=SavedRequest.Purpose.APPROVED, source=source)
        questions = others.exclude(pk=self.instance.pk).values_list("question", flat=True)
        taken = {key_of(bare(line)) for question in questions for line in question.splitlines()}
        for phrasing in template.phrasings:
            if key_of(bare(phrasing)) in taken:
                message = gettext("Another approved query already answers “{question}”.").format(question=phrasing)
                raise Refusal(Problem(Code.INVALID, message, path=("question",)))
