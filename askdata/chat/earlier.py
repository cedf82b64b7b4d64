"""A conversation opens on its last turns, and earlier ones load as the reader scrolls up."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from agents.conversations.turns import latest_history
from askdata.chat.signed_in import SignedIn
from evaluation.cases.from_answers import case_sources
from metadata.problems import Refusal

MOST_TURNS = 5
MOST_CELLS = 5000


def latest_turns(user: User, conversation: str, before: str | None = None) -> dict[str, Any]:
    """The context of chat/turns.html. It has fewer turns where their tables are large."""
    try:
        turns, has_earlier = latest_history(user, conversation, MOST_TURNS, before)
    except Refusal:
        raise Http404 from None
    while len(turns) > 1 and sum(len(answer.rows) * len(answer.columns) for _question, answer in turns) > MOST_CELLS:
        turns, has_earlier = turns[1:], True
    return {
        "conversation": conversation,
        "turns": turns,
        "has_earlier": has_earlier,
        "case_sources": case_sources(user),
    }


@never_cache
@require_safe
@login_required
def earlier_turns(request: SignedIn, conversation: str, turn: str) -> HttpResponse:
    return render(request, "chat/turns.html", latest_turns(request.user, conversation, turn))
