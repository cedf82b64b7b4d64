"""Embeds what has changed in a source. It runs as a job, so that no asker waits for it."""

from agents.gateway import Gateway, Role
from agents.models import Embedding
from agents.releases import Published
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
    model = gateway.model_name(Role.EMBED)
    definitions = release.definitions.get(source.name) or no_definitions(source.name)
    for kind in Kind:
        shelf = shelf_of(kind, source, definitions, release.content.approved.get(source.name, ()))
        vectors = Vectors(shelf.key, model)
        texts = {digest(passage.text): passage.text for passages in shelf.passages for passage in passages}
        stored = set(vectors.rows.values_list("digest", flat=True))
        new, unused = [key for key in texts if key not in stored], list(stored - texts.keys())
        for start in range(0, len(new), _BATCH):
            progress(_("Computing embeddings"), start, len(new))
            batch = new[start : start + _BATCH]
            vectors.add(dict(zip(batch, gateway.embed([texts[key] for key in batch]), strict=True)))
        count += len(new)
        if release.number is not None:
            Embedding.objects.filter(shelf=shelf.key).exclude(model=model).delete()
            for start in range(0, len(unused), _BATCH):
                vectors.rows.filter(digest__in=unused[start : start + _BATCH]).delete()
    return count
