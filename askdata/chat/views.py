"""The chat's pages. Questions and answers travel over the socket in `consumer`."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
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
from askdata.chat.signed_in import SignedIn


@never_cache
@require_safe
@login_required
def chat(request: SignedIn, conversation: str = "") -> HttpResponse:
    user = request.user
    if not conversation:
        return framed(request, "chat/page.html", starters=starter_questions(user))
    shown = latest_turns(user, conversation)
    return framed(
        request, "chat/page.html", title=get_object_or_404(conversations_of(user), pk=conversation).title, **shown
    )


@never_cache
@require_safe
@login_required
def memory(request: SignedIn) -> HttpResponse:
    return framed(request, "chat/memory.html", memories=memories_of(request.user))


@require_POST
@login_required
def forget_memory(request: SignedIn, pk: int) -> HttpResponse:
    forget(request.user, pk)
    return redirect("memory")


@require_POST
@login_required
def stop_turn(request: SignedIn, turn: str) -> HttpResponse:
    """Over HTTP, since the socket is busy with the turn."""
    stop(request.user, turn)
    return HttpResponse(status=204)


def framed(request: SignedIn, template: str, **context: Any) -> HttpResponse:
    sidebar = listing(request.user) | {"may_enter_admin": may_enter_admin(request.user)}
    return render(request, template, context | sidebar)
