"""The chat's pages. Questions and answers travel over the socket in `consumer`."""

from typing import Any, cast

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from agents.asking import starter_questions
from agents.conversations.memory import forget, memories_of
from agents.conversations.turns import conversations_of
from agents.graph.running import stop
from askdata.accounts.roles import may_enter_admin
from askdata.chat.earlier import latest_turns
from askdata.chat.sidebar import listing


@never_cache
@require_safe
@login_required
def chat(request: HttpRequest, conversation: str = "") -> HttpResponse:
    user = cast(User, request.user)
    if not conversation:
        return framed(request, "chat/page.html", starters=starter_questions(user))
    shown = latest_turns(user, conversation)
    return framed(
        request, "chat/page.html", title=get_object_or_404(conversations_of(user), pk=conversation).title, **shown
    )


@never_cache
@require_safe
@login_required
def memory(request: HttpRequest) -> HttpResponse:
    return framed(request, "chat/memory.html", memories=memories_of(cast(User, request.user)))


@require_POST
@login_required
def forget_memory(request: HttpRequest, pk: int) -> HttpResponse:
    forget(cast(User, request.user), pk)
    return redirect("memory")


@require_POST
@login_required
def stop_turn(request: HttpRequest, turn: str) -> HttpResponse:
    """Over HTTP, since the socket is busy with the turn."""
    stop(cast(User, request.user), turn)
    return HttpResponse(status=204)


def framed(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    user = cast(User, request.user)
    sidebar = listing(user) | {"may_enter_admin": may_enter_admin(user)}
    return render(request, template, context | sidebar)
