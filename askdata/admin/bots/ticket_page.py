"""One ticket: review its reply, send it again, or confirm its answer."""

from django import forms
from django.contrib import messages
from django.contrib.auth.models import Group
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget, UnfoldAdminTextInputWidget

from askdata.bots import confirming, reviewing
from askdata.bots.scheduling import MOST_ATTEMPTS
from askdata.bots.visibility import Onlooker
from askdata.models import Ticket
from metadata.admin.pages import admin_page, viewer
from metadata.problems import Refusal


class NoteForm(forms.Form):
    note = forms.CharField(label=_("Note"), required=False, max_length=2000, widget=UnfoldAdminTextInputWidget)


class ConfirmationForm(forms.Form):
    question = forms.CharField(
        label=_("The question"),
        max_length=confirming.LONGEST_QUESTION,
        help_text=_("Rewrite a follow-up so that it stands alone."),
        widget=UnfoldAdminTextInputWidget,
    )
    answer = forms.CharField(
        label=_("The answer"),
        max_length=confirming.LONGEST_ANSWER,
        help_text=_("Say what stays true. Figures are left out, because they are one asker's and go stale."),
        widget=UnfoldAdminTextareaWidget({"rows": 6}),
    )
    groups = forms.ModelMultipleChoiceField(
        Group.objects.order_by("name"), label=_("Who may read it"), widget=forms.CheckboxSelectMultiple
    )
    widens = forms.BooleanField(
        label=_("This wording also suits groups whose access does not cover the original answer."), required=False
    )


class TicketPage:
    """One request to the page of one ticket."""

    def __init__(self, request: HttpRequest, ticket: Ticket, *, may_change: bool) -> None:
        self.request, self.ticket, self.may_change = request, ticket, may_change
        self.reviewer = viewer(request)
        self.is_covered = Onlooker(self.reviewer).may_see(ticket)
        self.action = request.POST.get("action", "")
        self.note = NoteForm(request.POST or None)
        self.form = ConfirmationForm(request.POST if self.action == "confirm" else None, initial=self._wording())

    def respond(self) -> HttpResponse:
        try:
            if self.note.is_valid() and (outcome := self._act(self.note.cleaned_data["note"])):
                messages.success(self.request, outcome)
                return redirect(self.request.path)
        except Refusal as refusal:
            messages.error(self.request, str(refusal))
        shown = {"ticket": self.ticket, "note": self.note, "form": self.form, "is_covered": self.is_covered}
        shown |= {"opts": Ticket._meta, "may_change": self.may_change, "most_attempts": MOST_ATTEMPTS}
        return admin_page(self.request, "admin/bots/ticket.html", str(self.ticket), **shown)

    def _act(self, note: str) -> str:
        match self.action:
            case "approve":
                reviewing.approve(self.ticket, self.reviewer, note)
                return gettext("Approved. The reply is being sent.")
            case "reject":
                reviewing.reject(self.ticket, self.reviewer, note)
                return gettext("Rejected. The group is told only that no answer will be posted.")
            case "retry":
                reviewing.retry(self.ticket, self.reviewer)
                return gettext("It is being tried again.")
            case "confirm" if self.ticket.answer and self.form.is_valid():
                given, author = self.form.cleaned_data, viewer(self.request, "agents.add_document")
                wording = given["question"], given["answer"], list(given["groups"])
                confirming.confirm(self.ticket, author, *wording, widens=given["widens"])
                return gettext("Confirmed. The knowledge agent can now answer from it.")
            case "withdraw":
                confirming.withdraw(self.ticket)
                return gettext("Withdrawn from the knowledge base.")
        return ""

    def _wording(self) -> dict[str, object]:
        ticket = self.ticket
        if not (self.is_covered and ticket.answer):
            return {}
        if ticket.document:
            return {**ticket.confirmed, "groups": ticket.document.groups.all()}
        return {"question": ticket.question, "answer": confirming.draft(ticket)}
