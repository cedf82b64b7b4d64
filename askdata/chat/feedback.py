"""What can be done with an answer in the chat: give it a thumb, or keep it as a golden case."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from agents.conversations.feedback import give_feedback
from agents.conversations.turns import answered_turn
from askdata.chat.signed_in import SignedIn
from evaluation.cases.from_answers import keep_answer
from metadata.problems import Refusal


@require_POST
@login_required
def rate(request: SignedIn, turn: str) -> HttpResponse:
    is_helpful = {"true": True, "false": False}.get(request.POST.get("is_helpful", ""))
    if is_helpful is None:
        raise BadRequest("is_helpful must be true or false.")
    comment = request.POST.get("comment", "")
    try:
        give_feedback(request.user, turn, is_helpful, comment)
    except Refusal as refusal:
        return render(request, "chat/thumbs.html", {"turn": turn, "problem": refusal})
    state = {"turn": turn, "is_helpful": is_helpful, "is_sent": bool(comment), "asks_why": not comment}
    return render(request, "chat/thumbs.html", state)


@require_POST
@login_required
def keep_as_case(request: SignedIn, turn: str) -> HttpResponse:
    try:
        return render(request, "chat/kept.html", {"case": keep_answer(answered_turn(request.user, turn), request.user)})
    except Refusal as refusal:
        return render(request, "chat/kept.html", {"problem": refusal})
