"""The buttons that switch an answer's chart."""

from typing import cast

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from agents.charting.switching import switch
from metadata.problems import Refusal
from metrics.reading.drawing import View


@require_POST
@login_required
def switch_chart(request: HttpRequest, turn: str) -> HttpResponse:
    try:
        view = View(request.POST.get("view", ""))
    except ValueError:
        raise BadRequest(f"view must be one of: {', '.join(View)}.") from None
    try:
        answer = switch(cast(User, request.user), turn, view)
    except Refusal:
        raise Http404 from None
    return render(request, "chat/answer/chart.html", {"answer": answer})
