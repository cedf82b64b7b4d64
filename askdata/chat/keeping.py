"""Exporting, sharing and pinning an answer."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from agents.keeping import links, pins
from agents.keeping.exports import MOST_EXPORTED, Format, export
from askdata.chat.views import framed
from metadata.problems import Code, Refusal

_STATUSES = {Code.NOT_FOUND: 404, Code.PERM_DENIED: 403, Code.RATE_LIMITED: 429}


def _door(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Gives the view its user, and shows a refusal: in place for htmx, and otherwise as a page."""

    @never_cache
    @login_required
    @wraps(view)
    def respond(request: HttpRequest, **given: Any) -> HttpResponseBase:
        try:
            return view(request, cast(User, request.user), **given)
        except Refusal as refusal:
            if "HX-Request" in request.headers:
                return render(request, "chat/keeping/problem.html", {"problem": refusal})
            page, code = framed(request, "chat/keeping/refused.html", problem=refusal), refusal.problem.code
            page.status_code = _STATUSES.get(code, 503 if code.is_fault else 422)
            return page

    return respond


@require_GET
@_door
def formats(request: HttpRequest, user: User, turn: str) -> HttpResponse:
    return render(request, "chat/keeping/formats.html", {"turn": turn, "most": f"{MOST_EXPORTED:,}"})


@require_GET
@_door
def download(request: HttpRequest, user: User, turn: str, suffix: Format) -> HttpResponseBase:
    name, file = export(user, turn, suffix)
    content_type = "text/csv; charset=utf-8" if suffix == "csv" else None
    return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)


@require_POST
@_door
def share(request: HttpRequest, user: User, turn: str) -> HttpResponse:
    link = links.share(user, turn)
    address = request.build_absolute_uri(reverse("shared", args=[link.key]))
    return render(request, "chat/keeping/link.html", {"link": link, "address": address})


@require_GET
@_door
def shared(request: HttpRequest, user: User, key: UUID) -> HttpResponse:
    return framed(request, "chat/keeping/shared.html", key=key, **links.open_link(user, key)._asdict())


@require_POST
@_door
def continue_shared(request: HttpRequest, user: User, key: UUID) -> HttpResponse:
    return redirect("conversation", links.continue_link(user, key).conversation)


@require_GET
@_door
def own_links(request: HttpRequest, user: User) -> HttpResponse:
    return framed(request, "chat/keeping/links.html", links=links.links_of(user).defer("recipe"))


@require_POST
@_door
def revoke(request: HttpRequest, user: User, key: UUID) -> HttpResponse:
    links.revoke(user, key)
    return render(request, "chat/keeping/revoked.html") if "HX-Request" in request.headers else redirect("links")


@require_POST
@_door
def pin(request: HttpRequest, user: User, turn: str) -> HttpResponse:
    row = pins.pin(user, turn)
    return render(request, "chat/keeping/pinned.html", {"pin": row, "moves": pins.moves(user, row)})


@require_GET
@_door
def card(request: HttpRequest, user: User, key: UUID) -> HttpResponse:
    return render(request, "chat/keeping/card.html", {"key": key, **pins.card_of(user, key)._asdict()})


@require_POST
@_door
def acknowledge(request: HttpRequest, user: User, key: UUID) -> HttpResponse:
    pins.acknowledge(user, key)
    return HttpResponse()


@require_POST
@_door
def open_pin(request: HttpRequest, user: User, key: UUID) -> HttpResponse:
    return redirect("conversation", pins.open_pin(user, key).conversation)


@require_POST
@_door
def unpin(request: HttpRequest, user: User, key: UUID) -> HttpResponse:
    pins.unpin(user, key)
    return HttpResponse()
