"""The one queue of things that wait for a data owner."""

from django.contrib.auth.models import User
from django.utils import timezone

from agents.models import ReviewItem, Turn
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, refuse

MOST_OPEN_FROM_ONE_USER = 50


def submit(
    kind: ReviewItem.Kind, user: User, source: Source | None, text: str, *, subject: str = "", turn: Turn | None = None
) -> ReviewItem:
    """The same request again is the same item."""
    waiting = ReviewItem.objects.filter(kind=kind, author=user, status=ReviewItem.Status.OPEN)
    if same := waiting.filter(source=source, text=text, turn=turn).first():
        return same
    if waiting.count() >= MOST_OPEN_FROM_ONE_USER:
        message = _("You already have {limit} requests that wait for an owner.")
        raise refuse(Code.TOO_LARGE, message.format(limit=MOST_OPEN_FROM_ONE_USER))
    return ReviewItem.objects.create(kind=kind, author=user, source=source, text=text, subject=subject[:200], turn=turn)


def resolve(item: ReviewItem, reviewer: User, status: str, resolution: str) -> None:
    item.status, item.resolution, item.reviewer, item.reviewed_at = status, resolution, reviewer, timezone.now()
    item.save()
