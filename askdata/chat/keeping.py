"""Exporting, sharing and pinning an answer."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from agents.keeping import links, pins
from agents.keeping.exports import MOST_EXPORTED, Format, export
from agents.keeping.telling import titled
from askdata.chat.signed_in import SignedIn
from askdata.chat.views import framed
from metadata.problems import Code, Refusal

_STATUSES = {Code.NOT_FOUND: 404, Code.PERM_DENIED: 403, Code.RATE_LIMITED: 429}


def _door(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Asks for sign-in, and shows a refusal: in place for htmx, and otherwise as a page."""

    @never_cache
    @login_required
    @wraps(view)
    def respond(request: SignedIn, **given: Any) -> HttpResponseBase:
        try:
            return view(request, **given)
        except Refusal as refusal:
            if "HX-Request" in request.headers:
                return render(request, "chat/keeping/problem.html", {"problem": refusal})
            page, code = framed(request, "chat/keeping/refused.html", problem=refusal), refusal.problem.code
            page.status_code = _STATUSES.get(code, 503 if code.is_fault else 422)
            return page

    return respond


@require_GET
@_door
def formats(request: SignedIn, turn: str) -> HttpResponse:
    return render(request, "chat/keeping/formats.html", {"turn": turn, "most": f"{MOST_EXPORTED:,}"})


@require_GET
@_door
def download(request: SignedIn, turn: str, suffix: Format) -> HttpResponseBase:
    name, file = export(request.user, turn, suffix)
    content_type = "text/csv; charset=utf-8" if suffix == "csv" else None
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)


@require_POST
@_door
def share(request: SignedIn, turn: str) -> HttpResponse:
    link = links.share(request.user, turn)
    address = request.build_absolute_uri(reverse("shared", args=[link.key]))
    return render(request, "chat/keeping/link.html", {"link": link, "address": address})


@require_GET
@_door
def shared(request: SignedIn, key: UUID) -> HttpResponse:
    return framed(request, "chat/keeping/shared.html", key=key, **links.open_link(request.user, key)._asdict())


@require_POST
@_door
def continue_shared(request: SignedIn, key: UUID) -> HttpResponse:
    return redirect("conversation", links.continue_link(request.user, key).conversation)


@require_GET
@_door
def own_links(request: SignedIn) -> HttpResponse:
    return framed(request, "chat/keeping/links.html", links=list(titled(request.user, links.links_of(request.user))))


@require_POST
@_door
def revoke(request: SignedIn, key: UUID) -> HttpResponse:
    links.revoke(request.user, key)
    return render(request, "chat/keeping/revoked.html") if "HX-Request" in request.headers else redirect("links")


@require_POST
@_door
def pin(request: SignedIn, turn: str) -> HttpResponse:
    row = pins.pin(request.user, turn)
    return render(request, "chat/keeping/pinned.html", {"pin": row, "moves": pins.moves(request.user, row)})


@require_GET
@_door
def card(request: SignedIn, key: UUID) -> HttpResponse:
    return render(request, "chat/keeping/card.html", {"key": key, **pins.card_of(request.user, key)._asdict()})


@require_POST
@_door
def acknowledge(request: SignedIn, key: UUID) -> HttpResponse:
    pins.acknowledge(request.user, key)
    return HttpResponse()


@require_POST
@_door
def open_pin(request: SignedIn, key: UUID) -> HttpResponse:
    return redirect("conversation", pins.open_pin(request.user, key).conversation)


@require_POST
@_door
def unpin(request: SignedIn, key: UUID) -> HttpResponse:
    pins.unpin(request.user, key)
    return HttpResponse()
