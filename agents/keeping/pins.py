"""Answers on a user's own start page. Each runs afresh, with the dates that its wording has today."""

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from agents.answers import Answer
from agents.approved import sql_of
from agents.approved.filling import Unfit, fill_request
from agents.approved.gaps import Gap
from agents.context import QueryContext
from agents.conversations.turns import day_of
from agents.keeping.dating import Said, Wording, wording_of
from agents.keeping.recipes import Recipe, recipe_of, view_of
from agents.keeping.running import require_defined, run, start_conversation, template_of
from agents.keeping.telling import may_be_told
from agents.models import SavedRequest, Turn
from agents.releases.current import Published, published
from agents.releases.saved import Fill
from agents.source_view import SourceView
from metadata import rate
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.dependence import Footings
from metrics.wording import constraints

MOST_PINS = 12
_APPROVED = ""  # in `Recipe.marks`, stands for the approved query


class Card(NamedTuple):
    answer: Answer
    moves: bool  # whether its dates do
    changed: list[str]  # what has changed since it was pinned or acknowledged, by name


def pins_of(user: User) -> QuerySet[SavedRequest]:
    return SavedRequest.objects.filter(purpose=SavedRequest.Purpose.PIN, user=user)


def pin(user: User, key: str) -> SavedRequest:
    release = published()
    recipe, turn, _answer = recipe_of(user, key, release)
    view = view_of(user, release, recipe.source)
    require_defined(recipe, view, release)
    conversation = list(_said(turn, view))
    wordings: dict[str, Wording] = {}
    for name, period in recipe.periods.items():
        wordings[name] = wording_of(period, conversation, view.definitions, wordings.get("period"))
    recipe = recipe.but(wordings=wordings, marks=_marks(recipe, view, release), asks_why=False)
    with transaction.atomic():
        if found := pins_of(user).filter(turn=key).first():
            return found
        if pins_of(user).count() >= MOST_PINS:
            message = _("You can pin {most} answers. Remove one from your start page first.")
            raise refuse(Code.TOO_LARGE, message.format(most=MOST_PINS))
        return SavedRequest.objects.create(
            purpose=SavedRequest.Purpose.PIN,
            user=user,
            source=view.source,
            turn=key,
            question=_title(recipe, view),
            recipe=recipe.stored(),
        )


def unpin(user: User, key: UUID) -> None:
    own_pin(user, key).delete()


def card_of(user: User, key: UUID) -> Card:
    recipe, view, release = _for_today(user, key)
    answer = run(recipe, view, release)
    marks, labels = _marks(recipe, view, release), {card.id: card.label for card in answer.caliber_cards}
    changed = [
        labels.get(name) or name or _("the approved query")
        for name, mark in recipe.marks.items()
        if marks[name] != mark
    ]
    return Card(answer, _moves(recipe, view), changed)


def open_pin(user: User, key: UUID) -> Answer:
    recipe, view, release = _for_today(user, key)
    return start_conversation(_title(recipe, view), recipe, view, release)


def acknowledge(user: User, key: UUID) -> None:
    """From now on, changes are counted from the calibers as they are today."""
    row, release = own_pin(user, key), published()
    recipe = Recipe.model_validate(row.recipe)
    row.recipe = recipe.but(marks=_marks(recipe, view_of(user, release, recipe.source), release)).stored()
    row.save(update_fields=["recipe", "changed_at"])


def own_pin(user: User, key: UUID) -> SavedRequest:
    if found := pins_of(user).filter(key=key).first():
        return found
    raise refuse(Code.NOT_FOUND, _("You have no pin with this id."))


def moves(user: User, row: SavedRequest) -> bool:
    recipe = Recipe.model_validate(row.recipe)
    return _moves(recipe, view_of(user, published(), recipe.source))


def _moves(recipe: Recipe, view: SourceView) -> bool:
    """A request with no period follows the data, or its caliber's default period."""
    if recipe.request and not recipe.wordings:
        return True
    return any(wording.moves(recipe.day, view.definitions) for wording in recipe.wordings.values())


def _for_today(user: User, key: UUID) -> tuple[Recipe, SourceView, Published]:
    recipe, release = Recipe.model_validate(own_pin(user, key).recipe), published()
    rate.spend(user)
    view = view_of(user, release, recipe.source)
    require_defined(recipe, view, release)
    if not may_be_told(recipe, view, release):
        raise refuse(Code.PERM_DENIED, _("This pin asks for data that is no longer open to you."))
    fills = {name: Fill(period=wording.on(view.today, view.definitions)) for name, wording in recipe.wordings.items()}
    if recipe.request:
        request = fill_request(recipe.request, {Gap(name, "period"): fill for name, fill in fills.items()})
        earlier = request.comparison.period if request.comparison else None
        if earlier and request.period and earlier.end >= request.period.start:
            raise _unfit()
        return recipe.but(request=request), view, release
    if recipe.approved:
        found = recipe.approved.but(fills=recipe.approved.fills | fills)
        try:
            earlier_query = recipe.earlier and recipe.earlier.but(sql=sql_of(found, view, release))
        except Unfit:
            raise _unfit() from None
        return recipe.but(approved=found, earlier=earlier_query), view, release
    return recipe, view, release


def _unfit() -> Refusal:
    return refuse(Code.UNANSWERABLE, _("Today's dates do not fit this pin. Ask the question again."))


def _said(turn: Turn, view: SourceView) -> Iterator[Said]:
    previous = None
    for each in Turn.objects.filter(conversation=turn.conversation_id, id__lte=turn.id).defer("answer"):
        context = QueryContext.model_validate(each.context)
        words = context.typed.period_words if context.typed else context.question
        yield Said(words, day_of(each, view.source), previous)
        previous = context.state.last.period if context.state.last else None


def _title(recipe: Recipe, view: SourceView) -> str:
    """Dates that move are named as they were worded, or not at all where those words alone do not say them."""
    if not recipe.request:
        return recipe.earlier.question if recipe.earlier else ""
    moving = {
        name: "" if wording.after else wording.phrase
        for name, wording in recipe.wordings.items()
        if wording.moves(recipe.day, view.definitions)
    }
    worded = {"period": moving.get("period"), "comparison": moving.get("period2")}
    if worded["comparison"]:
        worded["comparison"] = _("against {period}").format(period=worded["comparison"])
    parts = constraints(recipe.request, view.definitions)
    return " · ".join(filter(None, (text if worded.get(kind) is None else worded[kind] for kind, text in parts)))


def _marks(recipe: Recipe, view: SourceView, release: Published) -> dict[str, str]:
    """A digest for each caliber of its logic and its written definition, and those of all that it rests on."""
    footings, metrics = Footings(view.definitions), view.definitions.metric
    content: dict[str, object] = {}
    for name in recipe.calibers:
        footing = footings.of(*name.split(":", 1))
        beneath = [metrics[metric].caliber(caliber) for kind, metric, caliber in sorted(footing) if kind == "caliber"]
        logic = sorted((part, sorted(details)) for part, details in footing.items())
        content[name] = logic, [caliber.definition for caliber in beneath if caliber]
    if recipe.approved:
        content[_APPROVED] = (template := template_of(recipe, release)) and template.sql
    return {name: sha256(repr(parts).encode()).hexdigest()[:16] for name, parts in content.items()}
