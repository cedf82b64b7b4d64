"""The menus of an answer's chips and rows, and the next questions under it. Each is loaded when it is wanted."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET
from pydantic import BaseModel, Field, Json, ValidationError

from agents.amending.edits import UseValues
from agents.amending.menus import additions, chip_menu, row_menu
from agents.amending.next_questions import questions_after
from agents.amending.parts import item
from agents.amending.shown import Shown, no_such_part, shown_in
from agents.amending.values import LISTED, matching_values
from agents.conversations.turns import answered_turn, context_of
from agents.replying.display import show_value
from askdata.chat.signed_in import SignedIn
from metadata.language import speaking
from metadata.problems import Refusal
from metrics.definitions import Dimension, Value
from metrics.wording import ConstraintKind, describe_value

Page = tuple[str, dict[str, Any]]


class Asked(BaseModel):
    kind: ConstraintKind | None = None
    at: int | None = Field(None, ge=0)  # among the rows, or the chips of its kind; None for one that is being added
    dimension: str = ""  # for a filter that is being added
    search: str | None = Field(None, max_length=200)
    values: list[Json[Value | None]] = Field([], max_length=1000)  # ticked before the search


def _menu(build: Callable[[Shown, Asked], Page]) -> Callable[[SignedIn, str], HttpResponse]:
    @require_GET
    @login_required
    @wraps(build)
    def view(request: SignedIn, turn: str) -> HttpResponse:
        try:
            name, context = build(shown_in(request.user, turn), _asked(request))
        except Refusal as refusal:
            name, context = "problem", {"problem": refusal}
        return render(request, f"chat/amend/{name}.html", context | {"turn": turn})

    return view


def _asked(request: SignedIn) -> Asked:
    try:
        return Asked.model_validate(request.GET.dict() | {"values": request.GET.getlist("values")})
    except ValidationError:
        raise no_such_part() from None


@_menu
def chip(shown: Shown, asked: Asked) -> Page:
    if asked.kind is None:
        filtered = {each.dimension for each in shown.request.filters}
        return "add", {"kinds": additions(shown), "dimensions": [d for d in shown.categories if d.name not in filtered]}
    if asked.kind == "filter" and (page := _values(shown, asked)):
        return page
    days = {"has_days": True, "days": shown.answer.period} if asked.kind == "period" else {}
    return "menu", {"menu": chip_menu(shown, asked.kind, asked.at), **days}


@_menu
def row(shown: Shown, asked: Asked) -> Page:
    return "menu", {"menu": row_menu(shown, asked.at or 0)}


@require_GET
@login_required
def following(request: SignedIn, turn: str) -> HttpResponse:
    try:
        context = context_of(answered_turn(request.user, turn), request.user)
        with speaking(context.language):
            questions = questions_after(request.user, context)
    except Refusal:
        return HttpResponse()
    return render(request, "chat/amend/next.html", {"questions": questions, "turn": turn, "language": context.language})


def _values(shown: Shown, asked: Asked) -> Page | None:
    """None for a filter that is no list of one category's values, and so can only be removed."""
    old = None if asked.at is None else item(shown.request.filters, asked.at)
    dimension = shown.view.definitions.dimension.get((old.dimension or "") if old else asked.dimension)
    if old and (old.terms or old.op not in ("in", "not_in") or not dimension or dimension.type != "category"):
        return None
    if not dimension or not (old or dimension in shown.categories):
        raise no_such_part()
    ticked = [*old.values, *[None] * old.blank] if old and asked.search is None else asked.values
    found = matching_values(shown.view, dimension, asked.search or "")
    listed = dict.fromkeys([*ticked, *found[:LISTED]])
    return "values" if asked.search is None else "value_list", {
        "dimension": dimension,
        "edit": UseValues(at=asked.at, dimension=dimension.name, excludes=bool(old and old.op != "in")),
        "values": [(value, _label(value, dimension), value in ticked) for value in listed],
        "has_more": len(found) > LISTED,
    }


def _label(value: Value | None, dimension: Dimension) -> str:
    return describe_value(value, dimension) if value in dimension.values and value is not None else show_value(value)
