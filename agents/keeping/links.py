"""Shared links. One holds no result, and tells its viewer nothing that their own access would not."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet

from agents.answers import Answer
from agents.keeping.recipes import Recipe, recipe_of, view_of
from agents.keeping.running import run, start_conversation
from agents.keeping.telling import may_be_told
from agents.models import SavedRequest
from agents.releases.current import Published, published
from agents.source_view import SourceView
from metadata import rate
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse
from metrics.wording import describe_request

MOST_LINKS = 200


class Shared(NamedTuple):
    sharer: User
    question: str
    answer: Answer


def links_of(user: User) -> QuerySet[SavedRequest]:
    return SavedRequest.objects.filter(purpose=SavedRequest.Purpose.LINK, user=user).order_by("-id")


def share(user: User, turn: str) -> SavedRequest:
    """A turn has one link, until that is revoked."""
    release = published()
    recipe, _turn, _answer = recipe_of(user, turn, release)
    if link := links_of(user).filter(turn=turn).first():
        return link
    if links_of(user).count() >= MOST_LINKS:
        raise refuse(Code.TOO_LARGE, _("You can keep {most} links. Revoke one first.").format(most=MOST_LINKS))
    view = view_of(user, release, recipe.source)
    return SavedRequest.objects.create(
        purpose=SavedRequest.Purpose.LINK,
        user=user,
        source=view.source,
        turn=turn,
        question=_question(recipe, view),
        recipe=recipe.stored(),
    )


def revoke(user: User, key: UUID) -> None:
    if not links_of(user).filter(key=key).delete()[0]:
        raise _no_link()


def open_link(viewer: User, key: UUID) -> Shared:
    with _opened(viewer, key) as (sharer, recipe, view, release):
        return Shared(sharer, _question(recipe, view), run(recipe, view, release))


def continue_link(viewer: User, key: UUID) -> Answer:
    with _opened(viewer, key) as (_sharer, recipe, view, release):
        return start_conversation(_question(recipe, view), recipe, view, release)


@contextmanager
def _opened(viewer: User, key: UUID) -> Iterator[tuple[User, Recipe, SourceView, Published]]:
    """It runs as on the day when it was asked, which keeps every date. A refusal could quote what is closed."""
    link = SavedRequest.objects.filter(purpose=SavedRequest.Purpose.LINK, key=key, user__is_active=True).first()
    if not (link and link.user):
        raise _no_link()
    rate.spend(viewer)
    recipe, release, is_covered = Recipe.model_validate(link.recipe), published(), False
    try:
        view = view_of(viewer, release, recipe.source, recipe.day)
        if not (is_covered := may_be_told(recipe, view, release)):
            raise refuse(Code.PERM_DENIED, "")
        yield link.user, recipe, view, release
    except Refusal as refusal:
        if is_covered and refusal.problem.code is not Code.PERM_DENIED:
            raise
        if refusal.problem.code.is_fault:
            raise refuse(refusal.problem.code, _("The source could not be read. Try again later.")) from None
        raise refuse(Code.PERM_DENIED, _("This link asks for data that is not open to you.")) from None


def _question(recipe: Recipe, view: SourceView) -> str:
    """A request is put into words anew: as it was typed it may be a mere follow-up, or say more than it asks."""
    if recipe.request and view.knows(recipe.request):
        return describe_request(recipe.request, view.definitions)
    return recipe.earlier.question if recipe.earlier else ""


def _no_link() -> Refusal:
    return refuse(Code.NOT_FOUND, _("This link does not exist, or has been revoked."))
