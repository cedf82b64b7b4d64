"""The review queue. Feedback on an answer has a page of its own, where an owner corrects it."""

from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldAdminTextInputWidget

from agents.answers import Answer
from agents.conversations.turns import day_of
from agents.curating.review import resolve
from agents.models import ApprovedQuery, ReviewItem, Turn
from evaluation.cases.from_answers import keep_answer, keep_correction, questions_up_to
from evaluation.cases.visibility import Viewer
from evaluation.correcting import corrected
from evaluation.dashboards.sides import side_of
from metadata.admin.owned import OwnedSourceFilter, RecordedAdmin
from metadata.admin.pages import admin_page, viewer
from metadata.models import Source
from metadata.problems import Code, Refusal, refuse
from metrics.reading.reader import LONGEST_QUESTION

Status = ReviewItem.Status

_TONES = {"open": "warning", "accepted": "success", "rejected": ""}  # Unfold leaves any other untranslated


class CorrectionForm(forms.Form):
    question = forms.CharField(
        label=_("The question"),
        max_length=LONGEST_QUESTION,
        help_text=_("As an approved query will match it. Rewrite a follow-up so that it stands alone."),
        required=False,
        widget=UnfoldAdminTextInputWidget,
    )
    same_as = forms.CharField(
        label=_("Means the same as"),
        help_text=_("A question that AskData already answers rightly."),
        required=False,
        widget=UnfoldAdminTextInputWidget,
    )
    sql = forms.CharField(
        label=_("Or the right SQL"),
        required=False,
        widget=UnfoldAdminTextareaWidget({"rows": 5, "spellcheck": "false", "style": "font-family: monospace"}),
    )
    resolution = forms.CharField(label=_("Note"), required=False, max_length=2000, widget=UnfoldAdminTextInputWidget)


@admin.register(ReviewItem)
class ReviewItemAdmin(RecordedAdmin):
    list_display = ["__str__", "kind", "subject", "source", "author", "created_at", "state"]
    list_filter = ["status", "kind", ("source", OwnedSourceFilter)]
    list_select_related = ["source", "author"]
    search_fields = ["text", "subject"]
    readonly_fields = ["kind", "source", "subject", "text", "author", "created_at", "reviewer", "reviewed_at"]
    fields = [*readonly_fields[:6], "status", "resolution", *readonly_fields[6:]]

    @display(description=cast(str, _("status")), ordering="status", label=_TONES)
    def state(self, item: ReviewItem) -> tuple[str, str]:
        return item.status, item.get_status_display()

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        resolve(obj, viewer(request), obj.status, obj.resolution)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        item = self.get_object(request, object_id) if self.has_view_permission(request) else None
        if not (item and item.kind == ReviewItem.Kind.FEEDBACK and item.turn and item.source):
            return super().change_view(request, object_id, *args, **kwargs)
        if request.method == "POST" and not self.has_change_permission(request, item):
            raise PermissionDenied
        return _Correction(request, self, item, item.turn, item.source).respond()


class _Correction:
    """One request to the page of one item."""

    def __init__(self, request: HttpRequest, page: ReviewItemAdmin, item: ReviewItem, turn: Turn, source: Source):
        self.request, self.page, self.item, self.turn, self.source = request, page, item, turn, source
        self.owner = viewer(request)
        self.is_covered = Viewer(self.owner).may_see_answers(source, turn.access, [turn.answer or {}])
        self.form = CorrectionForm(request.POST or None, initial={"question": str(turn)})

    def respond(self) -> HttpResponse:
        action, tried = self.request.POST.get("action"), None
        steps = {"approve": self._approve, "case": self._keep_case, "dismiss": self._dismiss}
        try:
            if self.form.is_valid() and action in steps:
                return self._close(Status.REJECTED if action == "dismiss" else Status.ACCEPTED, steps[action]())
            tried = side_of(self._right_answer()) if self.form.is_valid() else None
        except Refusal as refusal:
            self.form.add_error(None, str(refusal))
        shown: dict[str, object] = {"opts": self.page.opts, "item": self.item, "form": self.form}
        shown |= {"tried": tried, "may_change": self.page.has_change_permission(self.request, self.item)}
        if self.is_covered:
            shown |= {"asked": questions_up_to(self.turn), "given": side_of(Answer.model_validate(self.turn.answer))}
        return admin_page(self.request, "admin/evaluation/feedback.html", gettext("Feedback"), **shown)

    def _right_answer(self) -> Answer:
        given, today = self.form.cleaned_data, day_of(self.turn, self.source)
        return corrected(self.owner, self.source, today, same_as=given["same_as"], sql=given["sql"])

    def _approve(self) -> str:
        approved = self.page.admin_site.get_model_admin(ApprovedQuery)
        if not approved.has_add_permission(self.request):
            raise PermissionDenied
        given = self.form.cleaned_data | {"source": self.source.pk, "find_gaps": True}
        form = approved.get_form(self.request)(given)
        if not form.is_valid():
            raise refuse(Code.INVALID, " ".join(str(error) for errors in form.errors.values() for error in errors))
        approved.save_model(self.request, form.instance, form, change=False)
        return gettext("Saved as an approved query. It answers once it is published.")

    def _keep_case(self) -> str:
        """With no correction, the answer that was given is the right one."""
        if self.form.cleaned_data["same_as"] or self.form.cleaned_data["sql"]:
            case = keep_correction(self.turn, self._right_answer(), self.owner, alone=self._alone())
        elif self.is_covered:
            case = keep_answer(self.turn, self.owner)
        else:
            raise refuse(Code.PERM_DENIED, gettext("Your access does not cover this answer. Give the right one."))
        return gettext("Saved as the case {case}.").format(case=case)

    def _dismiss(self) -> str:
        return gettext("Closed unchanged.")

    def _alone(self) -> str:
        """The one question to keep, if the owner rewrote it or may not read those before it."""
        question = self.form.cleaned_data["question"] or str(self.turn)
        return "" if self.is_covered and question == str(self.turn) else question

    def _close(self, status: str, outcome: str) -> HttpResponse:
        notes = (self.item.resolution, outcome, self.form.cleaned_data["resolution"])
        resolve(self.item, self.owner, status, " ".join(filter(None, notes)))
        messages.success(self.request, outcome)
        return redirect(self.request.path)
