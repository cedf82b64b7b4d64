"""Searches the passages that a user may read: recall by words and meaning, then a rerank model."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from agents.documents.embedding import in_context
from agents.gateway import Gateway, Role
from agents.models import Passage
from agents.tools.registry import Scope, ToolContext, tool
from metadata.frozen import Frozen
from metadata.language import gettext as _
from metadata.problems import Code, Refusal, refuse

LONGEST_QUERY = 4000
MOST_FOUND = 50
CANDIDATES = 20  # how many passages the rerank model reads


class Found(Frozen):
    document_id: int
    title: str
    heading: str
    page: int | None
    text: str
    score: float  # higher is better; comparable only within one search
    is_weak: bool  # it matches so little of the question that it may well not answer it


@tool(Scope.METADATA)
def search_documents(
    context: ToolContext,
    query: Annotated[str, Field(description="A question or a few keywords, in Chinese or English.")],
    limit: Annotated[int, Field(description=f"The most passages to give, up to {MOST_FOUND}.")] = 3,
) -> list[Found]:
    """The passages of policies, manuals and confirmed answers that bear on a question, best first. It may find none.

    One that `is_weak` is only among the closest, and often does not hold the answer.
    """
    from agents.documents.recall import recall  # NumPy is slow to import

    if not query.strip() or len(query) > LONGEST_QUERY:
        raise refuse(Code.INVALID, _("Search for 1 to {count:,} characters.").format(count=LONGEST_QUERY))
    if not 1 <= limit <= MOST_FOUND:
        raise refuse(Code.INVALID, _("Ask for 1 to {count} passages.").format(count=MOST_FOUND))
    gateway = context.gateway or Gateway(context.user, context.release, cancel=context.cancel)
    found = _passages(recall(context.user, query, gateway, max(limit, CANDIDATES)))
    return (_reranked(found, query, gateway) if len(found) > 1 and gateway.has(Role.RERANK) else found)[:limit]


def _passages(scores: Mapping[int, tuple[float, bool]]) -> list[Found]:
    """A passage that two copies of a document hold takes one place."""
    stored = Passage.objects.select_related("document").in_bulk(list(scores))
    found: dict[tuple[str, str, str], Found] = {}
    for passage in (stored[pk] for pk in scores if pk in stored):  # one may have been deleted just now
        title, heading, text = key = passage.document.title, passage.heading, passage.text
        score, is_weak = scores[passage.pk]
        each = Found(
            document_id=passage.document_id,
            title=title,
            heading=heading,
            page=passage.page,
            text=text,
            score=score,
            is_weak=is_weak,
        )
        found.setdefault(key, each)
    return list(found.values())


def _reranked(found: list[Found], query: str, gateway: Gateway) -> list[Found]:
    """The model orders them but removes none, since endpoints agree on no scale for its scores."""
    try:
        scores = gateway.rerank(query, [in_context(each.title, each.heading, each.text) for each in found])
    except Refusal as refusal:
        refusal.raise_if_cancelled()
        return found
    scored = (each.but(score=score) for each, score in zip(found, scores, strict=True))
    return sorted(scored, key=lambda each: -each.score)
