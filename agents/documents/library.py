"""The stored documents. Every change to passages goes through here."""

import hashlib
import secrets
from collections.abc import Iterable

from django.contrib.auth.models import Group
from django.db import transaction
from django.utils import timezone

from agents.documents.access import Readers, share
from agents.documents.blocks import Content, Paragraph
from agents.documents.chunking import chunked
from agents.documents.embedding import queue_embedding
from agents.models import Document, Passage
from agents.models.documents import TITLE_LENGTH


def follow_change() -> None:
    """Once a change is committed. With no search to prompt it, the saved index would keep the words that are gone."""
    from agents.documents.index import current_index  # NumPy is slow to import

    queue_embedding()
    current_index()


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@transaction.atomic
def store(key: str, name: str, digest: str, content: Content, kind: str = Document.Kind.FILE) -> Document:
    """Add the document, or put this version in place of the last. Its readers and owners stay."""
    fields = {
        "name": name,
        "title": content.title[:TITLE_LENGTH],
        "kind": kind,
        "digest": digest,
        "stamp": secrets.randbits(31),
        "pages_without_text": content.pages_without_text,
        "updated_at": timezone.now(),
    }
    document, _created = Document.objects.update_or_create(key=key, defaults=fields)
    document.passages.all().delete()
    Passage.objects.bulk_create(
        (
            Passage(document=document, position=position, heading=chunk.heading, page=chunk.page, text=chunk.text)
            for position, chunk in enumerate(chunked(content.blocks))
        ),
        batch_size=1000,
    )
    return document


@transaction.atomic
def store_text(
    name: str,
    title: str,
    text: str,
    groups: Iterable[Group] = (),
    kind: str = Document.Kind.FILE,
    *,
    everyone: bool = False,
) -> Document:
    """Keep a text that comes from no file. The same name replaces it, and its readers."""
    digest = digest_of(f"{kind}\n{title}\n{text}".encode())
    document = Document.objects.filter(key=_text_key(name), digest=digest).first()
    if document is None:
        paragraphs = tuple(Paragraph(paragraph) for paragraph in text.split("\n\n"))
        document = store(_text_key(name), name, digest, Content(paragraphs, title), kind)
        transaction.on_commit(queue_embedding)
    share(document, Readers(list(groups), everyone))
    return document


def remove_text(name: str) -> None:
    Document.objects.filter(key=_text_key(name)).delete()
    transaction.on_commit(follow_change)


def _text_key(name: str) -> str:
    return f"text:{name}"
