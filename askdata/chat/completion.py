"""The names that are offered while a question is typed."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from agents.completing import complete
from askdata.chat.signed_in import SignedIn
from metrics.completion.shelves import Kind

_KINDS = {Kind.METRIC: _("Metric"), Kind.DIMENSION: _("Dimension"), Kind.TERM: _("Term"), Kind.VALUE: _("Value")}


@never_cache
@require_safe
@login_required
def completions(request: SignedIn) -> HttpResponse:
    typed, entries = complete(request.user, request.GET.get("text", ""))
    offered = [(entry, _KINDS[entry.kind]) for entry in entries]
    return render(request, "chat/completion/entries.html", {"typed": typed, "offered": offered})
