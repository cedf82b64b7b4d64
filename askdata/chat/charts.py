"""The buttons that switch an answer's chart."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from agents.charting.switching import switch
from askdata.chat.signed_in import SignedIn
from metadata.problems import Refusal
from metrics.reading.drawing import View


@require_POST
@login_required
def switch_chart(request: SignedIn, turn: str) -> HttpResponse:
    try:
        view = View(request.POST.get("view", ""))
    except ValueError:
        raise BadRequest(f"view must be one of: {', '.join(View)}.") from None
    try:
        answer = switch(request.user, turn, view)
    except Refusal:
        raise Http404 from None
    return render(request, "chat/answer/chart.html", {"answer": answer})
