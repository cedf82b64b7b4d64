"""What can be done with an answer in the chat: give it a thumb, or keep it as a golden case."""

from typing import cast

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from agents.conversations.feedback import give_feedback
from agents.conversations.turns import answered_turn
from evaluation.cases.from_answers import keep_answer
from metadata.problems import Refusal


@require_POST
@login_required
def rate(request: HttpRequest, turn: str) -> HttpResponse:
    is_helpful = {"true": True, "false": False}.get(request.POST.get("is_helpful", ""))
    if is_helpful is None:
        raise BadRequest("is_helpful must be true or false.")
    comment = request.POST.get("comment", "")
    try:
        give_feedback(cast(User, request.user), turn, is_helpful, comment)
    except Refusal as refusal:
        return render(request, "chat/thumbs.html", {"turn": turn, "problem": refusal})
    state = {"turn": turn, "is_helpful": is_helpful, "is_sent": bool(comment), "asks_why": not comment}
    return render(request, "chat/thumbs.html", state)


@require_POST
@login_required
def keep_as_case(request: HttpRequest, turn: str) -> HttpResponse:
    user = cast(User, request.user)
    try:
        return render(request, "chat/kept.html", {"case": keep_answer(answered_turn(user, turn), user)})
    except Refusal as refusal:
        return render(request, "chat/kept.html", {"problem": refusal})
