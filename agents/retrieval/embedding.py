"""Embeds what has changed in a source. It runs as a job, so that no asker waits for it."""

from collections.abc import Iterable

from agents.gateway import Gateway, Role
from agents.models import Embedding
from agents.releases.current import Published
from agents.retrieval.hits import Kind
from agents.retrieval.shelves import digest, shelf_of
from agents.retrieval.vectors import Vectors
from agents.source_view import no_definitions
from metadata.jobs import Progress, no_progress
from metadata.language import gettext as _
from metadata.models import Source

_BATCH = 256  # stored together, so that a job that fails keeps what it has paid for


def embed_source(source: Source, release: Published, progress: Progress = no_progress) -> int:
    """How many passages were new. Vectors that are no longer used go, unless the release is only a candidate."""
    gateway, count = Gateway(None, release), 0
    definitions = release.definitions.get(source.name) or no_definitions(source.name)
    for kind in Kind:
        shelf = shelf_of(kind, source, definitions, release.content.approved.get(source.name, ()))
        texts = (passage.text for passages in shelf.passages for passage in passages)
        count += embed_shelf(gateway, shelf.key, texts, progress, prune=release.number is not None)
    return count


def embed_shelf(gateway: Gateway, shelf: str, texts: Iterable[str], progress: Progress, *, prune: bool = True) -> int:
    """Embed the texts that have no vector yet, and say how many they were."""
    vectors = Vectors(shelf, gateway.model_name(Role.EMBED))
    wanted = {digest(text): text for text in texts}
    stored = set(vectors.rows.values_list("digest", flat=True))
    new, unused = [key for key in wanted if key not in stored], list(stored - wanted.keys())
    for start in range(0, len(new), _BATCH):
        progress(_("Computing embeddings"), start, len(new))
        batch = new[start : start + _BATCH]
        vectors.add(dict(zip(batch, gateway.embed([wanted[key] for key in batch]), strict=True)))
    if prune:
        Embedding.objects.filter(shelf=shelf).exclude(model=vectors.model).delete()
        for start in range(0, len(unused), _BATCH):
            vectors.rows.filter(digest__in=unused[start : start + _BATCH]).delete()
    return len(new)
