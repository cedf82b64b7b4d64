"""Thumbs up and down. What an owner could act on goes to the review queue."""

from django.contrib.auth.models import User
from django.db import transaction

from agents.conversations.turns import answered_turn
from agents.curating.review import submit
from agents.models import ReviewItem
from metadata.language import gettext as _
from metadata.models import Source
from metadata.problems import Code, refuse

LONGEST_COMMENT = 2000


@transaction.atomic
def give_feedback(user: User, key: str, is_helpful: bool, comment: str = "") -> None:
    """It replaces earlier feedback on the same turn, unless an owner has dealt with that."""
    comment = comment.replace("\x00", "").strip()
    if len(comment) > LONGEST_COMMENT:
        raise refuse(Code.TOO_LARGE, _("A comment has at most {most:,} characters.").format(most=LONGEST_COMMENT))
    turn = answered_turn(user, key)
    if is_helpful == turn.is_helpful and not comment:
        return  # a second click must not wipe out a comment
    turn.is_helpful = is_helpful
    turn.save(update_fields=["is_helpful"])
    turn.reviews.filter(kind=ReviewItem.Kind.FEEDBACK, status=ReviewItem.Status.OPEN).delete()
    if comment or not is_helpful:
        source = Source.objects.filter(name=turn.source).first()
        submit(ReviewItem.Kind.FEEDBACK, user, source, comment, subject=str(turn), turn=turn)
