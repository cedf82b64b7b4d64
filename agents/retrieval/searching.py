"""The search itself."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from django.contrib.auth.models import User

from agents.context import Question
from agents.gateway import Gateway
from agents.models import SavedRequest
from agents.releases.current import Published, published
from agents.releases.saved import Template
from agents.retrieval.hits import Hit, Kind
from agents.retrieval.terms import mark, question_terms
from agents.source_view import SourceView, views_for
from metadata.models import Source
from metadata.problems import Refusal
from metrics.reading.cover import cover
from metrics.reading.reader import check_length


def search(
    user: User,
    source: Source | str | None,
    text: str,
    *,
    kinds: Collection[Kind] = tuple(Kind),
    limit: int = 10,
    gateway: Gateway | None = None,
    release: Published | None = None,
) -> list[Hit]:
    """Up to `limit` hits of each kind, best first, in one source or in all that are open to the user."""
    release = release or published()
    views = views_for(user, release, None if source is None else str(source), unpublished=True)
    return search_in(views, release, text, kinds=kinds, limit=limit, gateway=gateway)


def search_in(
    views: Sequence[SourceView],
    release: Published,
    text: str,
    *,
    kinds: Collection[Kind] = tuple(Kind),
    limit: int = 10,
    gateway: Gateway | None = None,
) -> list[Hit]:
    """The same within a turn, which has its views. The asker's own drafts count among the approved queries."""
    from agents.retrieval.ranking import Meaning, rank, seen_shelves  # NumPy is slow to import

    check_length(text)
    terms = question_terms(text) | {found: 1.0 for view in views for found in _recognised(text, view)}
    hits, meaning = [], Meaning(text, gateway)
    for kind in map(Kind, kinds if views else ()):
        shelves = [seen for view in views for seen in seen_shelves(kind, view, release, _drafts(kind, view))]
        hits += rank(kind, shelves, terms, meaning, limit)
    return hits


def _drafts(kind: Kind, view: SourceView) -> list[Template]:
    if kind is not Kind.APPROVED or not view.memories.keeps:
        return []
    rows = SavedRequest.objects.filter(purpose=SavedRequest.Purpose.DRAFT, source=view.source, user=view.user.pk)
    return [row.template for row in rows]


def _recognised(text: str, view: SourceView) -> Iterator[str]:
    """The metrics and dimensions that the text names, outright or by a term or a value that the asker may see."""
    if not view.definitions.datasets:
        return
    context = view.reading_context(Question(text=text))
    with suppress(Refusal):  # confirming a value may need the warehouse, and the search can do without
        for span in cover(text, context)[1]:
            senses = span.senses
            dimensions = [*senses.get("dimension", ())]
            dimensions += (stored.dimension for stored in senses.get("value", ()) if context.may_see(stored))
            dimensions += (c.dimension for name in senses.get("term", ()) for c in view.definitions.term[name].where)
            yield from (mark("dimension", name) for name in dimensions)
            yield from (mark("metric", measure.metric) for measure in senses.get("measure", ()))
