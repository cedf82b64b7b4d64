"""The conversation list in the sidebar."""

from datetime import UTC, date, datetime
from itertools import groupby
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRedirect

from agents.conversations.listing import delete_conversation, find_conversations, rename_conversation
from agents.conversations.turns import conversations_of
from agents.models import Conversation
from askdata.chat.signed_in import SignedIn
from metadata.problems import Refusal

PAGE = 30
_IN_ANY_ZONE = [MinValueValidator(datetime(2, 1, 1, tzinfo=UTC)), MaxValueValidator(datetime(9999, 1, 1, tzinfo=UTC))]


class _Wanted(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    time = forms.DateTimeField(required=False, validators=_IN_ANY_ZONE)  # with `last`, where the page before ended
    last = forms.UUIDField(required=False)


def listing(user: User, words: str = "", after: tuple[datetime, UUID] | None = None) -> dict[str, Any]:
    """One page, by day. A day that the page before began gets no second heading."""
    found = list(find_conversations(user, words, after)[: PAGE + 1])
    begun = after and timezone.localdate(after[0])
    days = groupby(found[:PAGE], lambda each: timezone.localdate(each.updated_at))
    return {
        "days": [("" if day == begun else _heading(day), list(listed)) for day, listed in days],
        "last_listed": found[PAGE - 1] if len(found) > PAGE else None,
        "searched": words,
        "is_continued": after is not None,
    }


@never_cache
@require_safe
@login_required
def conversations(request: SignedIn) -> HttpResponse:
    if not (form := _Wanted(request.GET)).is_valid():
        raise BadRequest(form.errors.as_text())
    words, time, last = (form.cleaned_data[name] for name in ("q", "time", "last"))
    found = listing(request.user, words, (time, last) if time and last else None)
    return render(request, "chat/list/page.html", found | {"conversation": request.GET.get("conversation")})


@never_cache
@require_safe
@login_required
def row(request: SignedIn, pk: UUID) -> HttpResponse:
    return _row(request, _own(request, pk))


@never_cache
@require_http_methods(["GET", "POST"])
@login_required
def rename(request: SignedIn, pk: UUID) -> HttpResponse:
    listed = _own(request, pk)
    if request.method == "GET":
        return render(request, "chat/list/rename.html", {"listed": listed})
    try:
        rename_conversation(listed, request.POST.get("title", ""))
    except Refusal as refusal:
        return render(request, "chat/list/rename.html", {"listed": listed, "problem": refusal})
    return _row(request, listed)


@never_cache
@require_http_methods(["GET", "POST"])
@login_required
def delete(request: SignedIn, pk: UUID) -> HttpResponse:
    listed = _own(request, pk)
    if request.method == "GET":
        return render(request, "chat/list/delete.html", {"listed": listed})
    delete_conversation(listed)
    return (
        HttpResponseClientRedirect(reverse("chat")) if request.POST.get("conversation") == str(pk) else HttpResponse()
    )


def _own(request: SignedIn, pk: UUID) -> Conversation:
    return get_object_or_404(conversations_of(request.user), pk=pk)


def _row(request: SignedIn, listed: Conversation) -> HttpResponse:
    current = (request.POST or request.GET).get("conversation")
    return render(request, "chat/list/row.html", {"listed": listed, "conversation": current, "takes_focus": True})


def _heading(day: date) -> str:
    today = timezone.localdate()
    near = {0: _("Today"), 1: _("Yesterday")}.get((today - day).days)
    return near or date_format(day, "MONTH_DAY_FORMAT" if day.year == today.year else "DATE_FORMAT")
