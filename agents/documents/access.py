"""Who may read and who may manage a document. Nothing here is cached, so a revoked group counts at once."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import Q, QuerySet

from agents.models import Document
from metadata.models.access import StandIn


@dataclass(frozen=True, slots=True)
class Readers:
    """Who gets answers from a document, besides superusers."""

    groups: Sequence[Group] = ()
    everyone: bool = False


def readable_documents(user: User) -> QuerySet[Document]:
    if not user.is_active:
        return Document.objects.none()
    if user.is_superuser:
        return Document.objects.all()
    held = Q(groups__name__in=user.group_names) if isinstance(user, StandIn) else Q(groups__user=user)
    return Document.objects.filter(Q(everyone=True) | Q(pk__in=Document.objects.filter(held).values("pk")))


def may_read_all(user: User, ids: Set[int]) -> bool:
    """For what was stored with their passages in it. A deleted document can be read by nobody."""
    return not ids or readable_documents(user).filter(pk__in=ids).count() == len(ids)


def managed_documents(user: User) -> QuerySet[Document]:
    if user.is_superuser:
        return Document.objects.all()
    return Document.objects.filter(pk__in=Document.objects.filter(owners=user).values("pk"))


@transaction.atomic
def share(document: Document, readers: Readers) -> bool:
    """Let these readers, and no others, read the document. Returns whether that changed anything."""
    if document.everyone == readers.everyone and set(document.groups.all()) == set(readers.groups):
        return False
    document.everyone = readers.everyone
    document.save(update_fields=["everyone"])
    document.groups.set(readers.groups)
    return True
