"""A successful exploratory query becomes a draft that guides its asker's later ones, and waits for an owner."""

from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from agents.approved.skeletons import Completion, skeleton_of
from agents.models import SavedRequest
from agents.releases.saved import GAP
from agents.retrieval.terms import keywords
from agents.source_view import SourceView
from metadata.problems import Refusal

MOST_KEPT = 100  # of a user's drafts, and of their lessons, in one source


def learn_template(view: SourceView, question: str, sql: str, complete: Completion | None = None) -> None:
    """`sql` is as the model wrote it, before the guard. The question must stand alone, and not be a follow-up.

    Approved SQL runs as written, so the draft has to spell out what `complete` added when the query ran.
    """
    if not view.memories.keeps:
        return
    with suppress(Refusal):  # the answer does not depend on this
        skeleton = skeleton_of(question, sql, view, anonymous=True, complete=complete)
        found = {"sql": skeleton.sql, "tables": skeleton.tables, "keywords": keywords(GAP.sub(" ", skeleton.phrasing))}
        drafts = SavedRequest.objects.filter(purpose=SavedRequest.Purpose.DRAFT)
        keep(drafts, view, {"purpose": SavedRequest.Purpose.DRAFT, "question": skeleton.phrasing}, found)


@transaction.atomic
def keep(rows: QuerySet[Any], view: SourceView, same: dict[str, Any], latest: dict[str, Any]) -> None:
    """Counts one more of what the asker has, or adds it and forgets their oldest."""
    own = rows.filter(source=view.source, user=view.user)
    if not own.filter(**same).update(**latest, times=F("times") + 1, changed_at=timezone.now()):
        rows.create(source=view.source, user=view.user, times=1, **same, **latest)
        own.filter(pk__in=list(own.order_by("-changed_at").values_list("pk", flat=True)[MOST_KEPT:])).delete()
